package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.EditRequest;
import dev.lorekeep.memory.Fields;
import dev.lorekeep.memory.RememberRequest;
import dev.lorekeep.memory.RememberResult;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.JournalEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Edits a note. The form carries a hash of each field as it was opened, so only what the person changed is written.
 * Whatever goes wrong, the answer is the form with what they typed.
 */
record Editor(Visit visit) {
    private static final List<String> FIELDS =
            List.of("title", "text", "summary", "kind", "tags", "source", "valid_from", "valid_to");
    private static final String APART = " (my version)";

    /** The note as the store has it now. */
    private record Stored(JournalEntry last, Map<String, String> fields) {}

    Outcome open() {
        Stored stored = visit.read(access -> {
            access.rights().requireWritable(access.lastChange(id()).project());
            return stored(access);
        });
        return stored.last().after() == null
                ? new Outcome.Go(Address.ofNote(id()).text())
                : new Outcome.Show("edit", form(stored));
    }

    Outcome save() {
        try {
            if (visit.has("apart")) {
                return saveApart();
            }
            List<String> changed = changed();
            if (!changed.isEmpty()) {
                String text = changed.contains("text") ? visit.typed("text") : null;
                Fields fields = fields(changed, changed.contains("title") ? visit.required("title") : null, null);
                visit.edit(new EditRequest(id(), text, null, null, null, visit.required("revision"), fields));
            }
            return Address.ofNote(id()).after(Done.SAVED);
        } catch (LorekeepException failure) {
            return new Outcome.Show("edit", afterFailure(failure), failure.code());
        }
    }

    private Outcome saveApart() {
        String title = Text.head(visit.required("title"), Limits.TITLE_CHARACTERS - APART.length()) + APART;
        RememberResult saved = visit.remember(
                new RememberRequest(visit.typed("text"), fields(FIELDS, title, visit.required("project"))));
        return Address.ofNote(saved.id()).after(Done.SAVED_APART);
    }

    /** An empty field is removed from the note, and one that is not named is left alone. */
    private Fields fields(List<String> named, @Nullable String title, @Nullable String project) {
        Map<String, String> given = new HashMap<>();
        named.forEach(field -> given.put(field, visit.typed(field).strip()));
        return new Fields(
                title,
                project,
                given.get("summary"),
                given.get("kind"),
                named.contains("tags") ? visit.list("tags") : null,
                given.get("source"),
                null,
                given.get("valid_from"),
                given.get("valid_to"),
                null);
    }

    private View afterFailure(LorekeepException failure) {
        if (failure.code() == ErrorCode.STALE) {
            try {
                return visit.read(this::beside);
            } catch (LorekeepException again) {
                return asTyped(again);
            }
        }
        return asTyped(failure);
    }

    private View asTyped(LorekeepException failure) {
        Map<String, String> typed = new HashMap<>();
        Map<String, String> hashes = new HashMap<>();
        for (String field : FIELDS) {
            typed.put(field, visit.typed(field));
            hashes.put(field, visit.typed("was_" + field));
        }
        boolean isGone = failure.code() == ErrorCode.NOT_FOUND;
        String problem =
                isGone ? "The note was forgotten or moved away meanwhile." : Problems.sentence(failure.reason());
        return form(typed, hashes, visit.typed("revision"), visit.typed("project"))
                .with("problem", problem)
                .with("offersApart", isGone || visit.has("apart"));
    }

    /** The form now starts from the other person's revision, with this person's changes laid over it. */
    private View beside(Access access) throws IOException {
        Stored theirs = stored(access);
        Map<String, String> mine = new HashMap<>(theirs.fields());
        changed().forEach(field -> mine.put(field, visit.typed(field)));
        WordDiff texts = new WordDiff(theirs.fields().getOrDefault("text", ""), mine.getOrDefault("text", ""));
        List<View> fields = FIELDS.stream()
                .filter(field -> !field.equals("text"))
                .filter(field -> !Objects.equals(theirs.fields().get(field), mine.get(field)))
                .map(field ->
                        FieldChanges.view(field, theirs.fields().getOrDefault(field, ""), mine.getOrDefault(field, "")))
                .toList();
        View clash = View.of("by", theirs.last().by())
                .with(
                        "at",
                        new Formats(access.workspace().clock())
                                .ago(theirs.last().at()))
                .with("theirs", texts.before())
                .with("mine", texts.after())
                .with("fields", fields);
        return form(theirs).with("values", view(mine)).with("clash", clash).with("offersApart", true);
    }

    private Stored stored(Access access) throws IOException {
        JournalEntry last = access.lastChange(id());
        Workspace workspace = access.workspace();
        Formats formats = new Formats(workspace.clock());
        Note note = workspace.note(last.version());
        return new Stored(
                last,
                Map.of(
                        "title", line(note.title()),
                        "text", asBrowsersHoldIt(note.text()),
                        "summary", line(note.summary()),
                        "kind", line(note.kind()),
                        "tags", String.join(", ", note.tags()),
                        "source", line(note.source()),
                        "valid_from",
                                note.validFrom() == null
                                        ? ""
                                        : formats.dateOf(note.validFrom()).toString(),
                        "valid_to",
                                note.validTo() == null
                                        ? ""
                                        : formats.dateOf(note.validTo()).toString()));
    }

    private View form(Stored stored) {
        Map<String, String> hashes = new HashMap<>();
        stored.fields().forEach((field, value) -> hashes.put(field, Hashes.hex(value)));
        return form(
                stored.fields(),
                hashes,
                stored.last().revision(),
                stored.last().project().label());
    }

    private View form(Map<String, String> values, Map<String, String> hashes, String revision, String project) {
        return View.of("href", Address.ofNote(id()))
                .with("values", view(values))
                .with("hashes", hashes)
                .with("revision", revision)
                .with("project", project)
                .with("problem", null)
                .with("clash", null)
                .with("offersApart", false);
    }

    private List<String> changed() {
        return FIELDS.stream()
                .filter(field -> !Hashes.hex(visit.typed(field)).equals(visit.typed("was_" + field)))
                .toList();
    }

    private String id() {
        return visit.required("id");
    }

    private static View view(Map<String, String> values) {
        View view = new View();
        values.forEach(view::with);
        return view;
    }

    private static String line(@Nullable String value) {
        return value == null ? "" : Text.oneLine(value);
    }

    private static String asBrowsersHoldIt(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }
}
