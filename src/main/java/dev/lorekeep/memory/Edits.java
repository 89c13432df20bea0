package dev.lorekeep.memory;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.NoteIds;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.note.Titles;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.store.Attribution;
import dev.lorekeep.store.Placement;
import dev.lorekeep.store.Transaction;
import dev.lorekeep.store.Version;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code edit} and {@code forget} operations. */
final class Edits {
    private final Access access;
    private final Workspace workspace;
    private final ZoneId zone;

    Edits(Access access) {
        this.access = access;
        this.workspace = access.workspace();
        this.zone = workspace.clock().getZone();
    }

    EditResult edit(EditRequest asked) throws IOException {
        EditRequest request = asked.with(Succession.resolve(asked.fields(), access));
        String id = identify(request.id());
        access.rights().requireWritable(access.lastChange(id).project());
        return workspace.store().write(transaction -> {
            adoptFile(transaction, id);
            NoteEntry current = request.restore() == null
                    ? access.require(id)
                    : access.find(id).orElse(null);
            if (request.text() != null && request.revision() == null) {
                throw ErrorCode.STALE.because(
                        "replacing the whole text needs the revision that you read; fetch the note and give its revision");
            }
            checkRevision(access.lastChange(id), request.revision());
            Version base = current == null || request.restore() != null
                    ? access.revision(id, Objects.requireNonNull(request.restore()))
                            .version()
                    : current.version();
            return apply(transaction, request, id, current, base);
        });
    }

    ForgetResult forget(ForgetRequest request) throws IOException {
        String id = identify(request.id());
        access.rights().requireWritable(access.lastChange(id).project());
        return workspace.store().write(transaction -> {
            adoptFile(transaction, id);
            NoteEntry note = access.require(id);
            checkRevision(access.lastChange(id), request.revision());
            Map<String, byte @Nullable []> files = new HashMap<>();
            files.put(note.path(), null);
            transaction.commit(access.attribution(transaction, "forget", request.reason(), null), note.title(), files);
            return new ForgetResult(id, note.revision(), null);
        });
    }

    /** Also follows a rename by hand, which takes a look at every file and so is done before the lock. */
    private String identify(String idOrTitle) throws IOException {
        Optional<NoteEntry> note = access.find(idOrTitle);
        if (note.isPresent()) {
            workspace.handEdits().adopt(note.get().path());
            return note.get().id();
        }
        return access.lastChange(idOrTitle).id();
    }

    private void adoptFile(Transaction transaction, String id) throws IOException {
        transaction.adoptOrRefuse(access.find(id).map(NoteEntry::path).stream().toList());
    }

    private static void checkRevision(JournalEntry latest, @Nullable String revision) {
        if (revision != null && !revision.strip().equalsIgnoreCase(latest.revision())) {
            throw ErrorCode.STALE.because("\"" + latest.title() + "\" was changed by " + latest.by()
                    + " since that revision; fetch it and try again");
        }
    }

    private EditResult apply(
            Transaction transaction, EditRequest request, String id, @Nullable NoteEntry current, Version base)
            throws IOException {
        Attribution attribution =
                access.attribution(transaction, request.restore() == null ? "edit" : "restore", null, null);
        String home = current == null ? access.lastChange(id).version().path() : current.path();
        Access.Target target = request.fields().project() == null
                ? new Access.Target(Project.ofPath(home), Map.of())
                : access.target(request.fields().project(), false);
        boolean moves = !target.project().equals(Project.ofPath(home));

        if (moves) {
            access.rights().requireMayLeave(Project.ofPath(home));
        }
        NoteFile before = workspace.file(base);
        Note was = Note.read(home, before, zone);
        NoteFile file = edited(request, id, before, was, moves, attribution.at(), home);
        Draft draft = workspace.index().read(catalog -> {
            Placement placement = transaction.placement();
            boolean stays = !moves && (current != null || placement.claim(home, catalog::hasPathLike));
            String title = Objects.requireNonNullElse(request.fields().title(), was.title());
            String path = stays ? home : placement.pathFor(target.project(), title, id, catalog::hasPathLike);
            Draft made = Draft.of(path, file, zone).keepingId(id, current != null, zone);
            if (current == null || moves || !Text.fold(made.note().title()).equals(Text.fold(current.title()))) {
                made.checkTitleIsFree(catalog, id, attribution.at());
            }
            if (request.fields().supersedes() != null || request.restore() != null) {
                Succession.refuseCycle(made, id, catalog);
            }
            return made;
        });
        if (current == null
                && draft.file().flaw() != null
                && !NoteIds.fromPath(draft.path()).equals(id)) {
            throw ErrorCode.INVALID.because("in that revision, " + draft.file().flaw()
                    + ", so it cannot carry the note's id; restore an earlier one from history");
        }
        if (request.fields().validFrom() != null || request.fields().validTo() != null) {
            draft.checkPeriod();
        }
        if (moves || request.fields().supersedes() != null || request.restore() != null) {
            Succession.checkRights(draft, access);
        }
        boolean changes = current == null || moves || !draft.revision().equals(current.revision());
        if (changes) {
            Map<String, byte @Nullable []> files = new HashMap<>(target.ties());
            if (current != null) {
                files.put(current.path(), null);
            }
            files.put(draft.path(), draft.bytes());
            transaction.commit(attribution, draft.note().title(), files);
        }
        return new EditResult(
                id,
                draft.note().title(),
                workspace.url(id, draft.path()),
                draft.project().label(),
                draft.revision(),
                changes ? null : "Nothing changed: the note was like that already");
    }

    /** The file itself, to the byte, where the request changes nothing in it. */
    private NoteFile edited(
            EditRequest request, String id, NoteFile file, Note was, boolean moves, Instant now, String path)
            throws IOException {
        String text = request.applyTo(file.text());
        Map<String, @Nullable Object> fields = request.fields().changesTo(was, zone);
        if (text.equals(file.text()) && fields.isEmpty() && !moves) {
            return file;
        }
        if (file.flaw() != null) {
            throw ErrorCode.INVALID.because(file.flaw()
                    + (workspace.store().label() == null
                            ? "; mend " + workspace.store().folder().resolve(path) + " by hand first"
                            : "; remember its text as a new note, and forget this one"));
        }
        Map<String, @Nullable Object> keys = new LinkedHashMap<>();
        if (!id.equals(was.declaredId())) {
            keys.put("id", id);
        }
        if (was.declaredId() == null && file.frontMatter().text("id") != null) {
            keys.put("former_id", file.frontMatter().text("id"));
        }
        if (moves && file.frontMatter().text("title") == null) {
            keys.put("title", was.title()); // it may have come from the file's name, which is about to change
        }
        if (request.fields().title() == null
                && file.frontMatter().text("title") != null
                && Titles.isMadeFrom(was.title(), was.text())
                && !Titles.isMadeFrom(was.title(), text)) {
            // It only repeats the text's opening, and would go on stating the old fact.
            Project project = Project.ofPath(path);
            keys.put(
                    "title",
                    workspace
                            .index()
                            .<String>read(catalog -> Titles.unused(
                                    Titles.fromText(text),
                                    id,
                                    made -> catalog.holdersOf(made, project, now).stream()
                                            .anyMatch(other -> !other.id().equals(id)))));
        }
        keys.putAll(fields);
        keys.put("updated_at", now);
        return file.with(keys).withText(text);
    }
}
