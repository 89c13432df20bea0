package dev.lorekeep.transfer;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Links;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists every note that is not forgotten, whether or not it holds now, with where its links lead. */
public final class Inventory extends Errand<Inventory.Contents> {
    public record Item(NoteEntry note, Map<Links.Link, String> linkedIds) {}

    /**
     * What was found.
     *
     * @param items those of the projects that were asked for; notes that hold, then newer ones, first
     * @param asked the projects that were asked for, or null for all
     */
    public record Contents(List<Item> items, @Nullable Set<Project> asked) {
        public boolean covers(Project project) {
            return asked == null || asked.contains(project);
        }
    }

    private final @Nullable String project;

    public Inventory(@Nullable String project) {
        this.project = project;
    }

    @Override
    protected Contents run(Access access) throws IOException {
        Workspace workspace = access.workspace();
        Access.Scope scope = access.scope(Objects.requireNonNullElse(project, "*"), false);
        if (scope.notice() != null) {
            throw ErrorCode.NOT_FOUND.because(scope.notice() + "; lorekeep stats lists those that have");
        }
        Filter asked = Filter.everythingIn(scope.projects());
        List<NoteEntry> notes = new ArrayList<>(workspace.index().read(catalog -> catalog.all(asked)));
        Instant now = workspace.clock().instant();
        notes.sort(Comparator.comparing((NoteEntry note) -> note.hasEnded(now))
                .thenComparing(NoteEntry::createdAt, Comparator.reverseOrder())
                .thenComparing(NoteEntry::id));
        Filter readable = Filter.holding(access.reach(), now);
        List<Item> items = workspace.index().read(catalog -> {
            LinkGraph graph = catalog.links(readable);
            List<Item> found = new ArrayList<>();
            for (NoteEntry entry : notes) {
                Note note = workspace.note(entry.version());
                Map<Links.Link, String> linkedIds = new HashMap<>();
                Map<String, Optional<NoteEntry>> followed = new HashMap<>();
                for (Links.Link link : Links.in(note.text())) {
                    String key = link.kind() + " " + link.target();
                    if (!followed.containsKey(key)) {
                        followed.put(key, graph.follow(entry, note, link));
                    }
                    Objects.requireNonNull(followed.get(key)).ifPresent(target -> linkedIds.put(link, target.id()));
                }
                found.add(new Item(entry, linkedIds));
            }
            return found;
        });
        return new Contents(items, scope.projects());
    }
}
