package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** The checked-out branch. Moving it is the moment at which a write has happened. */
final class Branch {
    // Git holds a branch's lock for milliseconds.
    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(8);
    private static final Duration PATIENCE = ABANDONED_AFTER.plusSeconds(2);
    private static final Duration PAUSE = Duration.ofMillis(25);
    private static final Set<RefUpdate.Result> DONE = Set.of(
            RefUpdate.Result.NEW, RefUpdate.Result.FORCED, RefUpdate.Result.FAST_FORWARD, RefUpdate.Result.NO_CHANGE);

    private final Repository repository;

    Branch(Repository repository) {
        this.repository = repository;
    }

    /** A commit on no branch would be dropped by the person's next checkout or aborted rebase. */
    String name() throws IOException {
        Ref head = repository.exactRef(Constants.HEAD);
        if (head == null || !head.isSymbolic()) {
            throw ErrorCode.UNAVAILABLE.because("the repository in " + repository.getWorkTree()
                    + " is on no branch; finish or abort the rebase there, or switch back to a branch");
        }
        return head.getLeaf().getName();
    }

    /**
     * Waits for a lock that the {@code git} command holds. After a failure the branch is where it was.
     *
     * @param to null to delete it
     */
    void move(String name, @Nullable ObjectId from, @Nullable ObjectId to) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!tryMove(name, from == null ? ObjectId.zeroId() : from, to)) {
            Ref now = repository.exactRef(name);
            if (!Objects.equals(from, now == null ? null : now.getObjectId())) {
                throw ErrorCode.UNAVAILABLE.because("a git command changed the notes during this write; try again");
            }
            if (System.nanoTime() - deadline > 0) {
                throw ErrorCode.UNAVAILABLE.because(
                        "Git cannot update " + file(name) + "; check that the folder is writable, and try again");
            }
            GitLocks.removeIfOlder(lock(name), ABANDONED_AFTER);
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    void flush(String name) throws IOException {
        Disk.flushFolder(file(name).resolveSibling(""));
    }

    /** For after a writer of ours has died, when a lock can only be the one that it left. */
    void removeLock() throws IOException {
        GitLocks.removeIfOlder(
                lock(Objects.requireNonNullElse(repository.getFullBranch(), Constants.HEAD)), Duration.ZERO);
    }

    private boolean tryMove(String name, ObjectId from, @Nullable ObjectId to) throws IOException {
        RefUpdate update = repository.updateRef(name);
        update.setExpectedOldObjectId(from);
        update.setCheckConflicting(false);
        update.disableRefLog();
        if (to == null) {
            update.setForceUpdate(true);
            return DONE.contains(update.delete());
        }
        update.setNewObjectId(to);
        return DONE.contains(update.forceUpdate());
    }

    private Path file(String name) {
        return repository.getCommonDirectory().toPath().resolve(name);
    }

    private Path lock(String name) {
        return file(name + ".lock");
    }
}
