package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Browsing;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** One note: as it is, as it was at a revision, or as it was when it was forgotten. */
final class NotePage {
    private static final Set<String> SHOWN_ELSEWHERE = Set.of(
            "id",
            "title",
            "summary",
            "kind",
            "tags",
            "source",
            "pinned",
            "valid_from",
            "valid_to",
            "supersedes",
            "created_at",
            "updated_at");

    private final Visit visit;
    private final Access access;
    private final Workspace workspace;
    private final Browsing browsing;
    private final Formats formats;

    NotePage(Visit visit, Access access) {
        this.visit = visit;
        this.access = access;
        workspace = access.workspace();
        browsing = new Browsing(access);
        formats = new Formats(workspace.clock());
    }

    Outcome show() throws IOException {
        JournalEntry last = access.lastChange(visit.required("id"));
        NoteEntry newest = access.find(last.id()).orElse(last.note());
        String revision = visit.optional("revision");
        NoteEntry entry = revision == null || revision.equals(newest.revision())
                ? newest
                : browsing.revision(last.id(), revision);
        NoteFile file = workspace.file(entry.version());
        Note note = Note.read(entry.path(), file, workspace.clock().getZone());
        Filter readable = browsing.readable();
        boolean isForgotten = last.after() == null;
        boolean isCurrent = !isForgotten && entry.equals(newest);
        Validity validity = Validity.of(entry, note, workspace, readable);
        View view = View.of("note", Cards.labelled(entry, note, formats))
                .with("tab", visit.has("markdown") ? "markdown" : "note")
                .with("revision", entry.equals(newest) ? null : entry.revision())
                .with("newestRevision", last.revision())
                .with("isCurrent", isCurrent)
                .with("forgotten", isForgotten ? Cards.change(last).with("at", formats.ago(last.at())) : null)
                .with("mayWrite", access.rights().allows(Permission.WRITE, last.project()))
                .with("mayForget", access.rights().allows(Permission.DELETE, last.project()))
                .with("destinations", destinations(entry))
                .with("summary", note.summary())
                .with("state", isCurrent ? validity.label() : isForgotten ? "Forgotten" : "Earlier revision")
                .with("holds", isCurrent && validity == Validity.HOLDS)
                .with("facts", facts(entry, note, file))
                .with(
                        "problems",
                        note.problems().stream().map(Problems::sentence).toList())
                .with("around", new Surroundings(entry, note, workspace, readable).view());
        return new Outcome.Show("note", withText(view, entry, note, file, readable));
    }

    private View withText(View view, NoteEntry entry, Note note, NoteFile file, Filter readable) throws IOException {
        if (visit.has("markdown")) {
            return view.with("html", null).with("plain", new String(file.bytes(), StandardCharsets.UTF_8));
        }
        return view.with("plain", note.text())
                .with(
                        "html",
                        Markdown.render(LinkedText.of(entry, note, workspace, readable), entry.title())
                                .orElse(null));
    }

    private List<String> destinations(NoteEntry entry) throws IOException {
        Stream<String> shared = Stream.concat(Stream.of(Project.GLOBAL), browsing.projects().stream())
                .filter(project -> access.rights().allows(Permission.WRITE, project))
                .map(Project::label);
        return Stream.concat(access.rights().isMember() ? Stream.of(Project.OWN) : Stream.<String>of(), shared)
                .filter(name -> !name.equals(entry.project().label()))
                .distinct()
                .toList();
    }

    private View facts(NoteEntry entry, Note note, NoteFile file) {
        List<View> others = file.frontMatter().values().entrySet().stream()
                .filter(key -> !SHOWN_ELSEWHERE.contains(key.getKey().toLowerCase(Locale.ROOT)))
                .map(key -> View.of("name", key.getKey()).with("value", FieldChanges.spelled(key.getValue())))
                .toList();
        return View.of("from", formats.day(Objects.requireNonNullElse(note.validFrom(), entry.createdAt())))
                .with("to", note.validTo() == null ? null : formats.day(note.validTo()))
                .with("source", note.source())
                .with("isSourceLink", note.source() != null && LinkRenderer.leadsOutside(note.source()))
                .with("created", formats.ago(entry.createdAt()))
                .with("path", entry.path())
                .with("others", others);
    }
}
