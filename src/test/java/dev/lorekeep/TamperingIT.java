package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.EncryptionTest;
import dev.lorekeep.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An encrypted store, or its remote, that somebody without the key has changed. */
@CommandsInProcess
class TamperingIT extends EncryptionTest {
    @Test
    void anAlteredSwappedOrDroppedFileIsNamedAndNeverCommitted() throws IOException {
        run("init", "--encrypt").succeeded();
        List<Path> files = new ArrayList<>();
        for (String title : List.of("One", "Two", "Three")) {
            run("remember", title + " zebra.", "--title", title).succeeded();
            files.add(notes.resolve(git("show", "--name-only", "--format=")));
        }
        byte[] first = Files.readAllBytes(files.get(0));
        Files.write(files.get(0), Files.readAllBytes(files.get(1)));
        Files.write(files.get(1), first);
        Files.write(files.get(2), new byte[] {1}, StandardOpenOption.APPEND);
        Path dropped = write(notes.resolve("global/dropped.md"), "A zebra in clear.");
        int commits = commits();

        Run doctor = run("doctor");
        assertThat(doctor.status()).isOne();
        assertThat(doctor.out())
                .contains("global/one.md", "global/two.md", "global/three.md", "altered, swapped", "global/dropped.md");
        Run fetch = run("fetch", "One");
        assertThat(fetch.out()).contains("One zebra.");
        assertThat(fetch.err()).contains("altered, swapped");
        git("add", "--all");
        assertThatThrownBy(() -> git("commit", "-m", "Mine")).hasMessageContaining("only lorekeep can commit");
        assertThat(commits()).isEqualTo(commits);

        git("commit", "-q", "--no-verify", "-m", "Forced");
        assertThat(run("list").err()).contains("not made with the store's key", "global/one.md", "git reset HEAD~");
        git("reset", "-q", "--hard", "HEAD~");
        Files.delete(dropped);
        run("doctor").succeeded();
        assertShowsNothing();
    }

    @Test
    void aRemoteThatSwapsFilesOrGoesBackToClearIsRefused() throws IOException {
        run("init", "--encrypt").succeeded();
        run("remember", "A zebra.", "--title", "One").succeeded();
        String one = git("show", "--name-only", "--format=");
        join("laptop");
        Path host = home.resolveSibling("host");
        Run.git(home, "clone", "-q", remote.toString(), host.toString());
        Run.git(host, "rm", "-q", one);
        Run.git(host, "commit", "-q", "-m", Run.git(host, "log", "-1", "--format=%B"));
        Run.git(host, "push", "-q");
        assertThat(run("sync").err()).contains("on the remote was not made with the store's key", "global/one.md");
        assertShowsNothing(home.resolve(".lorekeep"));

        Run.git(host, "rm", "-qr", ".lorekeep");
        Run.git(host, "commit", "-qm", "Plain");
        Run.git(host, "push", "-q");
        assertThat(run("sync", "replace").err()).contains("do not trust it");
        assertThat(titles()).containsExactly("One");
    }

    @Test
    void aRemoteCannotMakeAStoreForgetOrChangeWhatItKnowsOfItsKey() throws IOException {
        run("init", "--encrypt").succeeded();
        run("key", "rotate").succeeded();
        String label = Files.readString(notes.resolve(".lorekeep/key"));
        String key = run("key", "export").succeeded();
        run("remember", "A zebra.").succeeded();
        on("phone");
        Run.of(command("key", "import"), key).succeeded();
        join("phone");
        on("laptop");
        assertThat(run("sync", "setup", remote.toString()).err()).contains("lorekeep sync replace");
        run("sync", "replace").succeeded();

        Path host = home.resolveSibling("host");
        Run.git(home, "clone", "-q", remote.toString(), host.toString());
        write(host.resolve(".lorekeep/key"), label.replace("salt", "salt 00"));
        Run.git(host, "add", ".");
        Path forged = write(
                home.resolve("forged"),
                Run.git(host, "cat-file", "commit", "HEAD")
                                .replaceFirst("tree \\w+", "tree " + Run.git(host, "write-tree"))
                        + "\n");
        Run.git(host, "reset", "-q", Run.git(host, "hash-object", "-w", "-t", "commit", forged.toString()));
        Run.git(host, "push", "-qf");
        assertThat(run("sync").err()).contains("was altered");
        assertThat(notes.resolve(".lorekeep/key")).hasContent(label);
    }
}
