package dev.lorekeep.packaging;

import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

final class Folders {
    private Folders() {}

    /** Everything in a folder, each file before the folder that holds it, and the folder last. */
    static List<Path> walk(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted().toList().reversed();
        }
    }

    /** Deletes a folder that only takes up room, so that a failure is worth no more than a warning. */
    static void discard(Path folder) {
        try {
            Disk.deleteFolder(folder);
        } catch (IOException e) {
            System.err.println("lorekeep: could not remove " + folder + ": " + e);
        }
    }
}
