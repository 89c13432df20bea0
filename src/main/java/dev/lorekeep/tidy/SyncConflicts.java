package dev.lorekeep.tidy;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the copies that sync made of notes changed on two machines, while the original still exists. */
final class SyncConflicts {

    private SyncConflicts() {}

    static boolean areRelated(Survey.Item one, Survey.Item other) {
        return one.names(Note.CONFLICT_OF, other) || other.names(Note.CONFLICT_OF, one);
    }

    static List<Finding> find(Survey survey) throws IOException {
        Set<Project> reach = survey.access().reach();
        List<Finding> findings = new ArrayList<>();
        Workspace workspace = survey.workspace();
        for (Survey.Item copy : withTranscripts(survey)) {
            String id = copy.keys().text(Note.CONFLICT_OF);
            if (id == null || id.equals(copy.id())) {
                continue;
            }
            NoteEntry original = workspace
                    .index()
                    .read(catalog -> catalog.byId(Text.head(id, Limits.SENTENCE_CHARACTERS)))
                    .orElse(null);
            if (original != null && (reach == null || reach.contains(original.project()))) {
                findings.add(
                        finding(original, workspace.note(original.version()).supersedes(), copy));
            }
        }
        return findings;
    }

    private static Finding finding(NoteEntry original, List<String> supersedes, Survey.Item copy) {
        String dropping = Finding.dropping(copy, original.id(), supersedes);
        boolean isNamesake = copy.fields().isNamesake();
        return new Finding(
                Finding.CONFLICT,
                List.of(Finding.Mention.of(original, null), copy.mention()),
                isNamesake
                        ? "Two machines each saved a note with this title, and sync kept both."
                        : "The first was changed on two machines, and sync kept one version as the second.",
                (isNamesake ? "If they are about one thing, bring" : "Bring")
                        + " what is worth keeping into the first, then: " + dropping,
                false);
    }

    /** A survey leaves transcripts out, but one that two machines captured can conflict too. */
    private static List<Survey.Item> withTranscripts(Survey survey) throws IOException {
        Workspace workspace = survey.workspace();
        Filter transcripts = survey.filter().labelled(null, Note.TRANSCRIPT);
        List<Survey.Item> notes = new ArrayList<>(survey.notes());
        for (NoteEntry entry : workspace.index().read(catalog -> catalog.all(transcripts))) {
            if (entry.title().contains("(conflict ")) {
                notes.add(Survey.Item.of(
                        entry,
                        workspace.file(entry.version()),
                        workspace.clock().getZone()));
            }
        }
        return notes;
    }
}
