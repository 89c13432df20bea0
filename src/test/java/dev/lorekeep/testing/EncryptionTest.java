package dev.lorekeep.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A test whose notes all have a marker word, which must never be found in an encrypted store. */
public abstract class EncryptionTest extends SyncTest {
    protected static final String MARKER = "zebra";

    protected Path keyFile() throws IOException {
        return filesIn(home.resolve(".config/lorekeep/keys")).getFirst();
    }

    protected void assertShowsNothing() throws IOException {
        assertShowsNothing(home.resolve(".lorekeep"));
        assertShowsNothing(remote);
    }

    /** Nor the names of fields, folders and clients, which every store has. */
    protected static void assertShowsNothing(Path root) throws IOException {
        String[] words = {MARKER, "created_at", "Lorekeep-Action", "test-client", "Lucene", "global"};
        Path repository = Files.isDirectory(root.resolve("notes")) ? root.resolve("notes") : root;
        assertThat(Run.git(repository, "cat-file", "--batch-all-objects", "--batch"))
                .doesNotContain(words);
        for (Path file : filesIn(root)) {
            if (!file.toString().endsWith(".sample")) {
                assertThat(root.relativize(file).toString()).doesNotContain(MARKER);
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .as(file.toString())
                        .doesNotContain(words);
            }
        }
    }
}
