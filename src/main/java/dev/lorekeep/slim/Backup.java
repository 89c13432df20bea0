package dev.lorekeep.slim;

import dev.lorekeep.note.Text;
import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that one apply changed, saved before it changes anything. The file's name says how far the work got, as in
 * {@code 000003.applying.json}, so one rename moves it on.
 */
record Backup(Path folder, int number, State state) {
    private static final Pattern NAME = Pattern.compile("\\d{6}\\.(?:applying|applied|undoing|undone)\\.json");

    enum State {
        APPLYING,
        APPLIED,
        UNDOING,
        UNDONE
    }

    /** @param newFolders those that the apply makes, outermost first */
    record Contents(String plan, List<Change> changes, List<String> newFolders) {}

    static Backup save(Path folder, Contents contents) throws IOException {
        int last = all(folder).stream().mapToInt(Backup::number).max().orElse(0);
        Backup backup = new Backup(folder, last + 1, State.APPLYING);
        SafeFiles.replace(backup.file(), Text.utf8(JsonFiles.text(contents)), backup.file());
        return backup;
    }

    /** The newest that has not been undone. */
    static Optional<Backup> latest(Path folder) throws IOException {
        return all(folder).stream()
                .filter(backup -> backup.state() != State.UNDONE)
                .max(Comparator.comparingInt(Backup::number));
    }

    Contents contents() throws IOException {
        return JsonFiles.read(file(), Contents.class, "restore your files from Git, and delete it");
    }

    Backup advance(State next) throws IOException {
        Backup advanced = new Backup(folder, number, next);
        Files.move(file(), advanced.file(), StandardCopyOption.ATOMIC_MOVE);
        Disk.flushFolder(folder);
        return advanced;
    }

    /** Copies a file that is about to be overwritten, and returns where to. */
    Path keep(Path edited) throws IOException {
        Path edits = Files.createDirectories(folder.resolve(stem() + ".edits"));
        Path copy = edits.resolve(edited.getFileName());
        for (int suffix = 2; Files.exists(copy); suffix++) {
            copy = edits.resolve(suffix + "-" + edited.getFileName());
        }
        SafeFiles.replace(copy, Files.readAllBytes(edited), edited);
        return copy;
    }

    private Path file() {
        return folder.resolve(stem() + "." + state.name().toLowerCase(Locale.ROOT) + ".json");
    }

    private String stem() {
        return String.format(Locale.ROOT, "%06d", number);
    }

    private static List<Backup> all(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(NAME.asMatchPredicate())
                    .map(name -> name.toUpperCase(Locale.ROOT).split("\\.", -1))
                    .map(parts -> new Backup(folder, Integer.parseInt(parts[0]), State.valueOf(parts[1])))
                    .toList();
        }
    }
}
