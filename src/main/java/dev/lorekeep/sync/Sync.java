package dev.lorekeep.sync;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import dev.lorekeep.note.Times;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.store.Inspection;
import dev.lorekeep.store.Intake;
import dev.lorekeep.store.Store;
import dev.lorekeep.store.TeamMark;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Sync with the user's remote. Processes take turns, and none of this holds up a write. */
public final class Sync implements AutoCloseable {
    static final Duration QUICK = Duration.ofMillis(800);

    private static final Logger LOG = Logger.getLogger(Sync.class);
    private static final Duration TURN_PATIENCE = Duration.ofMinutes(2);
    private static final Duration LASTING = Duration.ofDays(1);

    /**
     * What one sync did.
     *
     * @param sent changes
     * @param received note files that changed here
     * @param conflicts notes that were kept beside another
     * @param purged whether another machine's purge erased something here
     */
    public record Report(String remote, int sent, int received, int conflicts, boolean purged) {}

    /**
     * How things stand, without asking the remote.
     *
     * @param unsent changes that the remote lacks
     * @param error why the last sync failed, if it did
     */
    public record Status(
            boolean enabled,
            @Nullable String remote,
            @Nullable String branch,
            int unsent,
            @Nullable String lastSync,
            @Nullable String failingSince,
            @Nullable String error) {}

    private final Store store;
    private final Settings settings;
    private final Clock clock;
    private final Intake.Ids ids;
    private final Chore.Work eraseDerived;
    private volatile @Nullable Remote connected;
    private volatile boolean closed;
    private volatile boolean wasAsked;

    /** After a purge, {@code eraseDerived} rids the index of whatever the store no longer has. */
    public Sync(Store store, Settings settings, Clock clock, Intake.Ids ids, Chore.Work eraseDerived) {
        this.eraseDerived = eraseDerived;
        this.store = store;
        this.settings = settings;
        this.clock = clock;
        this.ids = ids;
    }

    /** Chooses the remote and joins it, whatever its history. The choice stands even if the remote is out of reach. */
    public Report setUp(String typed) throws IOException {
        refuseTeams();
        Address address = Address.parse(typed.strip(), settings);
        Optional<String> fixed = settings.get(Settings.Key.GIT_REMOTE);
        if (fixed.isPresent() && !shown(fixed.get()).equals(address.toString())) {
            throw ErrorCode.INVALID.because(
                    "LOREKEEP_GIT_REMOTE or git.remote names another remote; remove that first");
        }
        boolean isFolder = address.kind() == Address.Kind.FOLDER;
        if (isFolder && Path.of(address.toString()).startsWith(settings.notes())) {
            throw ErrorCode.INVALID.because("that is the store itself; make a remote elsewhere with git init --bare");
        }
        try (var _ = awaitTurn()) {
            Choice before = Choice.saved(settings);
            Standing stood = Standing.read(
                    standingFile(), PropertyFile.read(standingFile()).getProperty("remote", ""));
            // A URL stays as typed, for the user's insteadOf rules.
            boolean isPath = isFolder && !typed.strip().startsWith("file:///");
            Choice choice = new Choice(isPath ? address.toString() : typed.strip(), false);
            choice.save(settings);
            try {
                return run(choice, Standing.fresh(address.toString()), Round.Leave.NONE);
            } catch (LorekeepException e) {
                if (e.reason().startsWith(Inspection.TEAM_REPOSITORY)) {
                    before.save(settings);
                    stood.write(standingFile());
                    throw e;
                }
                throw e.code().because("the remote is saved, but the first sync failed: " + e.reason(), e);
            }
        }
    }

    public Report now() throws IOException {
        try (var _ = awaitTurn()) {
            Choice choice = required();
            return run(choice, standing(choice), Round.Leave.NONE);
        }
    }

    public Purges purges() {
        return new Purges(this, store, settings);
    }

    /** Merges a remote's history that is in clear or under an earlier key, and puts the encrypted one in its place. */
    public Report replaceRemote() throws IOException {
        if (store.label() == null) {
            throw ErrorCode.INVALID.because(
                    "only an encrypted store replaces its remote's history; see lorekeep init --encrypt");
        }
        try (var _ = awaitTurn()) {
            Choice choice = required();
            return run(choice, standing(choice), Round.Leave.RECODE);
        }
    }

    /**
     * Tells a converted copy of this store how things stand. Returns the remote, if that has the history as it is kept now.
     *
     * @param state the copy's folder for this machine's state
     */
    public Optional<String> handOver(Path state, boolean isEncrypted) throws IOException {
        Choice choice = Choice.of(settings);
        Standing standing = choice.remote().isEmpty() ? Standing.fresh("") : standing(choice);
        String there = standing.unclean().isEmpty() ? standing.shared() : standing.unclean();
        if (!isEncrypted && choice.isOn()) {
            disable();
            return Optional.of(standing.remote());
        }
        if (!isEncrypted || there.isEmpty()) {
            return Optional.empty();
        }
        standing.outdated(there)
                .failed(Round.remoteIsOutdated(), clock.instant())
                .write(state.resolve(standingFile().getFileName()));
        return Optional.of(standing.remote());
    }

    /** The remote, and all that it holds, stay as they are. */
    public void disable() throws IOException {
        new Choice(Choice.saved(settings).remote(), true).save(settings);
    }

    public Status status() throws IOException {
        Choice choice = Choice.of(settings);
        if (choice.remote().isEmpty()) {
            return new Status(false, null, null, 0, null, null, null);
        }
        Standing standing = standing(choice);
        Standing.Failure failure = choice.isOn() ? standing.failure() : null;
        return new Status(
                choice.isOn(),
                standing.remote(),
                standing.branch().isEmpty() ? null : Repository.shortenRefName(standing.branch()),
                store.history().ancestry().changesOnlyIn(store.history().head(), standing.shared()),
                standing.synced() == null ? null : Times.format(standing.synced()),
                failure == null ? null : Times.format(failure.since()),
                failure == null ? null : failure.reason());
    }

    /** Being offline is normal for a day. Whatever needs the user is told at once. */
    public Optional<String> notice() {
        try {
            Standing.Failure failure = current().map(Standing::failure).orElse(null);
            if (failure == null
                    || (failure.code() == ErrorCode.UNAVAILABLE
                            && failure.since().plus(LASTING).isAfter(clock.instant()))) {
                return Optional.empty();
            }
            return Optional.of("Sync has been failing since " + LocalDate.ofInstant(failure.since(), clock.getZone())
                    + ": " + failure.reason());
        } catch (LorekeepException e) {
            return Optional.of("Sync is not working: " + e.reason());
        } catch (IOException e) {
            return Optional.of("Sync is not working: its state cannot be read");
        }
    }

    /** Ends the programs of a sync that is under way. */
    @Override
    public void close() {
        closed = true;
        Remote remote = connected;
        if (remote != null) {
            remote.close();
        }
    }

    /** Empty while sync is off. */
    Optional<Standing> current() throws IOException {
        Choice choice = Choice.of(settings);
        return choice.isOn() && !isTeams() ? Optional.of(standing(choice)) : Optional.empty();
    }

    boolean hasUnsent(Standing standing) throws IOException {
        return !standing.shared().equals(store.history().head());
    }

    /** Returns false while another process is syncing. A failure is left in the standing. */
    boolean tryNow() throws IOException {
        try (ProcessLock turn = ProcessLock.tryAcquire(lockFile())) {
            if (turn != null) {
                runUnattended();
            }
            return turn != null;
        }
    }

    void runUnattended() throws IOException {
        Choice choice = Choice.of(settings);
        try {
            if (choice.isOn()) {
                run(choice, standing(choice), Round.Leave.NONE);
            }
        } catch (LorekeepException e) {
            LOG.debugf("Sync failed: %s", Inspection.withoutNames(e.reason()));
        }
    }

    /** Whether this process was told to sync, and so has done what it could. */
    boolean wasAsked() {
        return wasAsked;
    }

    ProcessLock awaitTurn() throws IOException {
        wasAsked = true;
        return ProcessLock.acquire(lockFile(), TURN_PATIENCE);
    }

    Clock clock() {
        return clock;
    }

    Path stateFile(String name) {
        return store.state().resolve(name);
    }

    void sweepIfDue() throws IOException {
        Erasure erasure = new Erasure(store);
        if (erasure.isSweepDue() && !closed) {
            erasure.sweep(eraseDerived);
        }
    }

    private boolean isTeams() throws IOException {
        return TeamMark.key(store.history()).isPresent();
    }

    private void refuseTeams() throws IOException {
        if (isTeams()) {
            throw ErrorCode.FORBIDDEN.because(
                    "this is a team server's store, which only lorekeep serve --team shares with a remote");
        }
    }

    Choice required() throws IOException {
        refuseTeams();
        Choice choice = Choice.of(settings);
        if (!choice.isOn()) {
            throw ErrorCode.INVALID.because(
                    choice.remote().isEmpty()
                            ? "no remote is set; run lorekeep sync setup URL with a private Git repository"
                            : "sync is disabled; run lorekeep sync setup " + shown(choice.remote())
                                    + " to start it again");
        }
        return choice;
    }

    Report run(Choice choice, Standing before, Round.Leave leave) throws IOException {
        long start = System.nanoTime();
        Round round = null;
        try (Remote remote = new Remote(store, settings, choice.remote())) {
            connected = remote;
            round = new Round(store, new Keyring(settings), remote, ids, before, false);
            round.run(leave);
            round.standing()
                    .succeeded(clock.instant(), System.nanoTime() - start < QUICK.toNanos())
                    .write(standingFile());
            return round.report();
        } catch (LorekeepException | IOException e) {
            LorekeepException failure = e instanceof LorekeepException known
                    ? known
                    : ErrorCode.UNAVAILABLE.because(
                            "the store cannot be written (" + Text.oneLine(String.valueOf(e.getMessage()))
                                    + "); check that it is writable and that the disk has space",
                            e);
            if (!closed) {
                (round == null ? before : round.standing())
                        .failed(failure, clock.instant())
                        .write(standingFile());
            }
            throw failure;
        } finally {
            connected = null;
            sweepIfDue();
        }
    }

    Standing standing(Choice choice) throws IOException {
        return Standing.read(standingFile(), shown(choice.remote()));
    }

    private String shown(String remote) {
        return Address.parse(remote, settings).toString();
    }

    Path standingFile() {
        return stateFile("sync");
    }

    Path lockFile() {
        return stateFile("sync.lock");
    }
}
