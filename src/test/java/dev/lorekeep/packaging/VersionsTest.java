package dev.lorekeep.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionsTest {
    @TempDir
    Path folder;

    @Test
    void anOldVersionGoesOnceItNeitherRunsNorWasTheLast() throws IOException {
        Path running = install();
        Process server = new ProcessBuilder("sh", "-c", "read line", running + "/java").start();
        Path idle = install();
        Path previous = install();
        Path newest = install();
        try {
            assertThat(idle).doesNotExist();
            assertThat(running).isNotEmptyDirectory();
            assertThat(previous).isNotEmptyDirectory();
            assertThat(folder.resolve("current")).hasContent(newest + "\n" + newest.resolve("java"));
        } finally {
            server.destroy();
            server.onExit().join();
        }

        install();
        assertThat(running).doesNotExist();
    }

    @Test
    void theNeighboursOfAnArchiveThatWasOnlyUnpackedAreNotVersions() {
        assertThatIllegalArgumentException().isThrownBy(() -> Versions.around(folder.resolve("lorekeep-linux-x64")));
    }

    private Path install() throws IOException {
        Path version = Files.createTempDirectory(folder, "app.");
        Versions.around(version).switchTo(version, Files.createFile(version.resolve("java")));
        return version;
    }
}
