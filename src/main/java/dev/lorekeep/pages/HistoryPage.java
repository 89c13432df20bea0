package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Browsing;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.store.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A note's changes, each with what it altered. */
final class HistoryPage {
    private static final int CHANGES = 10;

    private final Visit visit;
    private final Access access;
    private final Workspace workspace;
    private final Formats formats;
    private final Map<Version, NoteFile> files = new HashMap<>();

    HistoryPage(Visit visit, Access access) {
        this.visit = visit;
        this.access = access;
        workspace = access.workspace();
        formats = new Formats(workspace.clock());
    }

    Outcome show() throws IOException {
        JournalEntry last = access.lastChange(visit.required("id"));
        Browsing.Slice<JournalEntry> slice =
                new Browsing(access).changes(last.id(), null, visit.optional("cursor"), CHANGES);
        List<View> changes = new ArrayList<>();
        for (JournalEntry change : slice.items()) {
            changes.add(change(change, last));
        }
        Note note = Note.read(
                last.note().path(), file(last.version()), workspace.clock().getZone());
        Address more = Address.of(Route.HISTORY, last.id()).with("cursor", slice.nextCursor());
        return new Outcome.Show(
                "history",
                View.of("note", Cards.labelled(last.note(), note, formats))
                        .with("tab", "history")
                        .with("revision", null)
                        .with("changes", changes)
                        .with("mayWrite", access.rights().allows(Permission.WRITE, last.project()))
                        .with("more", slice.nextCursor() == null ? null : more));
    }

    private View change(JournalEntry change, JournalEntry last) throws IOException {
        // A note that came from someone's own space keeps what it said there private.
        Version earlier = Optional.ofNullable(change.before())
                .filter(version -> access.rights().allows(Permission.READ, Project.ofPath(version.path())))
                .orElse(null);
        NoteFile before = earlier == null ? NoteFile.BLANK : file(earlier);
        NoteFile after = change.after() == null ? before : file(change.after());
        List<View> fields = new ArrayList<>(earlier == null ? List.of() : FieldChanges.between(before, after));
        if (earlier != null && !Project.ofPath(earlier.path()).equals(change.project())) {
            fields.add(FieldChanges.view(
                    "project",
                    Project.ofPath(earlier.path()).label(),
                    change.project().label()));
        }
        boolean isNewest = change.sequence() == last.sequence();
        return Cards.change(change)
                .with("at", formats.ago(change.at()))
                .with("revision", change.revision())
                .with("isCurrent", isNewest && last.after() != null)
                .with(
                        "isRestorable",
                        change.after() == null
                                ? isNewest
                                : last.after() == null || !change.revision().equals(last.revision()))
                .with("fields", fields)
                .with(
                        "runs",
                        before.text().equals(after.text())
                                ? List.of()
                                : new WordDiff(before.text(), after.text()).changes());
    }

    private NoteFile file(Version version) throws IOException {
        NoteFile file = files.get(version);
        if (file == null) {
            file = workspace.file(version);
            files.put(version, file);
        }
        return file;
    }
}
