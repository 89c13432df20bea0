package dev.lorekeep.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.store.Attribution;
import dev.lorekeep.store.Store;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.Run;
import dev.lorekeep.upkeep.Encryption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoteIndexTest {
    @TempDir
    Path home;

    /** Two indexes on one folder stand for two processes, each saving and reopening whenever it likes. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyIndexAgreesWithTheFilesWhoeverSavedItLast(long seed) throws IOException {
        if (seed % 2 == 0) {
            new Encryption(Encrypted.settings(home).at(home.toString()), Clock.systemUTC(), (_, _, _) -> {}).encrypt();
        }
        Random random = new Random(seed);
        Map<String, String> titles = new TreeMap<>();
        try (Store store =
                Store.open(home.resolve("notes"), new Keyring(Encrypted.settings(home)), Clock.systemUTC())) {
            List<NoteIndex> indexes = new ArrayList<>(List.of(open(store), open(store)));
            for (int step = 0; step < 60; step++) {
                Map<String, byte[]> files = new HashMap<>();
                for (int i = random.nextInt(12); i >= 0; i--) {
                    String path = "global/" + random.nextInt(3) + "/" + random.nextInt(15) + ".md";
                    String title = random.nextInt(4) == 0 ? null : "Title " + step + " " + i;
                    files.put(path, title == null ? null : ("# " + title + "\n").getBytes(UTF_8));
                    titles.compute(path, (_, _) -> title);
                }
                store.write(transaction -> transaction.commit(
                        new Attribution("edit", "test", transaction.now(), null, null), "Step", files));

                int chosen = random.nextInt(2);
                if (random.nextInt(5) == 0) {
                    indexes.get(chosen).close();
                    indexes.set(chosen, open(store));
                } else if (random.nextInt(20) == 0) {
                    indexes.get(chosen).rebuild();
                }
                assertThat(notes(indexes.get(chosen)).stream()
                                .collect(Collectors.toMap(NoteEntry::path, NoteEntry::title)))
                        .as("seed " + seed)
                        .isEqualTo(titles);
            }
            List<NoteEntry> followed = notes(indexes.getFirst());
            indexes.getLast().rebuild();
            assertThat(notes(indexes.getLast())).isEqualTo(followed);
            for (NoteIndex index : indexes) {
                index.close();
            }
        }
    }

    @Test
    void oneCommitTooLargeForMemoryIsIndexedInParts() throws IOException {
        Path notes = Files.createDirectories(home.resolve("notes"));
        for (int i = 0; i < 4_500; i++) {
            Files.writeString(notes.resolve(i + ".md"), "Text " + i);
        }
        Run.git(notes, "init", "-q");
        Run.git(notes, "add", ".");
        Run.git(notes, "commit", "-qm", "All at once");

        try (Store store = Store.open(notes, new Keyring(Encrypted.settings(home)), Clock.systemUTC())) {
            for (int start = 0; start < 2; start++) {
                try (NoteIndex index = open(store)) {
                    assertThat(index.<Integer>read(catalog -> catalog.count(Filter.everything())))
                            .isEqualTo(4_500);
                    assertThat(index.<Integer>read(catalog -> catalog.journal().count()))
                            .isEqualTo(4_500);
                    assertThat(index.<Integer>read(
                                    catalog -> Corpus.of(catalog.table(), catalog.matching(Filter.everything()), false)
                                            .frequency("text")))
                            .isEqualTo(4_500);
                }
            }
        }
    }

    private NoteIndex open(Store store) throws IOException {
        return new NoteIndex(home.resolve("index"), store.history(), Clock.systemUTC());
    }

    private static List<NoteEntry> notes(NoteIndex index) throws IOException {
        return index.read(catalog -> catalog.newest(Filter.everything(), null, Place.TOP, 100)).stream()
                .map(Catalog.Listed::note)
                .toList();
    }
}
