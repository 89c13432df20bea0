package dev.lorekeep.memory;

import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Catalog;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.Helpfulness;
import dev.lorekeep.search.Hit;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.search.Place;
import dev.lorekeep.search.Search;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code context} operation: what an agent should know without having asked. */
public final class Contexts {
    private static final int DEFAULT_CHARACTERS = 1_500;
    private static final int MOST_FOR_A_TASK = 3;
    private static final int MOST_PINNED = 5;
    private static final int MOST_PREFERENCES = 10;
    private static final int MOST_RECENT = 5;

    private final Access access;
    private final Workspace workspace;

    public Contexts(Access access) {
        this.access = access;
        this.workspace = access.workspace();
    }

    public ContextResult context(ContextRequest request) throws IOException {
        Access.Scope scope = access.scope(request.project(), true);
        Filter filter = access.filter(scope, request.validAt(), request.asOf());
        ContextBlock block = new ContextBlock();
        String notice = null;
        if (request.task() == null) {
            addOverview(block, request.project(), filter);
        } else {
            Search.Findings findings = workspace.search().find(request.task(), filter, MOST_FOR_A_TASK);
            notice = findings.notice();
            for (Hit hit : Helpfulness.clearAmong(findings.hits())) {
                block.add("May help with this task", hit.note(), hit::snippet);
            }
        }
        int most = Objects.requireNonNullElse(request.maxChars(), DEFAULT_CHARACTERS);
        ContextBlock.Rendered rendered = new Session(access, block.isEmpty() ? null : request.session())
                .give(given -> block.render(most, given));
        return new ContextResult(
                rendered.text(), rendered.notes().stream().map(NoteEntry::id).toList(), notice);
    }

    private void addOverview(ContextBlock block, @Nullable String named, Filter filter) throws IOException {
        Optional<Project> own = named == null
                ? access.current()
                : named.strip().equals("*") ? Optional.empty() : Optional.of(access.named(named));
        block.introduce(own.map(project -> "Current project: " + project)
                .orElse("No current project: new notes go to " + access.rights().own() + "."));

        Filter pinned = filter.pinned();
        List<Catalog.Listed> first = own.isEmpty() ? List.of() : newest(pinned.in(own.get()), MOST_PINNED);
        List<Catalog.Listed> shown = Stream.concat(first.stream(), newest(pinned, MOST_PINNED).stream())
                .distinct()
                .limit(MOST_PINNED)
                .toList();
        add(block, "Pinned", shown);
        block.leaveOut(workspace.index().read(catalog -> catalog.count(pinned)) - shown.size());

        Filter preferences = filter.labelled(List.of(), Note.PREFERENCE);
        List<Catalog.Listed> preferred = newest(preferences, MOST_PREFERENCES);
        add(block, "Preferences", preferred);
        block.leaveOut(workspace.index().read(catalog -> catalog.count(preferences)) - preferred.size());

        add(
                block,
                "Changed lately",
                workspace
                        .index()
                        .read(catalog ->
                                catalog.newestExcept(filter.written(), List.of(pinned, preferences), MOST_RECENT)));
    }

    private List<Catalog.Listed> newest(Filter filter, int limit) throws IOException {
        return workspace.index().read(catalog -> catalog.newest(filter, null, Place.TOP, limit));
    }

    private static void add(ContextBlock block, String heading, List<Catalog.Listed> notes) {
        for (Catalog.Listed listed : notes) {
            block.add(heading, listed.note(), most -> Text.shorten(listed.opening(), most));
        }
    }
}
