package dev.lorekeep.cli;

import dev.lorekeep.memory.FetchResult;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Operation;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.Places;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Lets a person change a note's text in their own editor. */
final class Editor {
    static final Option FLAG = Command.flag(
            "editor", null, "Open the text in $VISUAL or $EDITOR. The default in a terminal, with no other flag");

    private Editor() {}

    /** Saves what was typed. If that fails, the typed text stays in its file, which the message names. */
    static void edit(
            Invocation invocation,
            CommandLine line,
            Map<String, Object> arguments,
            Memory memory,
            Consumer<Map<String, Object>> save)
            throws IOException {
        String id = String.valueOf(arguments.get("id"));
        FetchResult note = fetch(invocation, memory, Map.of("id", id));
        StringBuilder text = new StringBuilder(note.text());
        for (FetchResult page = note; page.nextOffset() != null; text.append(page.text())) {
            page = fetch(
                    invocation,
                    memory,
                    Map.of("id", note.id(), "revision", note.revision(), "offset", page.nextOffset()));
        }
        Path folder = Files.createTempDirectory(scratch(invocation.settings()), "lorekeep");
        Path file = Files.writeString(folder.resolve("note.md"), text + "\n");
        boolean isSafeToDelete = false;
        try {
            boolean succeeded = open(invocation.settings(), file);
            String typed;
            try (InputStream in = Files.newInputStream(file)) {
                typed = Terminal.text(in, "the edited file");
            }
            isSafeToDelete = typed.equals(text.toString().replace("\r\n", "\n"));
            if (!succeeded) {
                throw ErrorCode.UNAVAILABLE.because("the editor failed, so nothing was saved; check $EDITOR");
            }
            Map<String, Object> changed = new HashMap<>(arguments);
            changed.put("id", note.id());
            if (!isSafeToDelete) {
                changed.putAll(Map.of("text", typed, "revision", note.revision()));
            }
            if (changed.size() == 1) {
                invocation.show(
                        line, Map.of("id", note.id(), "revision", note.revision()), () -> "Nothing changed.", null);
            } else {
                save.accept(changed);
            }
            isSafeToDelete = true;
        } finally {
            if (isSafeToDelete) {
                // With the editor's swap and backup files.
                Disk.deleteFolder(folder);
            } else {
                invocation.terminal().warn("Your text is still in " + file + "; delete it when you have used it.");
            }
        }
    }

    private static FetchResult fetch(Invocation invocation, Memory memory, Map<String, Object> arguments) {
        return (FetchResult) Operation.FETCH
                .call(memory, invocation.caller(), arguments)
                .await()
                .indefinitely();
    }

    /** A folder in memory where the system has one, since the store may be encrypted. */
    private static Path scratch(Settings settings) {
        return Stream.concat(settings.variable("XDG_RUNTIME_DIR").stream(), Stream.of("/dev/shm"))
                .map(Path::of)
                .filter(Files::isWritable)
                .findFirst()
                .orElse(Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** The variable may hold arguments too, as it may for Git. */
    private static boolean open(Settings settings, Path file) throws IOException {
        String editor = settings.variable("VISUAL")
                .or(() -> settings.variable("EDITOR"))
                .orElse(Places.WINDOWS ? "notepad" : "vi");
        List<String> command = Places.WINDOWS
                ? List.of("cmd", "/c", editor + " \"" + file + "\"")
                : List.of("/bin/sh", "-c", editor + " \"$1\"", "sh", file.toString());
        return new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() == 0;
    }
}
