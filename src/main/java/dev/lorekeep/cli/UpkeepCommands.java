package dev.lorekeep.cli;

import dev.lorekeep.clients.Checkup;
import dev.lorekeep.clients.Target;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.UndoResult;
import dev.lorekeep.note.Text;
import dev.lorekeep.upkeep.Doctor;
import dev.lorekeep.upkeep.Indexing;
import dev.lorekeep.upkeep.Progress;
import dev.lorekeep.upkeep.Stats;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The commands that are not tools. */
final class UpkeepCommands {
    private static final List<Option> JSON_ONLY = List.of(Command.JSON);

    static final List<Command> ALL = List.of(
            new Command(
                    "undo",
                    "Reverse the last change, or a named one. A whole import is one change.",
                    new Command.Operand("CHANGE", "From the first column of lorekeep history", 0, 1),
                    JSON_ONLY,
                    List.of(),
                    UpkeepCommands::undo),
            plain(
                    "doctor",
                    "Find problems and say how to mend them. Exits 1 if there are any.",
                    UpkeepCommands::doctor),
            plain("stats", "Show how much the store holds.", UpkeepCommands::stats),
            plain(
                    "reindex",
                    "Build the index and the vectors again from Git. No note changes.",
                    UpkeepCommands::reindex));

    private UpkeepCommands() {}

    private static Command plain(String name, String summary, Command.Action action) {
        return new Command(name, summary, Command.Operand.NONE, JSON_ONLY, List.of(), action);
    }

    private static int undo(Invocation invocation, CommandLine line) throws IOException {
        try (Memory memory = invocation.openMemory()) {
            String change = line.getArgList().stream().findFirst().orElse(null);
            UndoResult result = memory.undo(invocation.caller(), change).await().indefinitely();
            invocation.show(line, result, () -> ResultText.of(result), result.notice());
        }
        return 0;
    }

    private static int doctor(Invocation invocation, CommandLine line) throws IOException {
        Doctor.Report store = invocation.upkeep(Doctor::examine);
        List<Checkup.Result> clients = Checkup.of(invocation.settings(), invocation.folder());
        Doctor.Report report = store.with(
                clients.stream()
                        .filter(result -> result.problem() == null)
                        .map(result -> result.client() + (result.server().equals(Target.TEAM) ? " (team)" : ""))
                        .distinct()
                        .toList(),
                clients.stream()
                        .filter(result -> result.problem() != null)
                        .map(result -> new Doctor.Finding(
                                null, result.client() + ", " + result.file() + ": " + result.problem()))
                        .toList());
        invocation.show(line, report, () -> UpkeepText.of(report), report.notice());
        if (!report.healthy()) {
            invocation.terminal().warn("Found " + Text.count(report.problems().size(), "problem") + ".");
        }
        return report.healthy() ? 0 : 1;
    }

    private static int stats(Invocation invocation, CommandLine line) throws IOException {
        Stats stats = invocation.upkeep(Stats::of);
        invocation.show(line, stats, () -> UpkeepText.of(stats), null);
        return 0;
    }

    private static int reindex(Invocation invocation, CommandLine line) throws IOException {
        Progress progress = new ProgressBar(invocation.terminal());
        Indexing.Rebuilt rebuilt = invocation.upkeep(workspace -> Indexing.rebuild(workspace, progress));
        invocation.show(line, rebuilt, () -> "Indexed " + Text.count(rebuilt.notes(), "note") + ".", rebuilt.notice());
        return 0;
    }
}
