package dev.lorekeep.cli;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import dev.lorekeep.store.Store;
import dev.lorekeep.sync.Courier;
import dev.lorekeep.sync.OtherKey;
import dev.lorekeep.sync.Sync;
import dev.lorekeep.upkeep.Indexing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** {@code sync}, with {@code setup}, {@code status}, {@code disable} and {@code replace}. */
final class SyncCommand {
    private static final Option UNATTENDED =
            Command.flag("unattended", null, "Print nothing, and leave a failure for sync status to show");

    static final Command SYNC = new Command(
            "sync",
            "Share the notes with your other machines through a private Git remote.",
            new Command.Operand(
                    "setup URL | status | disable | replace",
                    "Choose the remote; show what is unsent and why; stop; overwrite a remote's history with the encrypted one. With none: sync now",
                    0,
                    2),
            List.of(Command.JSON, UNATTENDED),
            List.of("setup git@github.com:you/memory.git", "status"),
            SyncCommand::run);

    private SyncCommand() {}

    private static int run(Invocation invocation, CommandLine line) throws IOException, ParseException {
        List<String> words = line.getArgList();
        if (words.size() == 2 && words.getFirst().equals("setup")) {
            return follow(invocation, line, workspace -> workspace.sync().setUp(words.getLast()));
        }
        if (words.equals(List.of("replace"))) {
            sync(invocation, line, workspace -> workspace.sync().replaceRemote());
            invocation
                    .terminal()
                    .warn(
                            "Its branch is encrypted now. Other branches, forks, backups and the host's own storage may still hold the old history."
                                    + "\nOn each other machine, run lorekeep key import and then lorekeep sync.");
            return 0;
        }
        if (words.equals(List.of("status")) || words.equals(List.of("disable"))) {
            Sync.Status status = invocation.upkeep(workspace -> {
                if (words.contains("disable")) {
                    workspace.sync().disable();
                }
                return workspace.sync().status();
            });
            invocation.show(line, status, () -> describe(status), null);
            return 0;
        }
        if (!words.isEmpty()) {
            throw new ParseException("Expected: sync, sync setup URL, sync status, sync disable or sync replace");
        }
        if (line.hasOption(UNATTENDED)) {
            return invocation.upkeep(workspace -> {
                Courier.deliver(workspace.sync());
                return 0;
            });
        }
        return follow(invocation, line, workspace -> workspace.sync().now());
    }

    /** Where the remote has a key that is here, the store takes it too. Only setup trades one key for an unrelated one. */
    private static int follow(Invocation invocation, CommandLine line, Memory.Job<Sync.Report> job) throws IOException {
        try {
            return sync(invocation, line, job);
        } catch (LorekeepException e) {
            KeyLabel theirs = OtherKey.behind(e).orElseThrow(() -> e);
            KeyLabel ours = Store.labelOf(invocation.settings().notes());
            if (ours != null
                    && line.getArgList().isEmpty()
                    && !theirs.id().equals(ours.id())
                    && !theirs.replaces().contains(ours.id())) {
                throw e;
            }
            KeyCommands.encryption(invocation).follow(theirs);
            invocation.terminal().warn("This store is now encrypted with the remote's key, " + theirs.id() + ".");
            sync(invocation, line, job);
            KeyCommands.embedAll(invocation);
            return 0;
        }
    }

    private static int sync(Invocation invocation, CommandLine line, Memory.Job<Sync.Report> job) throws IOException {
        try (Memory memory = invocation.openMemory()) {
            Sync.Report report = memory.upkeep(job).await().indefinitely();
            invocation.show(
                    line,
                    report,
                    () -> describe(report),
                    report.purged() ? "A note that was purged is now erased here too, with its copies." : null);
            if (report.received() > 0) {
                memory.upkeep(workspace -> Indexing.embedReceived(workspace, report.received()))
                        .await()
                        .indefinitely()
                        .ifPresent(invocation.terminal()::warn);
            }
        }
        return 0;
    }

    private static String describe(Sync.Report report) {
        if (report.sent() + report.received() == 0 && !report.purged()) {
            return "Up to date with " + report.remote() + ".";
        }
        return "Synced with " + report.remote() + ": sent " + Text.count(report.sent(), "change") + ", received "
                + Text.count(report.received(), "note") + "."
                + (report.conflicts() == 0
                        ? ""
                        : "\nTwo machines disagreed about " + Text.count(report.conflicts(), "note")
                                + ". Both texts are kept; lorekeep tidy lists them.");
    }

    private static String describe(Sync.Status status) {
        if (status.remote() == null) {
            return "Sync is off. To start it: lorekeep sync setup URL";
        }
        List<String> lines = new ArrayList<>(List.of(
                "Remote     " + status.remote() + (status.branch() == null ? "" : " (" + status.branch() + ")"),
                "Last sync  " + (status.lastSync() == null ? "never" : ResultText.minute(status.lastSync())),
                "Unsent     " + Text.count(status.unsent(), "change")));
        if (status.failingSince() != null) {
            lines.add("Failing    since " + ResultText.minute(status.failingSince()) + ": " + status.error());
        }
        if (!status.enabled()) {
            lines.add("Sync is disabled. To start it again: lorekeep sync setup " + status.remote());
        }
        return String.join("\n", lines);
    }
}
