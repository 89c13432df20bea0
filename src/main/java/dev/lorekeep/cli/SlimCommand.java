package dev.lorekeep.cli;

import dev.lorekeep.slim.Plan;
import dev.lorekeep.slim.Slim;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** {@code slim}. */
final class SlimCommand {
    private static final Option APPLY = Command.flag("apply", "HASH", "Carry out the plan that a preview named so");
    private static final Option CHECK =
            Command.flag("check", null, "Exit 1 if slimmed files have changed since, and offer the next plan");
    private static final Option UNDO =
            Command.flag("undo", null, "Restore the files as they were before the last apply");
    private static final Option FORCE = Command.flag("force", null, "With --undo: go past later edits, keeping a copy");
    private static final Option SHOW =
            Command.flag("show", null, "Print the instruction files as the plan would leave them");
    private static final Option USER =
            Command.flag("user", null, "Your own instruction files, and Claude Code's memory for this folder");

    static final Command SLIM = new Command(
            "slim",
            "Shrink what agents load on every turn. With no flag, it only audits and plans.",
            new Command.Operand("DIR", "The folder that agents work in. Default: this one", 0, 1),
            List.of(APPLY, CHECK, UNDO, FORCE, SHOW, USER, Command.JSON),
            List.of("--show", "--apply 3f9c2a71b0de", "--user"),
            SlimCommand::slim);

    private SlimCommand() {}

    private static int slim(Invocation invocation, CommandLine line) throws IOException, ParseException {
        if (Stream.of(APPLY, CHECK, UNDO, SHOW).filter(line::hasOption).count() > 1) {
            throw new ParseException("Give only one of --apply, --check, --undo and --show");
        }
        if (line.hasOption(FORCE) && !line.hasOption(UNDO)) {
            throw new ParseException("--force goes only with --undo");
        }
        String typed = line.getArgList().isEmpty() ? "" : line.getArgList().getFirst();
        Path folder = typed.startsWith("~")
                ? invocation.settings().path(typed)
                : invocation.folder().resolve(typed);
        Slim slim = new Slim(invocation.settings(), folder, line.hasOption(USER), invocation.terminal()::warn);
        SlimText text = new SlimText(typed, line.hasOption(USER));
        String hash = Command.once(line, APPLY);
        if (hash != null && hash.isBlank()) {
            throw new ParseException("--apply needs the hash that a preview printed");
        }
        if (line.hasOption(UNDO)) {
            Slim.Undone undone = slim.undo(line.hasOption(FORCE));
            invocation.show(line, undone, () -> text.undone(undone), null);
        } else if (hash != null) {
            Plan plan = slim.apply(hash.strip());
            invocation.show(line, plan, () -> text.applied(plan), null);
        } else if (line.hasOption(CHECK)) {
            Plan plan = slim.preview();
            invocation.show(line, plan, () -> text.checked(plan), null);
            return plan.drift().isEmpty() ? 0 : 1;
        } else {
            Plan plan = slim.preview();
            invocation.show(line, plan, () -> line.hasOption(SHOW) ? text.remainders(plan) : text.preview(plan), null);
        }
        return 0;
    }
}
