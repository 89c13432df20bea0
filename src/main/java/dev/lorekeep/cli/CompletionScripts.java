package dev.lorekeep.cli;

import dev.lorekeep.clients.Client;
import dev.lorekeep.note.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

/** Shell completion, made from what the commands' help says. The scripts never start Lorekeep, so a Tab is instant. */
record CompletionScripts(Collection<Command> commands) {
    private static final Option HELP = Command.flag("help", null, "Show this command's help");

    /** What a label allows: {@code setup URL | status} has two words, and {@code FILE}, {@code DIR} or {@code PATH} files. */
    private record Values(List<String> words, boolean areFiles) {
        private static final Pattern WORD = Pattern.compile("(?<=^|\\|\\s?)[a-z][a-z-]*");
        private static final Pattern FILE = Pattern.compile("\\b(FILE|DIR|PATH)\\b");

        static Values of(String label) {
            return new Values(
                    WORD.matcher(label).results().map(MatchResult::group).toList(),
                    FILE.matcher(label).find());
        }

        String spaced() {
            return String.join(" ", words);
        }

        String forBash() {
            return "words='" + spaced() + "' files=" + areFiles;
        }

        String forZsh() {
            return words.isEmpty() && areFiles ? "_files" : "( " + spaced() + ")";
        }

        String forFish() {
            return (areFiles ? " -F" : "") + (words.isEmpty() ? "" : " -a '" + spaced() + "'");
        }
    }

    String bash() {
        return """
                _lorekeep() {
                  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
                  local flags='--help --version' words='%s' files=false match
                  if ((COMP_CWORD > 1)); then
                    flags= words=
                    case ${COMP_WORDS[1]} in
                %s
                    esac
                    ((COMP_CWORD == 2)) || words=
                    case "${COMP_WORDS[1]} $previous" in
                %s
                    esac
                  fi
                  [[ $word != -* ]] || words=$flags files=false
                  COMPREPLY=($(compgen -W "$words" -- "$word"))
                  if $files; then
                    compopt -o filenames 2>/dev/null
                    while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen -f -- "$word")
                  fi
                }
                complete -F _lorekeep lorekeep
                """.formatted(
                        commands.stream().map(Command::name).collect(Collectors.joining(" ")),
                        lines(command -> Stream.of(bashCommand(command))),
                        lines(CompletionScripts::bashFlagValues));
    }

    String zsh() {
        return """
                #compdef lorekeep
                _lorekeep() {
                  local -a summaries=(
                %s
                  )
                  if ((CURRENT == 2)); then
                    _describe command summaries
                    return
                  fi
                  shift words
                  ((CURRENT--))
                  case $words[1] in
                %s
                  esac
                }
                # From a folder on fpath this file is itself the function; otherwise it is being sourced.
                if [[ $funcstack[1] == _lorekeep ]]; then _lorekeep "$@"; else compdef _lorekeep lorekeep; fi
                """.formatted(
                lines(command -> Stream.of("    " + Text.shellQuoted(command.name() + ":" + command.summary()))),
                lines(command -> Stream.of(zshCommand(command))));
    }

    String fish() {
        return """
                function __lorekeep_runs
                    set -l words (commandline -opc)
                    test "$words[2]" = $argv[1]
                end
                complete -c lorekeep -f
                """ + lines(CompletionScripts::fishCommand);
    }

    private String lines(Function<Command, Stream<String>> ofCommand) {
        return commands.stream().flatMap(ofCommand).collect(Collectors.joining("\n"));
    }

    private static String bashCommand(Command command) {
        String flags = flagsOf(command).map(flag -> "--" + flag.getLongOpt()).collect(Collectors.joining(" "));
        return "      %s) flags='%s' %s ;;"
                .formatted(command.name(), flags, operandOf(command).forBash());
    }

    private static Stream<String> bashFlagValues(Command command) {
        return flagsOf(command)
                .filter(CompletionScripts::needsValue)
                .map(flag -> "      '%s --%s') %s ;;"
                        .formatted(
                                command.name(), flag.getLongOpt(), valueOf(flag).forBash()));
    }

    private static String zshCommand(Command command) {
        List<String> specifications = new ArrayList<>();
        flagsOf(command).forEach(flag -> {
            String description = flag.getDescription().replaceAll("[\\[\\]\\\\]", "\\\\$0");
            String value = needsValue(flag)
                    ? ":" + flag.getArgName() + ":" + valueOf(flag).forZsh()
                    : "";
            specifications.add("*--" + flag.getLongOpt() + "[" + description + "]" + value);
        });
        if (command.operand().most() > 0) {
            specifications.add(
                    "1:" + command.operand().label() + ":" + operandOf(command).forZsh());
            specifications.add("*: :( )");
        }
        return specifications.stream()
                .map(Text::shellQuoted)
                .collect(Collectors.joining(" \\\n      ", "    " + command.name() + ") _arguments ", " ;;"));
    }

    private static Stream<String> fishCommand(Command command) {
        String within = "complete -c lorekeep -n '__lorekeep_runs " + command.name() + "'";
        List<String> lines = new ArrayList<>();
        lines.add("complete -c lorekeep -n __fish_is_first_arg -a " + command.name() + " -d "
                + fishQuoted(command.summary()));
        Values operand = operandOf(command);
        if (!operand.forFish().isEmpty()) {
            lines.add(within + (operand.areFiles() ? "" : " -n '__fish_is_nth_token 2'") + operand.forFish());
        }
        flagsOf(command).forEach(flag -> {
            String value = !needsValue(flag)
                    ? ""
                    : (valueOf(flag).areFiles() ? " -r" : " -x") + valueOf(flag).forFish();
            lines.add(within + " -l " + flag.getLongOpt() + value + " -d " + fishQuoted(flag.getDescription()));
        });
        return lines.stream();
    }

    private static Stream<Option> flagsOf(Command command) {
        return Stream.concat(command.flags().stream(), Stream.of(HELP));
    }

    private static boolean needsValue(Option flag) {
        return flag.hasArg() && !flag.hasOptionalArg();
    }

    private static Values operandOf(Command command) {
        return Values.of(command.operand().label());
    }

    private static Values valueOf(Option flag) {
        // The clients are too many for a label.
        return Values.of(flag.getArgName().equals("CLIENT") ? Client.labels().replace(", ", "|") : flag.getArgName());
    }

    private static String fishQuoted(String text) {
        return "'" + text.replaceAll("['\\\\]", "\\\\$0") + "'";
    }
}
