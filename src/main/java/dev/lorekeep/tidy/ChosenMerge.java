package dev.lorekeep.tidy;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.upkeep.BulkChange;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges the notes that a person chose into the first of them, in one change. Gives that note. */
public final class ChosenMerge extends Errand<NoteEntry> {
    /** A note as the person saw it. */
    public record Seen(String id, String revision) {}

    private final List<Seen> notes;
    private final @Nullable String text;

    /** With no text, the first keeps its own, which the others must have too. */
    public ChosenMerge(List<Seen> notes, @Nullable String text) {
        if (notes.size() < 2 || notes.stream().map(Seen::id).distinct().count() < notes.size()) {
            throw ErrorCode.INVALID.because("a merge takes two or more different notes");
        }
        this.notes = notes;
        this.text = text;
    }

    @Override
    protected NoteEntry run(Access access) throws IOException {
        access.rights().require(Permission.READ);
        access.rights().require(Permission.DELETE);
        Workspace workspace = access.workspace();
        Survey.Item kept = unchanged(access, notes.getFirst());
        if (!kept.fields().problems().isEmpty()) {
            throw ErrorCode.INVALID.because("in \"" + kept.entry().title() + "\", "
                    + kept.fields().problems().getFirst() + "; mend its file first");
        }
        Merger merger = new Merger(kept, Set.of());
        for (Seen seen : notes.subList(1, notes.size())) {
            Survey.Item other = unchanged(access, seen);
            if (!other.entry().project().equals(kept.entry().project())
                    && !kept.fields().supersedes().containsAll(other.fields().supersedes())) {
                throw ErrorCode.INVALID.because("\"" + other.entry().title()
                        + "\" supersedes notes for another project, which would hold again; supersede it instead");
            }
            // The report that called them copies may be older than a sync that reworded one.
            if (text == null && !other.wording().equals(kept.wording())) {
                throw ErrorCode.STALE.because("these notes no longer have the same words; look at them again");
            }
            merger.absorb(other);
        }
        Filter readable = Filter.holding(access.reach(), workspace.clock().instant());
        workspace.index().read(catalog -> {
            merger.takeOverLinks(catalog.links(readable));
            return merger;
        });
        new BulkChange(access, "tidy", "merges notes").commit(List.of(merger.step(workspace, text)));
        return kept.entry();
    }

    private static Survey.Item unchanged(Access access, Seen seen) throws IOException {
        NoteEntry note = access.find(seen.id())
                .filter(found ->
                        found.id().equals(seen.id()) && found.revision().equals(seen.revision()))
                .orElseThrow(() -> ErrorCode.STALE.because("one of the notes changed meanwhile; look at them again"));
        access.rights().requireWritable(note.project());
        Workspace workspace = access.workspace();
        return Survey.Item.of(
                note, workspace.file(note.version()), workspace.clock().getZone());
    }
}
