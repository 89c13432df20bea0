package dev.lorekeep.pages;

import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.search.NoteEntry;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What several pages say about a note or a change, in the same words. */
final class Cards {
    private Cards() {}

    static View link(NoteEntry note) {
        return View.of("id", note.id())
                .with("title", note.title())
                .with("href", Address.ofNote(note.id()))
                .with("project", note.project().label());
    }

    /** For the template {@code labels}. */
    static View labelled(NoteEntry entry, Note note, Formats formats) {
        Address search = Address.of(Route.SEARCH);
        return link(entry)
                .with("revision", entry.revision())
                .with("projectHref", search.with("project", entry.project().label()))
                .with("kind", note.kind())
                .with("kindHref", search.with("kind", note.kind()))
                .with(
                        "tags",
                        note.tags().stream()
                                .map(tag -> View.of("name", tag).with("href", search.with("tag", tag)))
                                .toList())
                .with("isPinned", note.pinned())
                .with("by", entry.by())
                .with("updated", formats.ago(entry.updatedAt()));
    }

    static View change(JournalEntry change) {
        return link(change.note())
                .with("verb", verb(change))
                .with("tone", change.after() == null ? "gone" : change.before() == null ? "new" : "changed")
                .with("by", change.by())
                .with("reason", change.reason());
    }

    /** The projects to choose from. One that was asked for is among them even if it has no notes. */
    static List<View> projects(List<Project> projects, @Nullable String chosen) {
        return Stream.concat(projects.stream().map(Project::label), Stream.ofNullable(chosen))
                .distinct()
                .map(name -> View.of("name", name).with("isChosen", name.equals(chosen)))
                .toList();
    }

    private static String verb(JournalEntry change) {
        if (change.after() == null) {
            return change.action().equals("tidy") ? "Merged away" : "Forgotten";
        }
        return switch (change.action()) {
            case "restore" -> "Restored";
            case "import" -> "Imported";
            case "capture" -> "Captured";
            case "tidy", "merge" -> "Merged";
            case "undo" -> "Undone";
            default ->
                change.before() == null
                        ? "Saved"
                        : Project.ofPath(change.before().path()).equals(change.project()) ? "Edited" : "Moved";
        };
    }
}
