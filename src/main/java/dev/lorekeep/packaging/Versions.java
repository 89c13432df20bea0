package dev.lorekeep.packaging;

import dev.lorekeep.system.ProcessLock;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A folder of versions, each in an {@code app.*} folder that never changes once it is in use. The file {@code current}
 * tells the launchers which to start, and with which Java, so an upgrade disturbs no running server.
 */
final class Versions {
    private static final String PREFIX = "app.";

    private final Path folder;

    private Versions(Path folder) {
        this.folder = folder;
    }

    static Versions around(Path version) {
        if (!version.getFileName().toString().startsWith(PREFIX)) {
            throw new IllegalArgumentException(version + " is not an installed version; run the install script");
        }
        return new Versions(version.resolveSibling(""));
    }

    /** The version before stays, for a launcher that has chosen it and not yet started it. So does any that runs. */
    void switchTo(Path version, Path java) throws IOException {
        try (var _ = ProcessLock.acquire(folder.resolve("switch.lock"), Duration.ofMinutes(1))) {
            Path current = folder.resolve("current");
            List<String> uses = new ArrayList<>(Files.exists(current) ? Files.readAllLines(current) : List.of());
            uses.add(version.toString());
            Path next = Files.write(folder.resolve("current.new"), List.of(version.toString(), java.toString()));
            Files.move(next, current, StandardCopyOption.ATOMIC_MOVE);
            // Where processes cannot be seen, any version may be running.
            if (commandOf(ProcessHandle.current()).isPresent()) {
                ProcessHandle.allProcesses()
                        .forEach(process -> commandOf(process).ifPresent(uses::add));
                removeAllBut(uses);
            }
        }
    }

    private void removeAllBut(List<String> uses) throws IOException {
        try (DirectoryStream<Path> versions = Files.newDirectoryStream(folder, PREFIX + "*")) {
            for (Path version : versions) {
                // By name, since links give a folder many paths.
                if (uses.stream()
                        .noneMatch(use -> use.contains(version.getFileName().toString()))) {
                    Folders.discard(version);
                }
            }
        }
    }

    /** Windows tells only the program, which for an archive is the version's own Java. */
    private static Optional<String> commandOf(ProcessHandle process) {
        ProcessHandle.Info info = process.info();
        return info.commandLine().or(info::command);
    }
}
