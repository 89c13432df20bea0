package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.NoteIds;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.Journal;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.store.Epoch;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.store.Version;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Erases one note from the files, all history and the index, or only says what that would take. */
public final class Purge extends Errand<Purge.Report> {
    private static final int MOST_NAMED = 20;

    public enum Reach {
        /** Nothing changes. */
        PREVIEW,
        HERE,
        HERE_AND_REMOTE
    }

    /**
     * What a purge erases.
     *
     * @param files the note's own, and its copies
     * @param related the notes that stay, and link to it or say what it was a copy of
     * @param remote one that has the note too, and still has it unless {@code remotePurged}
     */
    public record Report(
            String id,
            String title,
            List<String> files,
            int revisions,
            List<String> related,
            @Nullable String remote,
            boolean purged,
            boolean remotePurged) {}

    private record Subject(String id, String title, Epoch epoch, List<String> related) {}

    private final String named;
    private final Reach reach;

    public Purge(String named, Reach reach) {
        this.named = named;
        this.reach = reach;
    }

    @Override
    protected Report run(Access access) throws IOException {
        Workspace workspace = access.workspace();
        workspace.store().format().isRecorded();
        Subject subject = subject(access);
        Erasure.Extent extent = new Erasure(workspace.store())
                .extentOf(subject.epoch(), workspace.store().history().head());
        String remote = workspace.sync().purges().remoteHolding(subject.epoch()).orElse(null);
        if (reach != Reach.PREVIEW) {
            workspace.sync().purges().purge(subject.epoch(), access.client(), reach == Reach.HERE_AND_REMOTE);
        }
        return new Report(
                subject.id(),
                subject.title(),
                extent.files(),
                extent.revisions(),
                subject.related(),
                remote,
                reach != Reach.PREVIEW,
                reach == Reach.HERE_AND_REMOTE);
    }

    private Subject subject(Access access) throws IOException {
        Workspace workspace = access.workspace();
        Instant now = workspace.clock().instant();
        Erasure erasure = new Erasure(workspace.store());
        Version atPath = FileNames.isNote(named)
                        && access.reach() == null
                        && access.find(named).isEmpty()
                ? erasure.lastAt(named).orElse(null)
                : null;
        Optional<JournalEntry> made = atPath == null
                ? Optional.empty()
                : workspace.index().read(catalog -> catalog.journal().making(atPath));
        if (atPath != null && made.isEmpty()) {
            return new Subject(
                    named,
                    FileNames.stem(named),
                    erasure.ofNote(NoteIds.fromPath(named), Set.of(atPath), now),
                    List.of());
        }
        JournalEntry last = access.lastChange(made.map(JournalEntry::id).orElse(named));
        Set<Version> versions = new HashSet<>();
        workspace
                .index()
                .read(catalog -> catalog.journal().changes(last.id(), null, Journal.END, Integer.MAX_VALUE))
                .forEach(change -> versions.add(change.version()));
        return new Subject(last.id(), last.title(), erasure.ofNote(last.id(), versions, now), related(access, last));
    }

    private static List<String> related(Access access, JournalEntry last) throws IOException {
        Workspace workspace = access.workspace();
        Filter readable = Filter.holding(access.reach(), workspace.clock().instant());
        List<String> related = new ArrayList<>();
        for (NoteEntry other :
                workspace.index().read(catalog -> catalog.links(readable).to(last.note(), MOST_NAMED))) {
            if (!last.id().equals(workspace.note(other.version()).copyOf())) {
                related.add(other.id() + " \"" + other.title() + "\" links to it");
            }
        }
        for (NoteEntry copy : workspace.index().read(catalog -> catalog.handCopiesOf(last.id()))) {
            if (!copy.version().blob().equals(last.version().blob()) && !FileNames.isKeptHandEdit(copy.path())) {
                related.add(copy.id() + " is a copy made by hand, " + copy.path() + ", which has changed since");
            }
        }
        String original = workspace.note(last.version()).conflictOf();
        if (original != null) {
            related.add(original + " is the note that it conflicted with, whose history may have the same text");
        }
        return related;
    }
}
