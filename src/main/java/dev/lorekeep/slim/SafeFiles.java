package dev.lorekeep.slim;

import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Replaces a file in one step that outlasts a crash. */
final class SafeFiles {
    private SafeFiles() {}

    /** @param like the file whose permissions it gets, if that exists */
    static void replace(Path file, byte[] bytes, Path like) throws IOException {
        Path folder = Files.createDirectories(file.resolveSibling(""));
        discardDraft(file);
        Path draft = Files.createFile(draftOf(file));
        try {
            Disk.write(draft, bytes);
            Disk.copyPermissions(like, draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            discardDraft(file);
        }
        Disk.flushFolder(folder);
    }

    /** Removes what a killed process left of a new version. */
    static void discardDraft(Path file) throws IOException {
        if (Files.isDirectory(file.resolveSibling("")) && !Files.isDirectory(draftOf(file))) {
            Files.deleteIfExists(draftOf(file));
        }
    }

    private static Path draftOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".slim-draft");
    }
}
