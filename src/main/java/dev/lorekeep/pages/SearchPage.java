package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Browsing;
import dev.lorekeep.memory.Budget;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Searches, or with no query lists the newest notes. */
final class SearchPage {
    private static final int MATCHES = 10;
    private static final int LISTED = 20;
    private static final List<String> FILTERS = List.of("project", "tag", "kind", "valid_at", "as_of", "any");

    private final Visit visit;
    private final Workspace workspace;
    private final Browsing browsing;
    private final Set<String> tags = new TreeSet<>();
    private final Set<String> kinds = new TreeSet<>(Set.of("decision", "lesson", Note.PREFERENCE));

    SearchPage(Visit visit, Access access) {
        this.visit = visit;
        workspace = access.workspace();
        browsing = new Browsing(access);
    }

    Outcome show() throws IOException {
        View view = View.of("query", visit.typed("q"))
                .with("projects", Cards.projects(browsing.projects(), visit.optional("project")))
                .with("isFiltered", FILTERS.stream().anyMatch(name -> visit.optional(name) != null))
                .with("unfiltered", Address.of(Route.SEARCH).with("q", visit.typed("q")))
                .with("tags", tags)
                .with("kinds", kinds)
                .with("results", List.of())
                .with("problem", null);
        FILTERS.forEach(name -> view.with(name, visit.typed(name)));
        try {
            return new Outcome.Show("search", visit.optional("q") == null ? withNewest(view) : withMatches(view));
        } catch (LorekeepException e) {
            // Beside the form, in which the mistake can be mended.
            return new Outcome.Show("search", view.with("problem", Problems.sentence(e.reason())), e.code());
        }
    }

    private View withNewest(View view) throws IOException {
        Browsing.Slice<Browsing.Found> slice = browsing.newest(criteria(), visit.optional("cursor"), LISTED);
        return view.with("results", results(slice.items(), new Marks("")))
                .with("summary", "Last changed first")
                .with("notice", null)
                .with("more", slice.nextCursor() == null ? null : again().with("cursor", slice.nextCursor()));
    }

    private View withMatches(View view) throws IOException {
        int limit = visit.has("all") ? Limits.RESULTS : MATCHES;
        Browsing.Matches matches = browsing.search(visit.typed("q"), criteria(), limit);
        int found = matches.found().size();
        String pending =
                matches.pending() == 0 ? null : "So far only keywords find " + Text.count(matches.pending(), "note");
        return view.with("results", results(matches.found(), new Marks(matches.query())))
                .with("summary", found == limit ? "The best " + found + " matches" : Text.count(found, "result"))
                .with("notice", Budget.notices(matches.notice(), pending))
                .with("more", found == limit && limit == MATCHES ? again().with("all", "on") : null);
    }

    private Browsing.Criteria criteria() {
        return new Browsing.Criteria(
                visit.optional("project"),
                visit.list("tag"),
                visit.optional("kind"),
                visit.optional("any") == null ? visit.optional("valid_at") : "any",
                visit.optional("as_of"));
    }

    private Address again() {
        Address address = Address.of(Route.SEARCH).with("q", visit.typed("q"));
        for (String name : FILTERS) {
            address = address.with(name, visit.typed(name));
        }
        return address;
    }

    private List<View> results(List<Browsing.Found> found, Marks marks) throws IOException {
        Formats formats = new Formats(workspace.clock());
        Filter readable = browsing.readable();
        List<View> results = new ArrayList<>();
        for (Browsing.Found one : found) {
            NoteEntry entry = one.note();
            Note note = workspace.note(entry.version());
            tags.addAll(note.tags());
            kinds.addAll(Stream.ofNullable(note.kind()).toList());
            String revision = visit.optional("as_of") == null ? null : entry.revision();
            boolean asksOfOtherTimes = visit.optional("any") != null || visit.optional("valid_at") != null;
            Validity validity = asksOfOtherTimes ? Validity.of(entry, note, workspace, readable) : Validity.HOLDS;
            results.add(Cards.labelled(entry, note, formats)
                    .with("href", Address.ofNote(entry.id()).with("revision", revision))
                    .with("markedTitle", marks.in(entry.title()))
                    .with("passage", marks.in(Passages.plain(one.passage(), entry.title())))
                    .with("state", validity == Validity.HOLDS ? null : validity.label()));
        }
        return results;
    }
}
