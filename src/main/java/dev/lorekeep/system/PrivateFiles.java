package dev.lorekeep.system;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Small files of ours that are replaced whole, and that only their owner can read. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Returns once the file is on the disk under its name. */
    public static void replace(Path file, byte[] bytes) throws IOException {
        Path folder = file.toAbsolutePath().resolveSibling("");
        Path written = Files.createTempFile(folder, ".", ".new");
        try {
            Disk.write(written, bytes);
            Files.move(written, file, ATOMIC_MOVE);
            Disk.flushFolder(folder);
        } finally {
            Files.deleteIfExists(written);
        }
    }
}
