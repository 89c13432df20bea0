package dev.lorekeep.tidy;

import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Links that lead nowhere, and notes that no link leads to or from. */
final class LinkFindings {
    private static final int MOST_QUOTED = 5;

    private LinkFindings() {}

    static List<Finding> find(Survey survey) throws IOException {
        Filter readable = Filter.holding(
                survey.access().reach(), survey.workspace().clock().instant());
        Map<String, List<String>> broken = new HashMap<>();
        Set<String> linked = new HashSet<>();
        Map<String, String> originals = new HashMap<>();
        survey.notes()
                .forEach(note ->
                        Optional.ofNullable(note.fields().conflictOf()).ifPresent(id -> originals.put(note.id(), id)));
        survey.workspace().index().read(catalog -> {
            LinkGraph graph = catalog.links(readable);
            for (NoteEntry note : graph.linking()) {
                for (LinkGraph.Resolved link : graph.from(note)) {
                    if (link.note() == null) {
                        broken.computeIfAbsent(note.id(), _ -> new ArrayList<>())
                                .add(link.target());
                    } else if (!link.target().equals(originals.get(note.id()))) { // as sync links a conflict
                        linked.addAll(List.of(note.id(), link.note().id()));
                    }
                }
            }
            return linked;
        });
        List<Finding> findings = new ArrayList<>();
        for (Survey.Item note : survey.notes()) {
            List<String> targets = broken.getOrDefault(note.id(), List.of()).stream()
                    .filter(target -> !target.equals(note.fields().conflictOf()))
                    .toList();
            if (!targets.isEmpty()) {
                findings.add(Finding.of(
                        Finding.BROKEN_LINK,
                        List.of(note),
                        "No note answers to " + quoted(targets) + ".",
                        "Save the missing note, or mend the link: lorekeep edit " + note.id() + " --edits JSON"));
            }
        }
        findings.addAll(unlinked(survey, linked));
        return findings;
    }

    /** Most memories link nothing, so a note stands out only in a project where others do. */
    private static List<Finding> unlinked(Survey survey, Set<String> linked) {
        Map<Project, Long> linkedIn = survey.notes().stream()
                .filter(note -> linked.contains(note.id()))
                .collect(Collectors.groupingBy(note -> note.entry().project(), Collectors.counting()));
        return survey.notes().stream()
                .filter(note -> !linked.contains(note.id())
                        && note.fields().conflictOf() == null
                        && linkedIn.containsKey(note.entry().project()))
                .map(note -> Finding.of(
                        Finding.UNLINKED,
                        List.of(note),
                        "No link leads to or from it, while its project has "
                                + Text.count(linkedIn.getOrDefault(note.entry().project(), 0L), "linked note") + ".",
                        "If it belongs with another note: lorekeep edit " + note.id() + " --append 'See [[TITLE]].'"))
                .toList();
    }

    private static String quoted(List<String> targets) {
        String first = targets.stream()
                .limit(MOST_QUOTED)
                .map(target -> "\"" + Text.shorten(target, Limits.LABEL_CHARACTERS) + "\"")
                .collect(Collectors.joining(", "));
        return targets.size() > MOST_QUOTED ? first + " and " + (targets.size() - MOST_QUOTED) + " more" : first;
    }
}
