package dev.lorekeep.system;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Small file operations. What is written or flushed is on the disk, not in a cache, when they return. */
public final class Disk {
    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private Disk() {}

    public static void write(Path file, byte[] bytes) throws IOException {
        try (FileOutputStream out = new FileOutputStream(file.toFile())) {
            out.write(bytes);
            out.getFD().sync();
        }
    }

    public static void flush(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, POSIX ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    /** Makes renames into the folder last. Windows cannot open a folder, and journals its renames itself. */
    public static void flushFolder(Path folder) throws IOException {
        if (POSIX) {
            flush(folder);
        }
    }

    public static void copyPermissions(Path from, Path to) throws IOException {
        if (POSIX && Files.isRegularFile(from)) {
            Files.setPosixFilePermissions(to, Files.getPosixFilePermissions(from));
        }
    }

    /** With all that is in it. Links are not followed. */
    public static void deleteFolder(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                // Windows does not delete read-only files, such as Git's objects.
                if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
                    path.toFile().setWritable(true);
                }
                Files.delete(path);
            }
        }
    }

    /** Empty when the folder does not exist. */
    public static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
