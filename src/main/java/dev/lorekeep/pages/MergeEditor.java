package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Note;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.tidy.ChosenMerge;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges notes into the first of them, with the text that the person makes of both. */
record MergeEditor(Visit visit) {
    /** Notes as a form names them. */
    static String spelled(List<NoteEntry> notes) {
        return notes.stream().map(note -> note.id() + ":" + note.revision()).collect(Collectors.joining(","));
    }

    static List<ChosenMerge.Seen> seen(Visit visit) {
        List<String[]> notes =
                visit.list("notes").stream().map(note -> note.split(":", -1)).toList();
        if (notes.isEmpty() || notes.size() > Limits.RESULTS || notes.stream().anyMatch(parts -> parts.length != 2)) {
            throw ErrorCode.INVALID.because("the form names no notes; start again from the tidy queue");
        }
        return notes.stream()
                .map(parts -> new ChosenMerge.Seen(parts[0], parts[1]))
                .toList();
    }

    Outcome open() {
        return new Outcome.Show("merge", visit.read(this::form));
    }

    Outcome save() {
        List<ChosenMerge.Seen> notes = seen(visit);
        String text = visit.has("text") ? visit.typed("text") : null;
        try {
            visit.write(new ChosenMerge(notes, text));
            return TidyForms.queue(visit).after(Done.MERGED);
        } catch (LorekeepException failure) {
            if (text == null) {
                throw failure;
            }
            View form = formAfterFailure().with("text", text).with("problem", Problems.sentence(failure.reason()));
            return new Outcome.Show("merge", form, failure.code());
        }
    }

    /** What was typed comes back even if the notes cannot be read any more. */
    private View formAfterFailure() {
        try {
            return visit.read(this::form);
        } catch (LorekeepException unreadable) {
            return frame().with("sides", List.of()).with("seen", visit.typed("notes"));
        }
    }

    /** With the notes as they are now. */
    private View form(Access access) throws IOException {
        Workspace workspace = access.workspace();
        Formats formats = new Formats(workspace.clock());
        List<ChosenMerge.Seen> seen = seen(visit);
        NoteEntry kept = access.lastChange(seen.getFirst().id()).note();
        NoteEntry other = access.lastChange(seen.getLast().id()).note();
        Note first = workspace.note(kept.version());
        Note second = workspace.note(other.version());
        WordDiff texts = new WordDiff(first.text(), second.text());
        return frame().with(
                        "sides",
                        List.of(
                                Cards.labelled(kept, first, formats).with("runs", texts.before()),
                                Cards.labelled(other, second, formats).with("runs", texts.after())))
                .with("seen", spelled(List.of(kept, other)))
                .with("text", together(first.text(), second.text()));
    }

    private View frame() {
        return View.of("kind", visit.typed("kind"))
                .with("at", visit.position("at"))
                .with("back", TidyForms.queue(visit))
                .with("problem", null);
    }

    /** The first text, and then the paragraphs that only the second has. */
    private static String together(String first, String second) {
        Set<String> known = Set.copyOf(List.of(first.strip().split("\n\n", -1)));
        Stream<String> added = Stream.of(second.strip().split("\n\n", -1)).filter(part -> !known.contains(part));
        return Stream.concat(Stream.of(first.stripTrailing()), added).collect(Collectors.joining("\n\n"));
    }
}
