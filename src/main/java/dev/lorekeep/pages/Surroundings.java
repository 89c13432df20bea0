package dev.lorekeep.pages;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Note;
import dev.lorekeep.search.Catalog;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The readable notes around one: its links, its backlinks, and what superseded what. */
record Surroundings(NoteEntry entry, Note note, Workspace workspace, Filter readable) {
    private static final int MOST_LISTED = 50;
    private static final int MOST_DRAWN = 5;
    private static final int MOST_GENERATIONS = 4;

    private interface Step {
        List<NoteEntry> from(NoteEntry note) throws IOException;
    }

    View view() throws IOException {
        return workspace.index().read(catalog -> {
            LinkGraph graph = catalog.links(readable);
            List<LinkGraph.Resolved> resolved = graph.from(entry, note);
            List<NoteEntry> links = resolved.stream()
                    .flatMap(link -> Stream.ofNullable(link.note()))
                    .distinct()
                    .toList();
            List<NoteEntry> backlinks = graph.to(entry, MOST_LISTED + 1);
            List<List<View>> older = generations(one -> predecessors(one, catalog));
            List<List<View>> newer = generations(one -> catalog.successorsOf(one.id()));
            return View.of("links", side(links))
                    .with("backlinks", side(backlinks))
                    .with("isLinked", !links.isEmpty() || !backlinks.isEmpty())
                    .with(
                            "broken",
                            resolved.stream()
                                    .filter(link -> link.note() == null)
                                    .map(LinkGraph.Resolved::target)
                                    .limit(MOST_LISTED)
                                    .toList())
                    .with("older", older.reversed())
                    .with("newer", newer)
                    .with("successors", newer.isEmpty() ? List.of() : newer.getFirst());
        });
    }

    /** A drawn note's line ends at its height, in hundredths of the picture's. */
    private static View side(List<NoteEntry> notes) {
        int drawn = Math.min(MOST_DRAWN, notes.size());
        return View.of(
                        "listed",
                        notes.stream().limit(MOST_LISTED).map(Cards::link).toList())
                .with("isCut", notes.size() > MOST_LISTED)
                .with(
                        "drawn",
                        IntStream.range(0, drawn)
                                .mapToObj(i -> Cards.link(notes.get(i)).with("height", (200 * i + 100) / (2 * drawn)))
                                .toList());
    }

    private List<NoteEntry> predecessors(NoteEntry successor, Catalog catalog) throws IOException {
        List<NoteEntry> found = new ArrayList<>();
        for (String id : (successor.equals(entry) ? note : workspace.note(successor.version())).supersedes()) {
            catalog.byId(id).ifPresent(found::add);
        }
        return found;
    }

    /** The nearest first. */
    private List<List<View>> generations(Step step) throws IOException {
        Formats formats = new Formats(workspace.clock());
        Set<String> seen = new HashSet<>(Set.of(entry.id()));
        List<List<View>> generations = new ArrayList<>();
        List<NoteEntry> last = List.of(entry);
        while (generations.size() < MOST_GENERATIONS) {
            List<NoteEntry> next = new ArrayList<>();
            List<View> views = new ArrayList<>();
            for (NoteEntry one : last) {
                for (NoteEntry other : step.from(one)) {
                    if (next.size() < MOST_DRAWN && isReadable(other) && seen.add(other.id())) {
                        Instant from = workspace.note(other.version()).validFrom();
                        next.add(other);
                        views.add(Cards.link(other)
                                .with("from", formats.day(Objects.requireNonNullElse(from, other.createdAt()))));
                    }
                }
            }
            if (next.isEmpty()) {
                break;
            }
            generations.add(views);
            last = next;
        }
        return generations;
    }

    private boolean isReadable(NoteEntry other) {
        return readable.projects() == null || readable.projects().contains(other.project());
    }
}
