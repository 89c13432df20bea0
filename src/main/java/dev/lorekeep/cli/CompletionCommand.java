package dev.lorekeep.cli;

import java.util.Collection;
import java.util.List;

/** {@code completion}. */
final class CompletionCommand {
    private CompletionCommand() {}

    /** The commands are a live view, which is complete by the time that this one runs. */
    static Command of(Collection<Command> commands) {
        return new Command(
                "completion",
                "Print shell completion.",
                Command.Operand.NONE,
                List.of(),
                List.of(),
                (_, _) -> commands.size());
    }
}
