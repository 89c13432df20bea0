package dev.lorekeep.memory;

import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Catalog;
import dev.lorekeep.search.Completion;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.search.Place;
import dev.lorekeep.search.Search;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reads of a person who looks around: the operations' rules, without their budget of tokens. */
public final class Browsing {
    private static final int PASSAGE_CHARACTERS = 280;

    /** A named project is the only one shown. */
    public record Criteria(
            @Nullable String project,
            List<String> tags,
            @Nullable String kind,
            @Nullable String validAt,
            @Nullable String asOf) {
        public Criteria {
            Checks.tagCount(tags);
        }
    }

    public record Found(NoteEntry note, String passage) {}

    /** Its query is what was searched for, with the last word completed. */
    public record Matches(
            String query,
            List<Found> found,
            int pending,
            @Nullable String notice) {}

    public record Slice<T>(List<T> items, @Nullable String nextCursor) {}

    private final Access access;
    private final Workspace workspace;

    public Browsing(Access access) {
        this.access = access;
        this.workspace = access.workspace();
    }

    /** All that the caller may read and that holds now. */
    public Filter readable() throws IOException {
        return access.filter(access.whole(), null, null);
    }

    public List<Project> projects() throws IOException {
        return access.projects();
    }

    public NoteEntry revision(String id, String revision) throws IOException {
        return access.revision(id, revision).note();
    }

    public Matches search(String typed, Criteria criteria, int limit) throws IOException {
        Limits.checkLength("query", typed, Limits.QUERY_CHARACTERS);
        Filter filter = filter(criteria);
        String query = workspace.index().read(catalog -> Completion.of(typed, catalog, filter));
        Search.Findings findings = workspace.search().find(query, filter, limit);
        List<Found> found = findings.hits().stream()
                .map(hit -> new Found(hit.note(), hit.snippet(PASSAGE_CHARACTERS)))
                .toList();
        return new Matches(query, found, findings.pending(), findings.notice());
    }

    public Slice<Found> newest(Criteria criteria, @Nullable String cursor, int limit) throws IOException {
        Filter filter = filter(criteria);
        Cursors cursors = new Cursors(workspace.store().history());
        Place place = cursors.placeOf(cursor);
        List<Catalog.Listed> listed = workspace.index().read(catalog -> catalog.newest(filter, null, place, limit + 1));
        return new Slice<>(
                listed.stream()
                        .limit(limit)
                        .map(one -> new Found(one.note(), Text.shorten(one.opening(), PASSAGE_CHARACTERS)))
                        .toList(),
                listed.size() > limit ? cursors.at(listed.get(limit - 1).place()) : null);
    }

    /** Newest first: those of one note, or with a null id of all. */
    public Slice<JournalEntry> changes(
            @Nullable String id, @Nullable String project, @Nullable String cursor, int limit) throws IOException {
        Set<Project> projects = (project == null ? access.whole() : access.scope(project, false)).projects();
        Cursors cursors = new Cursors(workspace.store().history());
        Place place = cursors.placeOf(cursor);
        List<JournalEntry> entries =
                workspace.index().read(catalog -> catalog.journal().changes(id, projects, place, limit + 1));
        return entries.size() > limit
                ? new Slice<>(
                        entries.subList(0, limit),
                        cursors.at(entries.get(limit - 1).place()))
                : new Slice<>(entries, null);
    }

    private Filter filter(Criteria criteria) throws IOException {
        Access.Scope scope = criteria.project() == null ? access.whole() : access.scope(criteria.project(), true);
        Filter filter =
                access.filter(scope, criteria.validAt(), criteria.asOf()).labelled(criteria.tags(), criteria.kind());
        return scope.isWhole() || criteria.project() == null ? filter : filter.in(access.named(criteria.project()));
    }
}
