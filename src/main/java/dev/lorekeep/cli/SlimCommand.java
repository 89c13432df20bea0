package dev.lorekeep.cli;

import java.util.List;

/** {@code slim}. */
final class SlimCommand {
    static final Command SLIM = new Command(
            "slim", "Shrink what agents load on every turn.", Command.Operand.NONE, List.of(), List.of(), (_, _) -> 1);

    private SlimCommand() {}
}
