package dev.lorekeep.cli;

import dev.lorekeep.system.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** A command: what its help says, what it accepts and what it does. */
record Command(String name, String summary, Operand operand, List<Option> flags, List<String> examples, Action action) {
    static final Option JSON = flag("json", null, "Print the result as JSON");

    private static final Option HELP = new Option("h", "help", false, "Show this help");

    /** Returns the exit status. */
    @FunctionalInterface
    interface Action {
        int run(Invocation invocation, CommandLine line) throws IOException, ParseException;
    }

    /** The words that are not flags. */
    record Operand(String label, String description, int fewest, int most) {
        static final Operand NONE = new Operand("", "", 0, 0);
    }

    /** With no label, the flag takes no value. */
    static Option flag(String name, @Nullable String label, String description) {
        return Option.builder()
                .longOpt(name)
                .hasArg(label != null)
                .argName(label)
                .desc(description)
                .get();
    }

    /** The value of a flag that would be ambiguous if it were repeated. */
    static @Nullable String once(CommandLine line, Option flag) throws ParseException {
        if (line.hasOption(flag) && line.getOptionValues(flag).length > 1) {
            throw new ParseException("Give " + flag.getLongOpt() + " only once");
        }
        return line.getOptionValue(flag);
    }

    int run(Invocation invocation, List<String> arguments) throws IOException, ParseException {
        CommandLine line = parse(arguments);
        if (line.hasOption(HELP)) {
            invocation.terminal().print(help());
            return 0;
        }
        List<String> words = line.getArgList();
        if (words.size() < operand.fewest()) {
            throw new ParseException("Missing " + operand.label() + listedExamples());
        }
        if (words.size() > operand.most()) {
            throw new ParseException("Unexpected argument: " + words.get(operand.most())
                    + (operand.most() == 0 ? "" : " (put text with spaces in quotes)") + listedExamples());
        }
        return action.run(invocation, line);
    }

    private CommandLine parse(List<String> arguments) throws ParseException {
        Options options = new Options().addOption(HELP);
        flags.forEach(options::addOption);
        try {
            return DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, prepare(arguments).toArray(String[]::new));
        } catch (UnrecognizedOptionException e) {
            throw new ParseException("Unknown flag: " + e.getOption() + ". " + adviceOn(e.getOption()));
        } catch (MissingArgumentException e) {
            throw new ParseException("--" + e.getOption().getLongOpt() + " needs a value: "
                    + e.getOption().getArgName());
        }
    }

    private String adviceOn(String unknownFlag) {
        if (unknownFlag.contains(" ")) {
            return "Text that starts with a dash goes last, after --";
        }
        List<String> names = Stream.concat(flags.stream(), Stream.of(HELP))
                .map(Option::getLongOpt)
                .toList();
        return Spelling.meant(unknownFlag.replaceAll("^-+|=.*", ""), names)
                .map(meant -> "Did you mean --" + meant + "?")
                .orElse("There are: --" + String.join(", --", names));
    }

    /** Text such as "- a list item" or "-force" right after the command is no flag, and no text is a switch's value. */
    private List<String> prepare(List<String> arguments) {
        List<String> prepared = new ArrayList<>(arguments);
        if (!prepared.isEmpty()
                && prepared.getFirst().matches("(?s)-[^-].+|--[^=\\s]*\\s.*")
                && !prepared.contains("--")) {
            prepared.add("--");
            prepared.add(prepared.removeFirst());
        }
        for (Option flag : flags) {
            int at = flag.hasOptionalArg() ? prepared.indexOf("--" + flag.getLongOpt()) : -1;
            if (at >= 0 && (at + 1 == prepared.size() || !prepared.get(at + 1).matches("(?i)true|false"))) {
                prepared.add(at + 1, "true");
            }
        }
        return prepared;
    }

    private String help() {
        Map<String, String> rows = new LinkedHashMap<>();
        String shown = operand.fewest() == 0 ? "[" + operand.label() + "]" : operand.label();
        if (operand.most() > 0) {
            rows.put(operand.label(), operand.description());
        }
        for (Option flag : flags) {
            String value = flag.hasOptionalArg() ? "[=false]" : flag.hasArg() ? " " + flag.getArgName() : "";
            rows.put("--" + flag.getLongOpt() + value, flag.getDescription());
        }
        return "Usage: lorekeep " + name + (operand.most() > 0 ? " " + shown : "") + " [FLAGS]\n\n" + summary + "\n\n"
                + table(rows) + listedExamples();
    }

    private String listedExamples() {
        String start = "\n  lorekeep " + name + " ";
        return examples.isEmpty() ? "" : "\n\nExamples:" + start + String.join(start, examples);
    }

    static String table(Map<String, String> rows) {
        int width = rows.keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
        return String.join(
                "\n",
                rows.entrySet().stream()
                        .map(row -> "  " + ResultText.pad(row.getKey(), width) + row.getValue())
                        .toList());
    }
}
