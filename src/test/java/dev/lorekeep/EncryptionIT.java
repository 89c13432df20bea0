package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import dev.lorekeep.testing.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EncryptionIT extends SyncTest {
    private static final String MARKER = "zebra";

    @Test
    void noMarkerWordIsInAnyFileNameObjectOrLogAtHomeOrAtTheRemote() throws IOException {
        environment.remove("LOREKEEP_EMBEDDING");
        environment.put("LOREKEEP_LOG", "trace");
        Run init = run("init", "--encrypt");
        assertThat(init.err()).containsOnlyOnce("BACK UP THE KEY");
        assertThat(run("init", "--encrypt").err()).doesNotContain("BACK UP");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(keyFile())))
                .isEqualTo("rw-------");
        join("laptop");
        folder = repository("zebrashop", "git@example.com:zebraowner/zebrashop.git");

        Server server = start();
        String id = server.save(
                "The zebratext is kept cold. See [[zebralink]].",
                "title",
                "zebratitle",
                "summary",
                "zebrasummary",
                "kind",
                "zebrakind",
                "tags",
                List.of("zebratag"),
                "source",
                "zebrasource");
        String gone = server.save("Only zebraonce.", "project", "zebraproject");
        server.call("edit", "id", id, "append", "And zebramore.");
        server.call("forget", "id", gone, "reason", "zebrareason");
        server.awaitVectors();
        assertThat(server.call("context", "task", "where is the zebratext kept cold", "session", "zebrasession")
                        .get("ids"))
                .hasSize(1);
        stopServers();
        write(folder.resolve("zebrafile.md"), "---\nzebrakey: zebravalue\n---\n# zebraheading\n");
        run("import", "zebrafile.md").succeeded();
        run("reindex").succeeded();
        assertThat(run("search", "refrigerated storage").succeeded()).contains("zebratitle");
        sync("laptop");

        assertShowsNothing();
        assertThat(log()).content().doesNotContain("zebrat", "zebrao", "zebrar", "zebram");
        assertHealthy();
    }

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
        assertThat(run("serve", "--team").err()).contains("a team server cannot use an encrypted store");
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
    void convertingBothWaysKeepsEveryCommitAndRefusesToLoseAFile() throws IOException {
        drop("projects/My App/" + "長".repeat(60) + ".md", "A zebra with a long name.");
        run("remember", "First zebra.", "--title", "Plan").succeeded();
        run("edit", "Plan", "--append", "Second.").succeeded();
        run("undo").succeeded();
        write(notes.resolve("picture.png"), "zebra");
        Server server = start();
        server.listed();
        assertThat(run("init", "--encrypt").err()).contains("close your AI clients");
        stopServers();
        assertThat(run("init", "--encrypt").err()).contains("would lose: picture.png");
        git("add", "picture.png");
        git("commit", "-qm", "A zebra picture");
        String head = git("rev-parse", "HEAD");
        List<String> revisions = run("history", "--json").json().findValuesAsText("revision");

        run("init", "--encrypt").succeeded();
        assertShowsNothing();
        assertHealthy();
        assertThat(run("history", "--json").json().findValuesAsText("revision")).isEqualTo(revisions);
        assertThat(run("search", "long name").succeeded()).contains("zebra");
        run("doctor").succeeded();
        run("key", "rotate").succeeded();

        run("init", "--decrypt").succeeded();
        assertThat(git("rev-parse", "HEAD")).isEqualTo(head);
        assertThat(notes.resolve("picture.png")).hasContent("zebra");
        assertHealthy();
    }

    @Test
    void aCrashOnEitherSideOfTheSwitchLeavesOneWholeStore() throws IOException {
        run("remember", "A zebra.").succeeded();
        Path plain = home.resolve("plain");
        Tools.run("cp", "-a", notes.toString(), plain.toString());
        Tools.run(
                "cp",
                "-a",
                notes.toString(),
                notes.resolveSibling(".notes.converting").toString());
        run("init", "--encrypt").succeeded();

        Files.move(notes, notes.resolveSibling(".notes.converting"));
        Files.move(plain, notes.resolveSibling(".notes.replaced"));
        write(home.resolve(".lorekeep/index/old"), MARKER);

        run("key", "export").succeeded();
        assertThat(titles()).containsExactly("A zebra");
        assertShowsNothing();

        Files.move(notes, notes.resolveSibling(".notes.replaced"));
        assertThat(titles()).containsExactly("A zebra");
    }

    @Test
    void aConversionFollowsLinksKeepsTheBranchAndSaysToBackUpAKeyThatWasLeft() throws IOException {
        run("remember", "A zebra.").succeeded();
        Path real = Files.move(notes, home.resolve("real"));
        Files.createSymbolicLink(notes, Files.createSymbolicLink(home.resolve("link"), real));
        git("branch", "-m", "mine");
        git("checkout", "-q", "--detach");
        assertThat(run("init", "--encrypt").err()).contains("switch back to a branch");
        git("checkout", "-q", "mine");
        write(
                home.resolve(".config/lorekeep/keys/"
                        + StoreKey.read(Encrypted.KEY, "").id() + ".key"),
                Encrypted.KEY);

        assertThat(run("init", "--encrypt").err()).contains("BACK UP THE KEY");
        assertShowsNothing(real);
        assertThat(git("branch", "--show-current")).isEqualTo("mine");

        Files.move(real.resolve(".git"), home.resolve("lost"));
        assertThat(run("remember", "Another zebra.").err()).contains("has lost its .git folder");
        assertThat(real.resolve(".git")).doesNotExist();
    }

    @Test
    void aRenamedProjectKeepsItsLinksAndLeavesNoFolder() throws IOException {
        drop("projects/old/other.md", "See [the rule](rule.md) and [that](../kept/that.md).");
        drop("projects/kept/that.md", "That.");
        run("init", "--encrypt").succeeded();

        assertThat(run("project", "rename", "old", "global", "--json").json().has("notice"))
                .isFalse();
        assertThat(text("other")).contains("(rule.md)", "(../projects/kept/that.md)");
        assertThat(git("clean", "-ndx")).isEmpty();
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

    @Test
    void machinesFollowAnEncryptionAndARotationAndNoClearTextReachesTheRemoteAgain() throws IOException {
        run("remember", "Shared zebra.").succeeded();
        String purged =
                run("remember", "Purged zebra.", "--json").json().get("id").asText();
        join("laptop", "desktop", "laptop");
        run("purge", purged, "--yes", "--remote").succeeded();
        assertThat(run("init", "--encrypt").succeeded()).contains("still holds the old history");
        assertThat(run("sync").err()).contains("lorekeep sync replace");
        on("tablet");
        run("remember", "Late zebra.").succeeded();
        join("tablet");

        on("laptop");
        assertThat(run("sync").err()).contains("lorekeep sync replace");
        assertShowsNothing(home.resolve(".lorekeep"));
        run("sync", "replace").succeeded();
        String key = run("key", "export").succeeded();
        assertShowsNothing();

        on("desktop");
        offline("remember", "Unsent zebra.");
        assertThat(run("sync").err()).contains("lorekeep key import");
        assertShowsNothing(remote);
        Run.of(command("key", "import"), key).succeeded();
        sync("desktop", "laptop");
        assertThat(titles()).containsExactlyInAnyOrder("Shared zebra", "Late zebra", "Unsent zebra");

        run("key", "rotate").succeeded();
        assertThat(run("sync").err()).contains("lorekeep sync replace");
        run("sync", "replace").succeeded();
        key = run("key", "export").succeeded();
        int commits = commits();
        on("desktop");
        Run.of(command("key", "import"), key).succeeded();
        sync("desktop");
        assertThat(commits()).isEqualTo(commits);
        on("phone");
        Run.of(command("key", "import"), key).succeeded();
        join("phone");
        assertThat(titles()).hasSize(3);
        assertShowsNothing();

        assertThat(run("init", "--decrypt").succeeded()).contains("Sync is off");
        run("remember", "Clear zebra.").succeeded();
        assertShowsNothing(remote);
    }

    @Test
    void theEditorsTextIsSavedOrKeptAndItsFileRemoved() throws IOException {
        run("init", "--encrypt").succeeded();
        String text = "A zebra.\n".repeat(6_000);
        Run.of(command("remember", "-", "--title", "Plan"), text).succeeded();
        Path scratch = Files.createDirectory(home.resolve("in memory"));
        environment.put("XDG_RUNTIME_DIR", scratch.toString());

        environment.put("EDITOR", "echo Typed. >>");
        run("edit", "Plan", "--editor").succeeded();
        assertThat(run("fetch", "Plan", "--offset", String.valueOf(text.length() - 9))
                        .succeeded())
                .contains("A zebra.\nTyped.");
        assertThat(scratch).isEmptyDirectory();

        environment.put("EDITOR", LAUNCHER + " edit Plan --append Meanwhile. && echo Precious. >>");
        assertThat(run("edit", "Plan", "--editor").err()).contains("stale: ", "Your text is still in");
        assertThat(filesIn(scratch))
                .singleElement()
                .satisfies(file -> assertThat(file).content().endsWith("Precious.\n"));
    }

    private Path keyFile() throws IOException {
        return filesIn(home.resolve(".config/lorekeep/keys")).getFirst();
    }

    private Map<Path, Long> times() throws IOException {
        return filesIn(home.resolve(".lorekeep")).stream()
                .collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
    }

    private void assertShowsNothing() throws IOException {
        assertShowsNothing(home.resolve(".lorekeep"));
        assertShowsNothing(remote);
    }

    /** Nor the names of fields, folders and clients, which every store has. */
    private static void assertShowsNothing(Path root) throws IOException {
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
