package dev.lorekeep.sync;

import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.store.Epoch;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.store.Store;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.util.Optional;

/** Erases notes for good, here and on the remote. It takes turns with syncs, since a fetch could bring them back. */
public final class Purges {
    private final Sync sync;
    private final Store store;
    private final Settings settings;

    Purges(Sync sync, Store store, Settings settings) {
        this.sync = sync;
        this.store = store;
        this.settings = settings;
    }

    /** The remote's address, if it is known to have what this purge erases. */
    public Optional<String> remoteHolding(Epoch epoch) throws IOException {
        Choice choice = Choice.of(settings);
        Standing standing = choice.remote().isEmpty() ? Standing.fresh("") : sync.standing(choice);
        boolean holds = !standing.unclean().isEmpty()
                || (store.history().ancestry().has(standing.shared())
                        && new Erasure(store).extentOf(epoch, standing.shared()).revisions() > 0);
        return holds ? Optional.of(standing.remote()) : Optional.empty();
    }

    /** Erases notes here, which must not happen during a fetch, and then on request from the remote. */
    public void purge(Epoch epoch, String by, boolean fromRemote) throws IOException {
        try (var _ = sync.awaitTurn()) {
            Choice choice = fromRemote ? sync.required() : Choice.of(settings);
            boolean remoteHasIt = remoteHolding(epoch).isPresent();
            try {
                new Erasure(store).erase(epoch, by);
                if (remoteHasIt) {
                    Standing standing = sync.standing(choice);
                    standing.afterPurge(standing.unclean().isEmpty() ? standing.shared() : standing.unclean())
                            .failed(Round.remoteHasPurged(), sync.clock().instant())
                            .write(sync.standingFile());
                }
                if (fromRemote) {
                    purgeRemoteOrExplain(choice);
                }
            } finally {
                sync.sweepIfDue();
            }
        }
    }

    /** A forced push, which succeeds only while the remote has just what was fetched and merged. */
    public Sync.Report purgeRemote() throws IOException {
        try (var _ = sync.awaitTurn()) {
            Choice choice = sync.required();
            return sync.run(choice, sync.standing(choice), Round.Leave.PURGE);
        }
    }

    /** Finishes a purge that a crash cut short, unless another process is at it. */
    public void resume() throws IOException {
        if (new Erasure(store).isSweepDue()) {
            try (ProcessLock turn = ProcessLock.tryAcquire(sync.lockFile())) {
                if (turn != null) {
                    sync.sweepIfDue();
                }
            }
        }
    }

    private void purgeRemoteOrExplain(Choice choice) throws IOException {
        try {
            sync.run(choice, sync.standing(choice), Round.Leave.PURGE);
        } catch (LorekeepException e) {
            throw e.code()
                    .because("the note is erased here, but not on the remote: " + e.reason()
                            + ". Then run lorekeep purge --remote --yes");
        }
    }
}
