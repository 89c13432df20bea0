package dev.lorekeep.sync;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.store.Epoch;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.store.History;
import dev.lorekeep.store.Intake;
import dev.lorekeep.store.Store;
import dev.lorekeep.store.TeamMark;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One of a team's servers, whose store is a clone. A commit counts only once the remote has taken it, so the push is
 * the compare-and-swap between replicas: a writer that loses it fetches, and runs again from its checks.
 */
public final class Replica implements AutoCloseable {
    static final String STANDING = "replica";

    private static final Logger LOG = Logger.getLogger(Replica.class);
    private static final Duration POLLING = Duration.ofSeconds(4);
    private static final Duration POLLING_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration READ_PATIENCE = Duration.ofSeconds(8);
    private static final Duration WRITE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration PAUSE_AFTER_A_LOST_RACE = Duration.ofMillis(40);

    private static final class LostRace extends IOException {
        private static final long serialVersionUID = 1;

        LostRace(String why) {
            super(why);
        }
    }

    private final Store store;
    private final History history;
    private final Settings settings;
    private final Sync sync;
    private final Intake.Ids ids;
    private final Beacon beacon;
    private final String address;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final Chore polling = new Chore("replica", POLLING, POLLING, this::poll);
    private volatile Standing standing;
    private volatile long askedAt = System.nanoTime();
    private volatile @Nullable LorekeepException failure;

    public Replica(Store store, Settings settings, Sync sync, Intake.Ids ids, Beacon beacon) throws IOException {
        this.store = store;
        this.history = store.history();
        this.settings = settings;
        this.sync = sync;
        this.ids = ids;
        this.beacon = beacon;
        address = settings.get(Settings.Key.GIT_REMOTE).orElseThrow();
        standing =
                Standing.read(standingFile(), Address.parse(address, settings).toString());
    }

    /** Brings this clone and the remote together, whichever has the notes. From then on every commit is pushed first. */
    public void join() throws IOException {
        if (!history.head().equals(History.START)) {
            TeamMark.ensure(store);
        }
        inBothTurns(this::level);
        store.publishThrough(this::publish);
        write(() -> {
            TeamMark.ensure(store);
            return true;
        });
        polling.request();
    }

    /** Returns once this replica has every write that was answered before the call, as far as it can know. */
    public void catchUp() throws IOException {
        long called = System.nanoTime();
        Optional<String> newest = beacon.newest();
        if (newest.isPresent() && has(newest.get())) {
            return;
        }
        if (failure == null && takesTurnSoon()) {
            try {
                // Whoever had the turn meanwhile may have fetched for us too.
                if (failure == null && askedAt - called < 0 && !(newest.isPresent() && has(newest.get()))) {
                    level();
                }
            } catch (LorekeepException e) {
                LOG.debugf("Reading without the remote: %s", e.reason());
            } finally {
                turn.unlock();
            }
        }
        // After a fetch that went well, a commit that is still missing is one that the remote has no more.
        if (newest.isPresent() && !has(newest.get()) && (failure != null || askedAt - called < 0)) {
            throw ErrorCode.UNAVAILABLE.because(
                    "this server is behind the others, and the Git remote does not answer; try again");
        }
    }

    /** The work may run several times, and must check its request anew each time. */
    public <T> T write(Tasks.Task<T> work) throws IOException {
        // Each write in the queue would wait out the same silence. The polling finds out when it is over.
        LorekeepException last = failure;
        if (last != null) {
            throw remoteIsDown(last);
        }
        return inBothTurns(() -> {
            long deadline = System.nanoTime() + WRITE_PATIENCE.toNanos();
            for (boolean isLevel = beacon.newest().equals(Optional.of(history.head())); ; isLevel = false) {

                if (!isLevel) {
                    levelOrRefuse();
                }
                try {
                    return work.call();
                } catch (LostRace e) {
                    if (System.nanoTime() - deadline > 0 || (!isLevel && isRefusal())) {
                        LOG.errorf("The remote refused a push: %s", e.getMessage());
                        throw ErrorCode.UNAVAILABLE.because(
                                "the Git remote did not take the write, so nothing was changed; try again");
                    }
                    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(PAUSE_AFTER_A_LOST_RACE.toNanos()));
                }
            }
        });
    }

    /** Erases notes here and on the remote. Call it inside {@link #write}. */
    public void purge(Epoch epoch, String by) throws IOException {
        levelOrRefuse();
        try (var _ = sync.awaitTurn()) {
            new Erasure(store).erase(epoch, by);
            standing = standing.afterPurge(standing.shared());
        }
        try {
            level();
        } catch (LorekeepException e) {
            throw ErrorCode.UNAVAILABLE.because(
                    "the purge is done on this replica, which keeps trying to push it: " + e.reason(), e);
        }
    }

    /** Whether it cannot follow the remote, and the others have moved on or it will never mend by itself. */
    public boolean isStranded() throws IOException {
        LorekeepException last = failure;
        Optional<String> newest = last == null ? Optional.empty() : beacon.newest();
        return last != null && (last.code() == ErrorCode.STALE || (newest.isPresent() && !has(newest.get())));
    }

    /** Whether the last word with the remote went well. */
    public boolean reachesRemote() {
        return failure == null;
    }

    @Override
    public void close() {
        polling.close();
    }

    private <T> T inBothTurns(Tasks.Task<T> work) throws IOException {
        return beacon.inTurn(() -> {
            turn.lock();
            try {
                return work.call();
            } finally {
                turn.unlock();
                // A replica that could not ask the remote must not point the others to an older commit.
                if (failure == null && !standing.shared().equals(History.START)) {
                    beacon.announce(standing.shared());
                }
            }
        });
    }

    private void poll() throws IOException {
        try {
            boolean mendsBeacon = !beacon.newest().equals(Optional.of(history.head()));
            if (mendsBeacon) {
                inBothTurns(this::level);
            } else {
                turn.lock();
                try {
                    level();
                } finally {
                    turn.unlock();
                }
            }
            standing.write(standingFile());
        } catch (LorekeepException e) {
            LOG.debugf("The remote cannot be reached: %s", e.reason());
        } finally {
            polling.requestIn(failure == null ? POLLING : POLLING_AFTER_FAILURE);
        }
    }

    private void levelOrRefuse() throws IOException {
        try {
            level();
        } catch (LorekeepException e) {
            throw remoteIsDown(e);
        }
    }

    private static LorekeepException remoteIsDown(LorekeepException cause) {
        return ErrorCode.UNAVAILABLE.because(
                "the Git remote cannot be used just now, so nothing was changed; try again", cause);
    }

    private boolean takesTurnSoon() {
        try {
            return turn.tryLock(READ_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean level() throws IOException {
        long start = System.nanoTime();
        try (var _ = sync.awaitTurn();
                Remote remote = new Remote(store, settings, address)) {
            Round round = new Round(store, new Keyring(settings), remote, ids, standing, true);
            try {
                round.run(Round.Leave.PURGE);
                failure = null;
            } catch (LorekeepException e) {
                if (failure == null) {
                    LOG.errorf("The Git remote cannot be used: %s", e.reason());
                }
                failure = e;
                throw e;
            } finally {
                standing = round.standing();
                askedAt = start;
                sync.sweepIfDue();
            }
        }
        return true;
    }

    /** Runs under the store's write lock, before the branch moves. After a failure the commit is dropped. */
    private void publish(String commit) throws IOException {
        Remote.Head expected = standing.head();
        try (Remote remote = new Remote(store, settings, address)) {
            Optional<String> refusal = remote.push(commit, expected, false);
            if (refusal.isPresent()) {
                throw new LostRace(refusal.get());
            }
        } catch (LorekeepException e) {
            refuseUnlessTaken(commit, expected, e);
        }
        standing = standing.sharing(new Remote.Head(expected.branch(), commit));
    }

    /** The connection may have broken after the remote took the commit. */
    private void refuseUnlessTaken(String commit, Remote.Head expected, LorekeepException cause) throws IOException {
        LOG.errorf("A push failed: %s", cause.reason());
        try (Remote remote = new Remote(store, settings, address)) {
            if (history.ancestry().contains(remote.fetch(expected.branch(), "").commit(), commit)) {
                return;
            }
        } catch (LorekeepException e) {
            failure = e;
            polling.requestIn(POLLING_AFTER_FAILURE);
        }
        throw ErrorCode.UNAVAILABLE.because(
                "the Git remote did not confirm the write, but may yet take it; read the note before you repeat an edit",
                cause);
    }

    /** Whether the remote has not moved, so that it was no race. */
    private boolean isRefusal() throws IOException {
        Remote.Head before = standing.head();
        LockSupport.parkNanos(5 * PAUSE_AFTER_A_LOST_RACE.toNanos());
        levelOrRefuse();
        return before.equals(standing.head());
    }

    private boolean has(String commit) throws IOException {
        return history.ancestry().contains(history.head(), commit);
    }

    private Path standingFile() {
        return sync.stateFile(STANDING);
    }
}
