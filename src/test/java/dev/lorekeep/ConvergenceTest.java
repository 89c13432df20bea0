package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.sync.Sync;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.Machine;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.SeededMachinesTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three machines save, edit, forget, edit by hand, lose the remote and sync at random. Every line has a word of its
 * own, which must survive unless someone who saw it removed it. {@code -Dseeds=500} runs more.
 */
class ConvergenceTest extends SeededMachinesTest {
    private static final int STEPS = 45;
    private static final Pattern WORD = Pattern.compile("w\\d+x");

    private final Set<String> answered = new HashSet<>();
    private final Set<String> removed = new HashSet<>();
    private int words;

    @ParameterizedTest
    @MethodSource("seeds")
    void machinesConvergeAndLoseNoText(long seed) throws IOException {
        random = new Random(seed * 7919);
        Path remote = root.resolve("remote.git");
        Run.git(root, "init", "-q", "--bare", remote.toString());
        for (int i = 0; i < 3; i++) {
            Machine machine = new Machine(
                    root.resolve("machine" + i), Clock.offset(clock, Duration.ofSeconds(random.nextInt(5))), seed);
            machines.add(machine);
            if (random.nextBoolean()) {
                save(machine);
            }
            machine.upkeep(workspace -> workspace.sync().setUp(remote.toString()));
        }
        for (int step = 0; step < STEPS; step++) {
            clock.advance(Duration.ofMillis(random.nextInt(3) * 700L));
            act(machines.get(random.nextInt(3)), remote);
        }
        for (int round = 0; round < 2; round++) {
            machines.forEach(Machine::sync);
        }

        Machine first = machines.getFirst();
        Map<String, NoteEntry> notes = first.entries();
        for (Machine machine : machines) {
            assertThat(machine.sync())
                    .extracting(Sync.Report::sent, Sync.Report::received)
                    .containsOnly(0);
            assertThat(machine.entries()).isEqualTo(notes);
            machine.restart();
            assertThat(Run.git(machine.notes(), "status", "--porcelain")
                            + Run.git(machine.notes(), "fsck", "--strict", "--no-dangling"))
                    .isEmpty();
        }
        first.reindex();
        assertThat(first.entries()).isEqualTo(notes);
        assertThat(notes.values().stream().map(NoteEntry::path))
                .containsExactlyInAnyOrderElementsOf(
                        Run.git(Encrypted.plainCopy(remote, root), "ls-tree", "-r", "--name-only", "HEAD")
                                .lines()
                                .filter(path -> path.endsWith(".md"))
                                .toList());
        StringBuilder kept = new StringBuilder();
        for (NoteEntry note : notes.values()) {
            kept.append(first.file(note.path()));
            JsonNode history = first.call("history", "id", note.id());
            assertThat(history.at("/changes/0/revision").asText())
                    .as(history::toString)
                    .isEqualTo(note.revision());
        }
        answered.removeAll(removed);
        assertThat(wordsIn(kept.toString())).containsAll(answered);
        assertThat(kept.toString()).doesNotContain("<<<<<<<");
    }

    private void act(Machine machine, Path remote) throws IOException {
        List<NoteEntry> notes = machine.entries().values().stream()
                .sorted(Comparator.comparing(NoteEntry::title).thenComparing(NoteEntry::path))
                .toList();
        int action = notes.isEmpty() ? random.nextInt(6) : random.nextInt(20);
        try {
            switch (action) {
                case 0 -> save(machine);
                case 1 -> byHand(machine, "global/hand" + random.nextInt(3) + ".md", line() + "\n" + line() + "\n");
                case 2 -> {
                    Path away = Files.move(remote, root.resolve("away"));
                    assertThatThrownBy(machine::sync).hasMessageStartingWith("unavailable");
                    Files.move(away, remote);
                }
                case 3, 4, 5, 6, 7 -> machine.sync();
                case 8 -> machine.restart();
                default -> change(machine, notes.get(random.nextInt(Math.min(4, notes.size()))), action);
            }
        } catch (LorekeepException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.EXISTS);
        }
    }

    private void change(Machine machine, NoteEntry note, int action) {
        String file = note.path();
        String before = machine.file(file);
        String old = wordsIn(machine.note(note).text()).stream()
                .sorted()
                .skip(random.nextInt(2))
                .findFirst()
                .orElse("none");
        switch (action) {
            case 9, 10 -> machine.call("edit", "id", note.id(), "append", line());
            case 11, 12 ->
                machine.call(
                        "edit",
                        "id",
                        note.id(),
                        "revision",
                        note.revision(),
                        "text",
                        machine.note(note).text().replace(old, word()));
            case 13 -> machine.call("edit", "id", note.id(), "summary", word(), "tags", List.of(word()));
            case 14 -> machine.call("edit", "id", note.id(), "project", "p" + random.nextInt(2));
            case 15 -> machine.call("edit", "id", note.id(), "title", "Title " + random.nextInt(6));
            case 16 -> machine.call("forget", "id", note.id());
            case 17 -> byHand(machine, file, before.replace(old, word()));
            case 18 -> machine.byHand(Collections.singletonMap(file, null));
            default -> {
                Map<String, String> move =
                        new HashMap<>(Map.of(file.replaceFirst("[^/]*$", "moved" + words++ + ".md"), before));
                move.put(file, null);
                machine.byHand(move);
            }
        }
        NoteEntry now = machine.entries().get(note.id());
        account(before, now == null ? "" : machine.file(now.path()));
    }

    private void save(Machine machine) {
        String text = line() + "\n" + line() + "\n" + line();
        machine.call("remember", "title", "Title " + random.nextInt(6), "text", text);
        account("", text);
    }

    private void byHand(Machine machine, String path, String content) {
        String before = machine.file(path);
        machine.byHand(Map.of(path, content));
        account(before, content);
    }

    private void account(String before, String after) {
        answered.addAll(wordsIn(after));
        wordsIn(before).stream().filter(word -> !after.contains(word)).forEach(removed::add);
    }

    private String line() {
        return "It says " + word() + ".";
    }

    private String word() {
        return "w" + words++ + "x";
    }

    private static Set<String> wordsIn(String text) {
        return WORD.matcher(text).results().map(match -> match.group()).collect(Collectors.toSet());
    }
}
