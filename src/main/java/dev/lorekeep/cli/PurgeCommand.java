package dev.lorekeep.cli;

import dev.lorekeep.memory.Memory;
import dev.lorekeep.note.Text;
import dev.lorekeep.sync.Sync;
import dev.lorekeep.upkeep.Purge;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** {@code purge}, which changes nothing without {@code --yes}. */
final class PurgeCommand {
    private static final Option YES = Command.flag("yes", null, "Do it. Without this, only say what would be erased");
    private static final Option REMOTE = Command.flag(
            "remote", null, "Also replace the remote's history. With no ID: for the purges made here so far");

    static final Command PURGE = new Command(
            "purge",
            "Erase a note for good, from the files, all history and the index.",
            new Command.Operand("ID", "The note's id, title or path, also of a forgotten one", 0, 1),
            List.of(YES, REMOTE, Command.JSON),
            List.of("ID", "ID --yes --remote"),
            PurgeCommand::run);

    private PurgeCommand() {}

    private static int run(Invocation invocation, CommandLine line) throws IOException, ParseException {
        if (line.getArgList().isEmpty()) {
            return finishOnRemote(invocation, line);
        }
        Purge.Reach reach = !line.hasOption(YES)
                ? Purge.Reach.PREVIEW
                : line.hasOption(REMOTE) ? Purge.Reach.HERE_AND_REMOTE : Purge.Reach.HERE;
        try (Memory memory = invocation.openMemory()) {
            Purge.Report report = memory.write(
                            invocation.caller(), new Purge(line.getArgList().getFirst(), reach))
                    .await()
                    .indefinitely();
            invocation.show(line, report, () -> describe(report), null);
            if (!report.purged()) {
                invocation
                        .terminal()
                        .warn("Nothing is erased yet. This cannot be undone; to go on, add --yes"
                                + (report.remote() == null ? "." : " --remote."));
            }
            return report.purged() ? 0 : 1;
        }
    }

    private static int finishOnRemote(Invocation invocation, CommandLine line) throws IOException, ParseException {
        if (!line.hasOption(REMOTE) || !line.hasOption(YES)) {
            throw new ParseException(
                    "Give the note's ID, or --remote --yes to erase from the remote what was purged here");
        }
        Sync.Report report =
                invocation.upkeep(workspace -> workspace.sync().purges().purgeRemote());
        invocation.show(line, report, () -> afterRemote(report.remote()), null);
        return 0;
    }

    private static String describe(Purge.Report report) {
        List<String> lines = new ArrayList<>();
        lines.add((report.purged() ? "Erased" : "This would erase") + " \"" + report.title() + "\" (" + report.id()
                + "): " + Text.count(report.revisions(), "revision")
                + " in Git, the commit messages that name it, and its part of the index.");
        report.files().forEach(file -> lines.add("  file " + file));
        report.related().forEach(other -> lines.add("  kept: " + other));
        lines.add("Later commits get new ids, and Git's reflogs are cleared. Exports and backups are not touched.");
        if (report.remote() != null) {
            lines.add(
                    report.remotePurged()
                            ? afterRemote(report.remote())
                            : report.remote()
                                    + " has the note too. Sync waits until its history is replaced: lorekeep purge --remote --yes");
        }
        return String.join("\n", lines);
    }

    private static String afterRemote(String remote) {
        return "The synced branch of " + remote
                + " has no purged note, and your other machines erase theirs at their next sync.\nOther branches and tags there are not touched, and a Git host may keep the old commits until you ask it to remove them.";
    }
}
