package dev.lorekeep.sync;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.store.Epoch;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.store.Foreign;
import dev.lorekeep.store.History;
import dev.lorekeep.store.Inspection;
import dev.lorekeep.store.Intake;
import dev.lorekeep.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** One sync: take in what the remote has, and push, again and again while other machines get there first. */
final class Round {
    private static final int MOST_TRIES = 12;
    private static final Duration PAUSE_AFTER_A_LOST_RACE = Duration.ofMillis(150);

    /** What the user has asked for, beyond a sync. */
    enum Leave {
        NONE,
        /** To replace the remote's history, to rid it of purged notes. */
        PURGE,
        /** Also to replace it with an encrypted one. */
        RECODE
    }

    private final Store store;
    private final Keyring keys;
    private final History history;
    private final Remote remote;
    private final Intake.Ids ids;
    private final boolean isReplica;
    private Standing standing;
    private Intake.Received received = Intake.Received.NOTHING;
    private int sent;
    private boolean purged;

    Round(Store store, Keyring keys, Remote remote, Intake.Ids ids, Standing standing, boolean isReplica) {
        this.isReplica = isReplica;
        this.store = store;
        this.keys = keys;
        this.history = store.history();
        this.remote = remote;
        this.ids = ids;
        this.standing = standing;
    }

    /** As far as the round has come, also after a failure. */
    Standing standing() {
        return standing;
    }

    Sync.Report report() {
        return new Sync.Report(standing.remote(), sent, received.notes(), received.conflicts(), purged);
    }

    void run(Leave leave) throws IOException {
        eraseWhatCameBack(Epoch.in(List.of(history.head()), history));
        String shared = standing.shared();
        // Mostly nobody else has pushed, and then one connection is enough.
        boolean isAhead = !shared.equals(History.START)
                && !shared.equals(history.head())
                && history.ancestry().contains(history.head(), shared);
        Remote.Head theirs = standing.head();
        Optional<String> refusal = isAhead ? push(theirs, false) : Optional.empty();
        if (isAhead && refusal.isEmpty()) {
            return;
        }
        for (int tries = 0, inVain = 0; tries < MOST_TRIES; tries++) {
            Remote.Head before = theirs;
            // What is known to hold a purged note is not fetched again only to be refused.
            String refused =
                    leave == Leave.RECODE || (leave == Leave.PURGE && !standing.isOutdated()) ? "" : standing.unclean();
            theirs = remote.fetch(standing.branch(), refused);
            if (!refused.isEmpty() && theirs.commit().equals(refused)) {
                throw standing.isOutdated() ? remoteIsOutdated() : remoteHasPurged();
            }
            inVain = refusal.isPresent() && theirs.equals(before) ? inVain + 1 : 0;
            if (inVain > 1) {
                throw ErrorCode.FORBIDDEN.because("the remote refused the push (" + refusal.orElseThrow()
                        + "); the notes are safe here until it takes them");
            }
            boolean rewrites = takeIn(theirs, leave);
            refusal = history.head().equals(theirs.commit()) ? Optional.empty() : push(theirs, rewrites);
            if (refusal.isEmpty()) {
                return;
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(PAUSE_AFTER_A_LOST_RACE.toNanos()));
        }
        throw ErrorCode.UNAVAILABLE.because("other machines kept pushing first");
    }

    static LorekeepException remoteHasPurged() {
        return ErrorCode.STALE.because(
                "the remote still has a note that was purged here; run lorekeep purge --remote --yes to replace its history");
    }

    static LorekeepException remoteIsOutdated() {
        return ErrorCode.STALE.because(
                "this store is encrypted, and the remote's history is in clear or under an earlier key; "
                        + "run lorekeep sync replace to merge and replace it, or lorekeep sync setup with a new, empty remote");
    }

    /** Returns whether the remote's history has to be replaced. */
    private boolean takeIn(Remote.Head theirs, Leave leave) throws IOException {
        Optional<Foreign> foreign = Foreign.of(store, theirs.commit());
        String commit = foreign.isPresent() ? recode(foreign.get(), theirs.commit(), leave) : theirs.commit();
        if (!commit.equals(History.START)) {
            Inspection inspection = new Inspection(store);
            inspection.check(commit);
            if (isReplica) {
                inspection.refusePersonal(commit);
            } else {
                inspection.refuseTeams(commit, standing.synced() == null);
            }
        }
        Epoch epoch = Epoch.in(List.of(history.head(), commit), history);
        if (epoch.postdates(List.of(history.head()), history)) {
            erase(epoch);
            standing = standing.afterPurge(standing.unclean());
        }
        boolean isSuspect = !epoch.isEmpty()
                && (epoch.postdates(List.of(commit), history)
                        || epoch.postdates(history.ancestry().only(commit, List.of(history.head())), history));
        String clean = isSuspect ? new Erasure(store).without(epoch, commit) : commit;
        boolean rewrites = !clean.equals(theirs.commit());
        if (rewrites) {
            standing = standing.afterPurge(theirs.commit());
            if (leave == Leave.NONE) {
                throw remoteHasPurged();
            }
        } else if (!history.ancestry().contains(theirs.commit(), standing.shared())) {
            throw ErrorCode.STALE.because(
                    "the remote's history was rewritten or emptied, so nothing was merged or pushed; "
                            + (isReplica
                                    ? "stop this replica, then delete " + store.folder()
                                            + " to follow the remote, or only "
                                            + store.state().resolve(Replica.STANDING)
                                            + " to send it the notes that are here"
                                    : "if that was meant, run lorekeep sync setup again to join it, which sends it all the notes and history that are here"));
        }
        received = received.plus(new Intake(store, clean, ids).merge());
        standing = rewrites ? standing : standing.sharing(theirs);
        return rewrites;
    }

    /** Nothing is merged with a history that is kept otherwise, nor pushed onto it, unless the user asked to replace it. */
    private String recode(Foreign foreign, String commit, Leave leave) throws IOException {
        if (isReplica) {
            throw ErrorCode.FORBIDDEN.because(
                    "the remote is encrypted, which a team server does not support; give it a plain repository");
        }
        KeyLabel newer = foreign.newerKey();
        if (newer != null) {
            String what = "the remote is encrypted with the key " + newer.id()
                    + ", and this store is not, so nothing was merged or pushed; ";
            throw foreign.opensWith(keys)
                    ? ErrorCode.FORBIDDEN.because(
                            what + "run lorekeep sync setup " + standing.remote() + " to convert this store",
                            new OtherKey(newer))
                    : ErrorCode.FORBIDDEN.because(what + "run lorekeep key import with that key"
                            + (newer.salt().isEmpty() ? "" : " or set " + Keyring.PASSPHRASE) + ", then lorekeep sync");
        }
        // What was fetched must not stay on this disk.
        new Erasure(store).requireSweep();
        if (!standing.shared().equals(History.START)) {
            throw ErrorCode.STALE.because(
                    "the remote's encrypted history has been replaced by one in clear or under an earlier key; unless you did that, do not trust it, and set up another remote");
        }
        standing = standing.outdated(commit);
        if (leave != Leave.RECODE) {
            throw remoteIsOutdated();
        }
        new Inspection(store).checkShape(commit);
        return foreign.recoded(keys);
    }

    /** A person's own git pull can merge the old history in again, and that must never be pushed. */
    private void eraseWhatCameBack(Epoch epoch) throws IOException {
        if (!epoch.isEmpty()
                && epoch.postdates(history.ancestry().only(history.head(), List.of(standing.shared())), history)) {
            erase(epoch);
        }
    }

    private void erase(Epoch epoch) throws IOException {
        if (new Erasure(store).erase(epoch, null)) {
            purged = true;
            standing = standing.afterPurge(standing.unclean());
        }
    }

    private Optional<String> push(Remote.Head expected, boolean rewrites) throws IOException {
        String head = history.head();
        Optional<String> refusal = remote.push(head, expected, rewrites);
        if (refusal.isEmpty()) {
            sent += history.ancestry().changesOnlyIn(head, expected.commit());
            standing = standing.sharing(new Remote.Head(expected.branch(), head));
            if (rewrites) {
                remote.dropUnreachable();
            }
        }
        return refusal;
    }
}
