package dev.lorekeep.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.Project;
import dev.lorekeep.store.Attribution;
import dev.lorekeep.store.Store;
import dev.lorekeep.testing.Encrypted;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    private static final int PROJECTS = 12;
    private static final Set<Project> READ =
            IntStream.range(0, 9).mapToObj(number -> new Project("p" + number)).collect(Collectors.toSet());

    private record Kept(int number, Project project, Instant updated, int supersedes) {
        String path() {
            return project.folder() + "/" + number + ".md";
        }

        byte[] bytes() {
            return "---\nid: n%d\nupdated_at: %s\nsupersedes: [n%d]\n---\nText %d"
                    .formatted(number, updated, supersedes, number)
                    .getBytes(UTF_8);
        }
    }

    @TempDir
    Path home;

    /** Lists skip blocks of rows and keep what they have gathered, so they are asked again after each change. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void listsAndProjectsFollowEveryChange(long seed) throws IOException {
        Random random = new Random(seed);
        List<Kept> kept = new ArrayList<>();
        try (Store store = Store.open(home.resolve("notes"), new Keyring(Encrypted.settings(home)), Clock.systemUTC());
                NoteIndex index = new NoteIndex(home.resolve("index"), store.history(), Clock.systemUTC())) {
            for (int step = 0; step < 24; step++) {
                Map<String, byte[]> files = new HashMap<>();
                if (step % 3 == 2) {
                    Project gone = new Project("p" + random.nextInt(PROJECTS));
                    kept.stream()
                            .filter(note -> note.project().equals(gone))
                            .forEach(note -> files.put(note.path(), null));
                    kept.removeIf(note -> note.project().equals(gone));
                } else {
                    for (int number = 100 * step + 1; number <= 100 * step + 45; number++) {
                        Instant updated = Instant.ofEpochMilli(10_000L * random.nextInt(1, 100_000_000) + number);
                        // In some steps no note gains a successor, so what was worked out before is used again.
                        int older = step % 3 == 0 ? random.nextInt(number) : number;
                        kept.add(new Kept(number, new Project("p" + random.nextInt(PROJECTS)), updated, older));
                        files.put(kept.getLast().path(), kept.getLast().bytes());
                    }
                }
                store.write(transaction -> transaction.commit(
                        new Attribution("import", "test", transaction.now(), null, null), "Step", files));

                assertThat(index.read(Catalog::projects))
                        .as("seed " + seed)
                        .containsExactlyElementsOf(kept.stream()
                                .map(Kept::project)
                                .distinct()
                                .sorted()
                                .toList());
                assertThat(pages(index)).as("seed " + seed).isEqualTo(holding(kept));
            }
        }
    }

    private static List<String> holding(List<Kept> kept) {
        List<Kept> read =
                kept.stream().filter(note -> READ.contains(note.project())).toList();
        return read.stream()
                .filter(note ->
                        read.stream().noneMatch(other -> other.supersedes() == note.number() && !other.equals(note)))
                .sorted(Comparator.comparing(Kept::updated).reversed())
                .map(note -> "n" + note.number())
                .toList();
    }

    private static List<String> pages(NoteIndex index) throws IOException {
        List<Catalog.Listed> all = new ArrayList<>();
        for (boolean goesOn = true; goesOn; ) {
            Place after = all.isEmpty() ? Place.TOP : all.getLast().place();
            goesOn = all.addAll(
                    index.read(catalog -> catalog.newest(Filter.holding(READ, Instant.now()), null, after, 7)));
        }
        return all.stream().map(listed -> listed.note().id()).toList();
    }
}
