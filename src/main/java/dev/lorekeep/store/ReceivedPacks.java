package dev.lorekeep.store;

import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The packs that our own fetches and bulk writes left, which the packer may delete once it has their objects. It must
 * leave all others alone: {@code git gc} could be deleting ours at the same moment.
 */
final class ReceivedPacks {
    private final Path folder;

    ReceivedPacks(Path gitFolder) {
        folder = gitFolder.resolve("lorekeep/received");
    }

    void add(String name) throws IOException {
        Files.createDirectories(folder);
        Files.write(folder.resolve(name), new byte[0]);
    }

    List<String> names() throws IOException {
        return Disk.list(folder).stream()
                .map(file -> file.getFileName().toString())
                .toList();
    }

    void remove(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }
}
