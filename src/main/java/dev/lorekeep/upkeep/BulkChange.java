package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.NoteIds;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.store.Commit;
import dev.lorekeep.store.Transaction;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change to many notes, planned without the write lock. It is committed in batches, so that other writers get a
 * turn, under one name that {@code undo} takes.
 */
public final class BulkChange {
    /**
     * What must be committed together.
     *
     * @param notes the notes that the plan was made from, which must not have changed since
     * @param files their new contents, where null deletes
     */
    public record Step(List<NoteEntry> notes, Map<String, byte @Nullable []> files) {}

    /** Commits nothing itself, and may refuse the batch or add files to it. It runs under the write lock. */
    @FunctionalInterface
    interface Guard {
        void check(Transaction transaction, Step batch, boolean isLast) throws IOException;
    }

    private final Access access;
    private final Workspace workspace;
    private final String action;
    private final @Nullable String reason;
    private final String name = Commit.changeOf(Hashes.hex(NoteIds.fresh(Instant.now())));

    public BulkChange(Access access, String action, @Nullable String reason) {
        this.access = access;
        this.workspace = access.workspace();
        this.action = action;
        this.reason = reason;
    }

    /** Returns the change's name, or null if there were no steps. */
    public @Nullable String commit(List<Step> steps) throws IOException {
        return steps.isEmpty() ? null : commit(steps, (_, _, _) -> {});
    }

    public String commit(List<Step> steps, Guard guard) throws IOException {
        List<Step> batches = batches(steps);
        int done = 0;
        for (int i = 0; i < batches.size(); i++) {
            try {
                commitBatch(batches.get(i), guard, i == batches.size() - 1);
            } catch (LorekeepException e) {
                throw done == 0
                        ? e
                        : e.code()
                                .because(
                                        e.reason() + ". " + Text.count(done, "note")
                                                + " had been dealt with by then, which lorekeep undo " + name
                                                + " reverses",
                                        e);
            }
            done += batches.get(i).notes().size();
        }
        return name;
    }

    private void commitBatch(Step batch, Guard guard, boolean isLast) throws IOException {
        List<NoteEntry> notes = batch.notes();
        // Takes in the last batch before the lock rather than under it.
        workspace.index().takeInCommits();
        workspace.store().write(transaction -> {
            transaction.adoptOrRefuse(notes.stream().map(NoteEntry::path).toList());
            workspace.index().read(catalog -> {
                for (NoteEntry note : notes) {
                    if (catalog.byId(note.id())
                            .filter(now -> now.version().equals(note.version()))
                            .isEmpty()) {
                        throw ErrorCode.STALE.because("\"" + note.title() + "\" changed meanwhile; run this again");
                    }
                }
                return true;
            });
            guard.check(transaction, batch, isLast);
            return transaction.commit(
                    access.attribution(transaction, action, reason, name),
                    notes.size() == 1 ? notes.getFirst().title() : Text.count(notes.size(), "note"),
                    batch.files());
        });
    }

    private static List<Step> batches(List<Step> steps) {
        List<Step> batches = new ArrayList<>();
        long bytes = 0;
        for (Step step : steps) {
            if (batches.isEmpty()
                    || batches.getLast().files().size() >= Transaction.BATCH_FILES
                    || bytes >= Transaction.BATCH_BYTES) {
                batches.add(new Step(new ArrayList<>(), new HashMap<>()));
                bytes = 0;
            }
            batches.getLast().notes().addAll(step.notes());
            batches.getLast().files().putAll(step.files());
            for (byte[] content : step.files().values()) {
                bytes += content == null ? 0 : content.length;
            }
        }
        return batches;
    }
}
