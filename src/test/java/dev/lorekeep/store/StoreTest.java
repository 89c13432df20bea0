package dev.lorekeep.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.system.Disk;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreTest {
    @TempDir
    Path notes;

    private Store store;

    @BeforeEach
    void open() throws IOException {
        store = Store.open(notes, new Keyring(Encrypted.settings(notes)), Clock.systemUTC());
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    @Test
    void filesThatACrashLeftBehindAreFinishedNotAdopted() throws IOException {
        String parent = commit(Map.of("changed.md", "old", "removed.md", "old", "touched.md", "old"));
        Map<String, String> contents =
                new HashMap<>(Map.of("changed.md", "new", "added.md", "new", "touched.md", "new"));
        contents.put("removed.md", null);
        String commit = commit(contents);
        // As it would be had the writer died just after moving the branch, and a person had then edited one file.
        Files.writeString(notes.resolve("changed.md"), "old");
        Files.writeString(notes.resolve("removed.md"), "old");
        Files.delete(notes.resolve("added.md"));
        Files.writeString(notes.resolve("touched.md"), "by hand");
        Files.writeString(notes.resolve(".git/lorekeep/write.lock"), commit + " " + parent);

        try (HandEdits handEdits = new HandEdits(store, () -> {})) {
            handEdits.adoptAll();
        }

        assertThat(notes.resolve("changed.md")).hasContent("new");
        assertThat(notes.resolve("added.md")).hasContent("new");
        assertThat(notes.resolve("removed.md")).doesNotExist();
        assertThat(Run.git(notes, "diff", "--name-only", commit, "HEAD")).isEqualTo("touched.md");
    }

    @Test
    void textThatAnEditorSavedDuringAWriteIsKept() throws IOException {
        commit(Map.of("plan.md", "first"));
        Files.writeString(notes.resolve("plan.md"), "saved after the last look");

        commit(Map.of("plan.md", "second"));

        assertThat(notes.resolve("plan.md")).hasContent("second");
        assertThat(Disk.list(notes))
                .filteredOn(file -> file.toString().contains("hand edit"))
                .singleElement()
                .satisfies(file -> assertThat(file).hasContent("saved after the last look"));
    }

    @Test
    void treesAreInGitsOrderWhateverTheNames() throws IOException {
        Random random = new Random(5);
        List<String> names = List.of("a", "a-b", "a.b", "a0", "é", "日", "🦊", "Z");
        Set<String> expected = new HashSet<>(Set.of(".lorekeep/format"));
        for (int step = 0; step < 80; step++) {
            String path = random.ints(1 + random.nextInt(3), 0, names.size())
                    .mapToObj(names::get)
                    .collect(Collectors.joining("/", "", ".md"));
            String removed = expected.stream()
                    .filter(name -> name.endsWith(".md") && random.nextInt(30) == 0)
                    .findFirst()
                    .orElse("none.md");
            Map<String, String> contents = new HashMap<>();
            contents.put(removed, null);
            contents.put(path, "Step " + step);
            commit(contents);
            expected.remove(removed);
            expected.add(path);
        }

        assertThat(Run.git(notes, "ls-tree", "-r", "--name-only", "HEAD").lines())
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(Run.git(notes, "fsck", "--strict")).isEmpty();
    }

    @Test
    void aCommitIsNeverDatedBeforeItsParent() throws IOException {
        String first = commit(Map.of("a.md", "one"));
        store.close();
        store = Store.open(
                notes, new Keyring(Encrypted.settings(notes)), Clock.offset(Clock.systemUTC(), Duration.ofHours(-20)));

        String second = commit(Map.of("a.md", "two"));

        assertThat(store.history().commit(second).attribution().at())
                .isEqualTo(store.history().commit(first).attribution().at());
    }

    @Test
    void packingMergesItsPacksAndKeepsEveryRevisionForOtherReaders() throws IOException {
        List<String> commits = new ArrayList<>();
        try (Store other = Store.open(notes, new Keyring(Encrypted.settings(notes)), Clock.systemUTC())) {
            for (int round = 0; round < 12; round++) {
                for (int i = 0; i < 4; i++) {
                    commits.add(commit(Map.of("global/" + i + ".md", "Text " + commits.size())));
                }
                store.packer().pack();
                assertThat(other.history().ancestry().between(History.START, commits.getLast()))
                        .contains(commits);
            }
            for (String commit : commits) {
                Version version =
                        other.history().commit(commit).changes().getFirst().after();
                assertThat(other.history().read(version)).asString(UTF_8).isEqualTo("Text " + commits.indexOf(commit));
            }
        }
        assertThat(Run.git(notes, "count-objects", "-v")).contains("count: 0", "packs: 4", "garbage: 0");
        assertThat(Run.git(notes, "fsck", "--strict")).isEmpty();
    }

    @Test
    void anotherMachinesPurgeReachesANoteThatOnlyAnotherBranchHas() throws IOException {
        String before = commit(Map.of("kept.md", "Kept"));
        Epoch epoch = purgeOf(commit(Map.of("secret.md", "Secret")));
        Run.git(notes, "branch", "side");
        Run.git(notes, "update-ref", "HEAD", before);

        assertThat(new Erasure(store).erase(epoch, null)).isTrue();

        assertThat(Run.git(notes, "rev-parse", "main", "side").lines()).containsExactly(before, before);
    }

    @Test
    void aPurgeRefusesARefThatItCannotRewrite() throws IOException {
        Epoch epoch = purgeOf(commit(Map.of("secret.md", "Secret")));
        Run.git(notes, "update-ref", "refs/snapshot", "HEAD^{tree}");

        assertThatThrownBy(() -> new Erasure(store).erase(epoch, "test"))
                .hasMessageContaining("git update-ref -d refs/snapshot");
    }

    @ParameterizedTest
    @CsvSource({"objectFormat, sha256, lorekeep import", "refStorage, reftable, git refs migrate"})
    void aRepositoryThatJGitWouldHarmIsRefused(String extension, String value, String advice, @TempDir Path other) {
        Run.git(other, "init", "-q");
        Run.git(other, "config", "--file", ".git/config", "core.repositoryFormatVersion", "1");
        Run.git(other, "config", "--file", ".git/config", "extensions." + extension, value);

        assertThatThrownBy(() -> Store.open(other, new Keyring(Encrypted.settings(other)), Clock.systemUTC()))
                .hasMessageContaining(advice);
    }

    @Test
    void aCommitThatAnotherProcessPurgedIsGoneAtOnce() throws IOException {
        commit(Map.of("kept.md", "Kept"));
        String old = commit(Map.of("secret.md", "Secret"));
        try (Store other = Store.open(notes, new Keyring(Encrypted.settings(notes)), Clock.systemUTC())) {
            other.history().commit(old);

            new Erasure(store).erase(purgeOf(old), "test");
            new Erasure(store).sweep(() -> {});

            Ancestry ancestry = other.history().ancestry();
            assertThat(ancestry.between(old, store.history().head())).isEmpty();
        }
    }

    @Test
    void theWatchForHandEditsGoesOnAfterAnotherProcessPurged() throws IOException {
        commit(Map.of("kept.md", "Kept"));
        String old = commit(Map.of("secret.md", "Secret"));
        try (Store other = Store.open(notes, new Keyring(Encrypted.settings(notes)), Clock.systemUTC());
                HandEdits edits = new HandEdits(other, () -> {})) {
            commit(Map.of("later.md", "Later"));
            edits.adoptNoticed();
            for (int tree = 0; tree < 30; tree++) {
                commit(Map.of("last.md", "Last " + tree));
                other.history().file(other.history().head(), "last.md"); // pushes the old one out of the cache
            }
            new Erasure(store).erase(purgeOf(old), "test");
            new Erasure(store).sweep(() -> {});
            Files.writeString(notes.resolve("dropped.md"), "Dropped");

            edits.adoptNoticed();

            assertThat(other.history().text("dropped.md")).contains("Dropped");
        }
    }

    @Test
    void aProjectInGitsNewFormatsIsNamedAfterItsRemote(@TempDir Path project) throws IOException {
        Run.git(project, "init", "-q", "--object-format=sha256");
        Run.git(project, "commit", "-q", "--allow-empty", "-m", "First");
        Run.git(project, "remote", "add", "origin", "git@example.com:acme/shop.git");

        Checkout checkout = Checkout.around(project).orElseThrow();

        assertThat(checkout.remote()).isEqualTo("acme/shop");
        assertThat(checkout.head()).isNull();
    }

    private Epoch purgeOf(String commit) throws IOException {
        return new Erasure(store).ofNote("secret", Set.of(store.history().file(commit, "secret.md")), Instant.now());
    }

    private String commit(Map<String, String> texts) throws IOException {
        Map<String, byte[]> contents = new HashMap<>();
        texts.forEach((path, text) -> contents.put(path, text == null ? null : text.getBytes(UTF_8)));
        return store.write(transaction ->
                transaction.commit(new Attribution("edit", "test", transaction.now(), null, null), "Test", contents));
    }
}
