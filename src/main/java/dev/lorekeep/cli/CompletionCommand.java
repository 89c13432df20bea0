package dev.lorekeep.cli;

import java.util.Collection;
import java.util.List;
import org.apache.commons.cli.ParseException;

/** {@code completion}. */
final class CompletionCommand {
    private CompletionCommand() {}

    /** The commands are a live view, which is complete by the time that this one runs. */
    static Command of(Collection<Command> commands) {
        return new Command(
                "completion",
                "Print a script with which your shell completes commands and flags.",
                new Command.Operand("bash | zsh | fish", "The shell", 1, 1),
                List.of(),
                List.of(
                        "bash > ~/.lorekeep.bash    # and source that in ~/.bashrc",
                        "zsh > ~/.lorekeep.zsh      # and source that in ~/.zshrc, after compinit",
                        "fish > ~/.config/fish/completions/lorekeep.fish"),
                (invocation, line) -> {
                    CompletionScripts scripts = new CompletionScripts(commands);
                    String shell = line.getArgList().getFirst();
                    String script = switch (shell) {
                        case "bash" -> scripts.bash();
                        case "zsh" -> scripts.zsh();
                        case "fish" -> scripts.fish();
                        default -> throw new ParseException("Expected bash, zsh or fish, not: " + shell);
                    };
                    invocation.terminal().print(script.strip());
                    return 0;
                });
    }
}
