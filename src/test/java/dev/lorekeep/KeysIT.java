package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.EncryptionTest;
import dev.lorekeep.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** An encrypted store's key and passphrase. */
@CommandsInProcess
class KeysIT extends EncryptionTest {
    @Test
    void aMissingOrWrongKeyGivesOneErrorAndChangesNothing() throws IOException {
        run("init", "--encrypt").succeeded();
        run("remember", "A zebra.").succeeded();
        String key = run("key", "export").succeeded();
        Files.delete(keyFile());
        Map<Path, Long> before = times();

        assertThat(run("remember", "Another.").err())
                .startsWith("forbidden: the store is encrypted")
                .contains("lorekeep key import")
                .hasLineCount(1);
        assertThat(start().refusal("search", "query", "zebra")).startsWith("forbidden: ");
        environment.put("LOREKEEP_KEY", Encrypted.KEY);
        assertThat(run("init", "--decrypt").err()).contains("LOREKEEP_KEY holds another key");
        assertThat(Run.of(
                                command("key", "import"),
                                key.strip().replaceFirst(".$", key.strip().endsWith("0") ? "1" : "0"))
                        .err())
                .contains("wrong character");
        assertThat(times()).isEqualTo(before);

        environment.put("LOREKEEP_KEY", key);
        assertThat(titles()).containsExactly("A zebra");
        environment.put("LOREKEEP_PUBLIC_URL", "https://memory.example.com");
        assertThat(launch("serve", "--team").err()).contains("a team server cannot use an encrypted store");
    }

    @Test
    void aPassphraseAloneOpensTheStoreOnAnotherMachine() throws IOException {
        environment.put("LOREKEEP_PASSPHRASE", "short");
        assertThat(run("init", "--encrypt").err()).contains("at least 12 characters");
        environment.put("LOREKEEP_PASSPHRASE", "several quite random words");
        run("init", "--encrypt").succeeded();
        assertThat(home.resolve(".config")).doesNotExist();
        run("key", "export", home.resolve("saved").toString()).succeeded();
        run("key", "import", home.resolve("saved").toString()).succeeded();
        run("remember", "A zebra.").succeeded();
        join("laptop", "desktop");
        assertThat(titles()).containsExactly("A zebra");
        environment.put("LOREKEEP_PASSPHRASE", "several quite other words");
        assertThat(run("list").err()).contains("LOREKEEP_PASSPHRASE is not its passphrase");
    }

    @Test
    void aNewPassphraseReachesTheRemote() throws IOException {
        environment.put("LOREKEEP_PASSPHRASE", "several quite random words");
        run("init", "--encrypt").succeeded();
        join("laptop");
        environment.put("LOREKEEP_NEW_PASSPHRASE", "several quite other words");
        run("key", "rotate").succeeded();
        run("sync", "replace").succeeded();
        assertThat(Run.git(remote, "rev-parse", "HEAD")).isEqualTo(git("rev-parse", "HEAD"));
    }

    private Map<Path, Long> times() throws IOException {
        return filesIn(home.resolve(".lorekeep")).stream()
                .collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
    }
}
