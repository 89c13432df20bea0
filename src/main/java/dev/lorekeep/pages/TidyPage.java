package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Browsing;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Rights;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Text;
import dev.lorekeep.note.Times;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.tidy.Dismissals;
import dev.lorekeep.tidy.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tidy report, one finding at a time. The report may be old, but the notes shown never are. */
final class TidyPage {
    private static final int MOST_MERGED = 50;

    private record Kind(String name, String plural, String headline) {}

    private record Place(int at, int count, Finding finding, List<NoteEntry> notes) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(Finding.CONFLICT, "Sync conflicts", "Two machines wrote this"),
            new Kind(Finding.CONTRADICTION, "Contradictions", "These notes disagree"),
            new Kind(Finding.DUPLICATE, "Duplicates", "These notes say the same"),
            new Kind(Finding.BROKEN_LINK, "Broken links", "A link leads nowhere"),
            new Kind(Finding.UNLINKED, "Unlinked", "This note stands alone"),
            new Kind(Finding.STALE, "Old notes", "Does this still hold?"));

    private final Visit visit;
    private final Access access;
    private final Workspace workspace;
    private final Formats formats;

    TidyPage(Visit visit, Access access) {
        this.visit = visit;
        this.access = access;
        workspace = access.workspace();
        formats = new Formats(workspace.clock());
    }

    Outcome show(TidyReports reports) throws IOException {
        View view = View.of("report", null)
                .with("finding", null)
                .with("isAwaited", true)
                .with("undo", visit.has("finding") ? TidyForms.subjectView(TidyForms.subject(visit)) : null)
                .with("kind", visit.typed("kind"))
                .with("at", visit.position("at"));
        Snapshots.Snapshot<TidyReports.Queue> report =
                reports.get(visit, access, Extent.of(access)).orElse(null);
        if (report != null) {
            describe(report, view);
        }
        return new Outcome.Show("tidy", view);
    }

    private void describe(Snapshots.Snapshot<TidyReports.Queue> report, View view) throws IOException {
        TidyReports.Queue queue = report.value();
        Dismissals dismissals = Dismissals.in(workspace);
        String kind = visit.typed("kind");
        Place place = place(queue, dismissals, kind, visit.position("at"));
        if (place == null && !kind.isEmpty()) {
            kind = ""; // none of that kind is left, so the others are next
            place = place(queue, dismissals, kind, 1);
        }
        List<TidyReports.Item> open = queue.open(dismissals);
        view.with("isAwaited", place == null && report.isBehind())
                .with(
                        "report",
                        View.of("made", formats.ago(report.at()))
                                .with("isBehind", report.isBehind())
                                .with("notes", Text.count(queue.notes(), "note"))
                                .with("notice", queue.notice())
                                .with("total", Formats.number(open.size()))
                                .with("kinds", kinds(open, kind)));
        if (place != null) {
            Address here = Address.of(Route.TIDY).with("kind", kind);
            view.with("kind", kind)
                    .with("at", place.at())
                    .with("count", Formats.number(place.count()))
                    .with("previous", place.at() > 1 ? here.with("at", place.at() - 1) : null)
                    .with("next", place.at() < place.count() ? here.with("at", place.at() + 1) : null)
                    .with("finding", finding(place.finding(), place.notes()));
        }
    }

    /** The finding at this position among those of a kind, or of all. Settled ones that it meets leave the queue. */
    private @Nullable Place place(TidyReports.Queue queue, Dismissals dismissals, String kind, int position)
            throws IOException {
        List<TidyReports.Item> items = queue.open(dismissals).stream()
                .filter(item -> kind.isEmpty() || item.finding().kind().equals(kind))
                .collect(Collectors.toCollection(ArrayList::new));
        while (!items.isEmpty()) {
            int at = Math.min(position, items.size());
            Finding finding = items.get(at - 1).finding();
            List<NoteEntry> notes = ifUnchanged(finding);
            if (!notes.isEmpty()) {
                return new Place(at, items.size(), finding, notes);
            }
            queue.settled().add(items.remove(at - 1).name());
        }
        return null;
    }

    private static List<View> kinds(List<TidyReports.Item> open, String chosen) {
        Map<String, Integer> counts = new HashMap<>();
        open.forEach(item -> counts.merge(item.finding().kind(), 1, Integer::sum));
        return KINDS.stream()
                .filter(kind -> counts.containsKey(kind.name()))
                .map(kind -> View.of("name", kind.plural())
                        .with("count", Formats.number(counts.getOrDefault(kind.name(), 0)))
                        .with("href", Address.of(Route.TIDY).with("kind", kind.name()))
                        .with("isChosen", kind.name().equals(chosen)))
                .toList();
    }

    /** Empty if any has been changed, superseded, forgotten or erased since the report. */
    private List<NoteEntry> ifUnchanged(Finding finding) throws IOException {
        Filter readable = new Browsing(access).readable();
        List<NoteEntry> notes = new ArrayList<>();
        for (Finding.Mention mention :
                finding.notes().stream().limit(MOST_MERGED).toList()) {
            NoteEntry note = access.find(mention.id()).orElse(null);
            // The original of a sync conflict is reported whether it holds or not.
            boolean mustHold = !(finding.kind().equals(Finding.CONFLICT) && notes.isEmpty());
            if (note == null
                    || !Times.format(note.updatedAt()).equals(mention.updatedAt())
                    || (mustHold && workspace.index().read(catalog -> catalog.isReplaced(note, readable)))) {
                return List.of();
            }
            notes.add(note);
        }
        return List.copyOf(notes);
    }

    private View finding(Finding finding, List<NoteEntry> notes) throws IOException {
        Rights rights = access.rights();
        return View.of("kind", finding.kind())
                .with(
                        "headline",
                        KINDS.stream()
                                .filter(kind -> kind.name().equals(finding.kind()))
                                .map(Kind::headline)
                                .findFirst()
                                .orElse(finding.kind()))
                .with("evidence", finding.evidence())
                .with("isPair", notes.size() > 1)
                .with("isSafe", finding.safe())
                .with("sides", sides(notes.subList(0, Math.min(2, notes.size()))))
                .with("unshown", notes.size() > 2 ? Text.count(finding.notes().size() - 2, "more note") : null)
                .with("seen", MergeEditor.spelled(notes))
                .with("subject", TidyForms.subjectView(Dismissals.Subject.of(finding)))
                .with("mayMerge", notes.stream().allMatch(note -> rights.allows(Permission.DELETE, note.project())))
                .with("mayWrite", notes.stream().allMatch(note -> rights.allows(Permission.WRITE, note.project())))
                .with("mayDismiss", notes.stream().anyMatch(note -> rights.allows(Permission.WRITE, note.project())));
    }

    private List<View> sides(List<NoteEntry> shown) throws IOException {
        Note first = workspace.note(shown.getFirst().version());
        Note last = shown.size() == 1 ? first : workspace.note(shown.getLast().version());
        WordDiff texts = new WordDiff(first.text(), last.text());
        View left = Cards.labelled(shown.getFirst(), first, formats)
                .with("runs", texts.before())
                .with("seen", MergeEditor.spelled(shown));
        View right = Cards.labelled(shown.getLast(), last, formats)
                .with("runs", texts.after())
                .with("seen", MergeEditor.spelled(shown.reversed()));
        return shown.size() == 1 ? List.of(left) : List.of(left, right);
    }
}
