package dev.lorekeep.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code install.sh} leaves alone. {@link PackageIT} has it install a real archive. */
class InstallScriptTest {
    @TempDir
    Path prefix;

    @Test
    void itDoesNotMoveIntoSomeoneElsesFolder() throws IOException {
        Path theirs = file("install.sh");

        assertThat(run("lorekeep.tar.gz")).contains("was not made by this script");
        assertThat(theirs).exists();
    }

    @Test
    void removalTakesOnlyItsOwnFiles() throws IOException {
        Path current = file("current");
        Path program = file("app.a1B2c3/bin/lorekeep");
        Path note = file("notes/mine.md");

        assertThat(run("--remove")).contains("Removed Lorekeep");
        assertThat(note).exists();
        assertThat(current).doesNotExist();
        assertThat(program).doesNotExist();
    }

    private Path file(String name) throws IOException {
        Path file = prefix.resolve("lib/lorekeep").resolve(name);
        Files.createDirectories(file.resolveSibling(""));
        return Files.createFile(file);
    }

    private String run(String argument) throws IOException {
        Process script = new ProcessBuilder("bash", "packaging/install.sh", argument, "--prefix", prefix.toString())
                .redirectErrorStream(true)
                .start();
        return new String(script.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
