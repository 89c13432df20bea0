package dev.lorekeep.tidy;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.Filter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the notes that say the same in other words, and those that disagree. */
final class SimilarNotes {
    /** More notes than this that differ only in numbers or dates are a series, such as a log. */
    private static final int MOST_IN_DISPUTE = 5;

    private record Pair(Survey.Item older, Survey.Item newer, Comparison comparison) {
        boolean isAcrossProjects() {
            return !older.entry().project().equals(newer.entry().project());
        }
    }

    private final Map<String, long[]> signs;
    private final List<Pair> pairs = new ArrayList<>();

    private SimilarNotes(Map<String, long[]> signs) {
        this.signs = signs;
    }

    static List<Finding> find(Survey survey) throws IOException {
        Workspace workspace = survey.workspace();
        Filter filter = survey.filter();
        if (filter.projects() != null && !survey.background().isEmpty()) {
            filter = Filter.holding(
                    Stream.concat(filter.projects().stream(), Stream.of(Project.GLOBAL))
                            .collect(Collectors.toSet()),
                    workspace.clock().instant());
        }
        SimilarNotes similar = new SimilarNotes(workspace.search().pooledSigns(filter));
        List<Survey.Item> notes = distinct(survey.notes());
        notes.stream()
                .collect(Collectors.groupingBy(note -> note.entry().project(), TreeMap::new, Collectors.toList()))
                .values()
                .forEach(project -> similar.compare(project, (_, _) -> true));
        List<Survey.Item> all = Stream.concat(distinct(survey.background()).stream(), notes.stream())
                .toList();
        if (all.stream().map(SimilarNotes::isGlobal).distinct().count() > 1) {
            similar.compare(all, (one, other) -> isGlobal(one) != isGlobal(other));
        }
        return similar.findings();
    }

    /** One of each set of {@link Copies}, which would otherwise crowd out every other neighbour. */
    private static List<Survey.Item> distinct(List<Survey.Item> notes) {
        return Copies.groups(notes).stream().map(List::getFirst).toList();
    }

    private static boolean isGlobal(Survey.Item note) {
        return note.entry().project().equals(Project.GLOBAL);
    }

    private void compare(List<Survey.Item> notes, BiPredicate<Survey.Item, Survey.Item> mayPair) {
        List<Neighbours.Point> points = notes.stream()
                .map(note -> new Neighbours.Point(note.statement(), signs.get(note.id())))
                .toList();
        for (Neighbours.Pair near :
                Neighbours.among(points, (one, other) -> mayPair.test(notes.get(one), notes.get(other)))) {
            Survey.Item older = notes.get(near.first());
            Survey.Item newer = notes.get(near.second());
            if (!SyncConflicts.areRelated(older, newer)
                    && !newer.names("supersedes", older)
                    && !older.names("supersedes", newer)) {
                Comparison.of(older.statement(), newer.statement(), near.meaning())
                        .ifPresent(comparison -> pairs.add(new Pair(older, newer, comparison)));
            }
        }
    }

    private List<Finding> findings() {
        pairs.sort(Comparator.comparingDouble(pair -> -pair.comparison().likeness()));
        // A project may differ from a global note on purpose.
        List<Pair> disputes = pairs.stream()
                .filter(pair -> pair.comparison().contradicts() && !pair.isAcrossProjects())
                .toList();
        Set<String> inSeries = inSeries(disputes);
        return Stream.concat(
                        disputes.stream()
                                .filter(pair -> !inSeries.contains(pair.older().id()))
                                .map(SimilarNotes::contradiction),
                        pairs.stream()
                                .filter(pair -> !pair.comparison().contradicts())
                                .map(SimilarNotes::duplicate))
                .toList();
    }

    private static Set<String> inSeries(List<Pair> disputes) {
        Map<String, Set<String>> groups = new HashMap<>();
        for (Pair pair : disputes) {
            Set<String> one = groups.computeIfAbsent(pair.older().id(), id -> new HashSet<>(Set.of(id)));
            Set<String> other = groups.computeIfAbsent(pair.newer().id(), id -> new HashSet<>(Set.of(id)));
            if (!one.contains(pair.newer().id())) {
                Set<String> larger = one.size() >= other.size() ? one : other;
                Set<String> smaller = one.size() >= other.size() ? other : one;
                larger.addAll(smaller);
                smaller.forEach(id -> groups.put(id, larger));
            }
        }
        groups.values().removeIf(group -> group.size() <= MOST_IN_DISPUTE);
        return groups.keySet();
    }

    private static Finding contradiction(Pair pair) {
        return Finding.of(
                Finding.CONTRADICTION,
                List.of(pair.older(), pair.newer()),
                pair.comparison().evidence(),
                "If the second replaces the first: "
                        + Finding.superseding(
                                pair.older(),
                                pair.newer().id(),
                                pair.newer().fields().supersedes()));
    }

    private static Finding duplicate(Pair pair) {
        boolean keepsNewer = pair.isAcrossProjects()
                ? isGlobal(pair.newer())
                : pair.newer().statement().size() > pair.older().statement().size();
        Survey.Item kept = keepsNewer ? pair.newer() : pair.older();
        Survey.Item other = keepsNewer ? pair.older() : pair.newer();
        return Finding.of(
                Finding.DUPLICATE,
                List.of(kept, other),
                pair.comparison().evidence(),
                "If the " + (pair.isAcrossProjects() ? "global note" : "first") + " says it all: "
                        + Finding.dropping(other, kept));
    }
}
