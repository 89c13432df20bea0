package dev.lorekeep.cli;

import dev.lorekeep.memory.Memory;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.transfer.Exporter;
import dev.lorekeep.transfer.Importer;
import dev.lorekeep.upkeep.Indexing;
import dev.lorekeep.upkeep.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The commands that bring notes in and take them out. */
final class TransferCommands {
    private static final Option INTO = Command.flag(
            "project", "PROJECT", "Where the notes go. Default: the source's own projects, else the current one");
    private static final Option ONLY = Command.flag("project", "PROJECT", "Only this project. Default: all of them");

    static final Command IMPORT = new Command(
            "import",
            "Bring in Markdown, an Obsidian vault or another tool's memory. The files are only read.",
            new Command.Operand(
                    "PATH", "A folder or a file. Importing it again brings in what is new or changed", 1, 1),
            List.of(INTO, Command.JSON),
            List.of("~/notes --project global", "~/.claude/projects", "memory.jsonl"),
            TransferCommands::importFolder);

    static final List<Command> ALL = List.of(
            IMPORT,
            new Command(
                    "export",
                    "Write the notes to a folder that Obsidian opens, and that import reads back.",
                    new Command.Operand("DIR", "The folder. Files that you made or changed there are left alone", 1, 1),
                    List.of(ONLY, Command.JSON),
                    List.of("~/vault", "~/shop-notes --project shop"),
                    TransferCommands::export));

    private TransferCommands() {}

    private static int importFolder(Invocation invocation, CommandLine line) throws IOException {
        Path source = operand(invocation, line);
        Progress progress = new ProgressBar(invocation.terminal());
        try (Memory memory = invocation.openMemory()) {
            memory.warmUp();
            Importer.Summary summary =
                    new Importer(memory, invocation.caller()).run(source, line.getOptionValue(INTO), progress);
            Optional<String> notice = memory.upkeep(workspace -> Indexing.embedAll(workspace, progress))
                    .await()
                    .indefinitely();
            invocation.show(line, summary, () -> UpkeepText.of(summary), null);
            notice.ifPresent(invocation.terminal()::warn);
        }
        return 0;
    }

    private static int export(Invocation invocation, CommandLine line) throws IOException {
        Path folder = operand(invocation, line);
        try (Memory memory = invocation.openMemory()) {
            Exporter.Summary summary = new Exporter(memory, invocation.caller())
                    .run(folder, line.getOptionValue(ONLY), new ProgressBar(invocation.terminal()));
            invocation.show(line, summary, () -> UpkeepText.of(summary), null);
        }
        return 0;
    }

    private static Path operand(Invocation invocation, CommandLine line) {
        String typed = line.getArgList().getFirst();
        if (typed.isBlank()) {
            throw ErrorCode.INVALID.because("the path is empty; give . for this folder");
        }
        return typed.startsWith("~")
                ? invocation.settings().path(typed)
                : invocation.folder().resolve(typed);
    }
}
