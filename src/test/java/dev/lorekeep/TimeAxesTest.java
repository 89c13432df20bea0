package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Note;
import dev.lorekeep.testing.Machine;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.SeededMachinesTest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds {@code valid_at} and {@code as_of} to a plain model, over random histories of two machines that merge. */
class TimeAxesTest extends SeededMachinesTest {
    private static final List<String> PROJECTS = List.of("global", "one", "two");

    private record Fact(
            String text, String project, Instant created, Instant from, Instant to, List<String> supersedes) {
        boolean spans(Instant time) {
            return !time.isBefore(from == null ? created : from) && (to == null || time.isBefore(to));
        }
    }

    /** A null fact is a note that was forgotten. */
    private record Change(Instant at, String id, Fact fact) {}

    private final Instant start = clock.instant();
    private final List<Set<Change>> known = List.of(new HashSet<>(), new HashSet<>());
    private final Set<Change> onRemote = new HashSet<>();

    @ParameterizedTest
    @MethodSource("seeds")
    void bothAxesAgreeWithTheModel(long seed) {
        random = new Random(seed * 104_729);
        Run.git(root, "init", "-q", "--bare", "remote.git");
        for (int i = 0; i < 2; i++) {
            machines.add(new Machine(root.resolve("machine" + i), clock, seed));
            machines.get(i)
                    .upkeep(workspace ->
                            workspace.sync().setUp(root.resolve("remote.git").toString()));
        }
        for (int step = 0; step < 60; step++) {
            clock.advance(Duration.ofHours(1));
            int machine = random.nextInt(2);
            if (random.nextInt(5) == 0) {
                sync(machine);
            } else {
                write(machine, step);
            }
            check(machine);
        }
        for (int machine : List.of(0, 1, 0)) {
            clock.advance(Duration.ofHours(1));
            sync(machine);
        }
        machines.getFirst().reindex();
        for (int question = 0; question < 100; question++) {
            check(question % 2);
        }
    }

    private void write(int index, int step) {
        Machine machine = machines.get(index);
        Map<String, Fact> facts = state(index, clock.instant());
        List<String> ids = facts.keySet().stream()
                .sorted(Comparator.comparing(id -> facts.get(id).text()))
                .toList();
        String id = ids.isEmpty() ? null : ids.get(random.nextInt(Math.min(ids.size(), 6)));
        String other = ids.isEmpty() ? null : ids.get(random.nextInt(Math.min(ids.size(), 6)));
        String from = random.nextInt(3) == 0 ? time().toString() : null;
        String to = random.nextInt(4) == 0 ? time().toString() : null;
        try {
            switch (id == null ? 0 : random.nextInt(8)) {
                case 0, 1, 2 ->
                    machine.call(
                            "remember",
                            "title",
                            "Fact " + step,
                            "text",
                            "fact " + step,
                            "project",
                            PROJECTS.get(random.nextInt(3)),
                            "valid_from",
                            from,
                            "valid_to",
                            to,
                            "supersedes",
                            random.nextBoolean() ? other : null);
                case 3 -> machine.call("edit", "id", id, "append", "more " + step);
                case 4 -> machine.call("edit", "id", id, "valid_from", time().toString(), "valid_to", to);
                case 5, 6 ->
                    machine.call(
                            "edit",
                            "id",
                            id,
                            "supersedes",
                            random.nextInt(4) == 0 ? List.of(other, ids.getLast()) : List.of(other));
                default -> machine.call("forget", "id", id);
            }
        } catch (LorekeepException e) {
            assertThat(e.getMessage()).containsAnyOf("valid_to must be later", "supersede");
        }
        observe(index);
    }

    private void sync(int index) {
        machines.get(index).sync();
        known.get(index).addAll(onRemote);
        observe(index);
        onRemote.addAll(known.get(index));
    }

    /** What the files say now, where it differs from the model, is a change made at this moment. */
    private void observe(int index) {
        Machine machine = machines.get(index);
        Map<String, Fact> expected = state(index, clock.instant());
        machine.entries().forEach((id, entry) -> {
            Note note = machine.note(entry);
            Fact fact = new Fact(
                    note.text(),
                    entry.project().name(),
                    note.createdAt(),
                    note.validFrom(),
                    note.validTo(),
                    note.supersedes());
            if (!fact.equals(expected.remove(id))) {
                known.get(index).add(new Change(clock.instant(), id, fact));
            }
        });
        expected.keySet().forEach(id -> known.get(index).add(new Change(clock.instant(), id, null)));
    }

    private void check(int index) {
        Instant asOf = random.nextInt(4) == 0 ? null : time();
        Instant validAt = random.nextBoolean() ? null : time();
        String project = random.nextBoolean() ? "*" : PROJECTS.get(random.nextInt(3));
        Instant moment = asOf == null ? clock.instant() : asOf;
        Map<String, Fact> facts = state(index, moment);
        Machine machine = machines.get(index);
        Object[] arguments = {
            "query",
            "fact",
            "project",
            project,
            "limit",
            100,
            "as_of",
            Objects.toString(asOf, null),
            "valid_at",
            Objects.toString(validAt, null)
        };
        Instant time = validAt == null ? moment : validAt;
        String question = Arrays.toString(arguments);

        assertThat(machine.call("list", arguments).findValuesAsText("id"))
                .as(question)
                .containsExactlyInAnyOrderElementsOf(
                        holding(facts, project.equals("*") ? PROJECTS : List.of(project), time));
        assertThat(machine.call("search", arguments).findValuesAsText("id"))
                .as(question)
                .containsExactlyInAnyOrderElementsOf(
                        holding(facts, project.equals("*") ? PROJECTS : List.of(project, "global"), time));
        facts.forEach((id, fact) -> assertThat(machine.call("fetch", "id", id, "as_of", moment.toString())
                        .get("text")
                        .asText())
                .isEqualTo(fact.text()));
    }

    private Map<String, Fact> state(int index, Instant moment) {
        Map<String, Fact> facts = new HashMap<>();
        known.get(index).stream()
                .filter(change -> !change.at().isAfter(moment))
                .sorted(Comparator.comparing(Change::at))
                .forEach(change -> facts.compute(change.id(), (_, _) -> change.fact()));
        return facts;
    }

    private static Set<String> holding(Map<String, Fact> all, List<String> projects, Instant time) {
        Map<String, Fact> facts = new HashMap<>(all);
        facts.values().removeIf(fact -> !projects.contains(fact.project()) || !fact.spans(time));
        Set<String> holding = new HashSet<>(facts.keySet());
        facts.forEach((id, fact) -> fact.supersedes().stream()
                .filter(older -> !older.equals(id) && !leadsTo(facts, older, older, id, new HashSet<>()))
                .forEach(holding::remove));
        return holding;
    }

    /** Whether {@code newest} supersedes the goal in turn, through notes that are all older than it is. */
    private static boolean leadsTo(Map<String, Fact> facts, String newest, String from, String goal, Set<String> seen) {
        Comparator<String> age = Comparator.<String, Instant>comparing(
                        id -> facts.get(id).created())
                .thenComparingLong(id -> Hashes.number(id) | 1);
        return facts.containsKey(from)
                && facts.get(from).supersedes().stream()
                        .filter(next -> facts.containsKey(next) && age.compare(next, newest) < 0 && seen.add(next))
                        .anyMatch(next -> next.equals(goal) || leadsTo(facts, newest, next, goal, seen));
    }

    /** On the hour, when changes are made, or a millisecond to either side. */
    private Instant time() {
        return start.plus(Duration.ofHours(random.nextInt(75) - 5)).plusMillis(random.nextInt(3) - 1);
    }
}
