package dev.lorekeep.store;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.ProcessLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryState;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The notes repository. Any number of threads and processes may have it open: reads take no lock, and a file lock
 * orders the writes. Closing it leaves {@code git status} clean.
 */
public final class Store implements AutoCloseable {
    @FunctionalInterface
    public interface Write<T> {
        T apply(Transaction transaction) throws IOException;
    }

    /** Makes a commit known elsewhere before it counts here. If that fails, the commit is dropped. */
    @FunctionalInterface
    public interface Publisher {
        void publish(String commit) throws IOException;
    }

    private static final Logger LOG = Logger.getLogger(Store.class);
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);
    private static final Duration INDEX_RETRY = Duration.ofSeconds(2);

    // Marks a repository that has been seen encrypted, so that losing its label cannot make it a plain one.
    private static final String ENCRYPTED = "encrypted";

    private final Path folder;
    private final Clock clock;
    private final Repository repository;
    private final Path state;
    private final Path writeLock;
    private final Coding coding;
    private final History history;
    private final History stored;
    private final WorkTree files;
    private final Committer committer;
    private final GitIndex gitIndex;
    private final Packer packer;
    private final Chore indexRefresh;
    private final Chore packing;
    private final List<Runnable> followers = new CopyOnWriteArrayList<>();

    private Store(Path folder, Repository repository, Coding coding, Clock clock) throws IOException {
        this.coding = coding;
        this.folder = folder;
        this.repository = repository;
        this.clock = clock;
        state = stateOf(repository);
        if (Files.isWritable(repository.getDirectory().toPath())) {
            Files.createDirectories(state.resolve("scratch"));
            JGitSetup.excludeToolFiles(repository.getCommonDirectory().toPath());
            if (label() != null && Files.notExists(state.resolve(ENCRYPTED))) {
                JGitSetup.refuseCommitsByHand(repository.getCommonDirectory().toPath());
                Files.createDirectories(state.resolve(ENCRYPTED));
            }
        }
        writeLock = state.resolve("write.lock");
        history = new History(repository, coding);
        stored = label() == null ? history : new History(repository, Coding.PLAIN);
        files = new WorkTree(folder, state.resolve("scratch"));
        committer = new Committer(repository, coding, history, stored, files, () -> followers.forEach(Runnable::run));
        gitIndex = new GitIndex(repository, stored, files, state.resolve("index.lock"));
        packer = new Packer(repository, stored, state);
        // Git's index is rewritten whole, so amid unbroken writes a large one waits longer: a tenth of a core at most.
        Duration longestLag =
                Duration.ofMillis(Math.max(800, repository.getIndexFile().length() / 3_000));
        // It also waits for a longer pause, or it would be rewritten between one call of an agent and the next.
        indexRefresh = new Chore("git index", longestLag.dividedBy(8), longestLag, this::refreshIndex);
        packing = new Chore("packing", Duration.ofSeconds(1), Duration.ofSeconds(5), packer::packIfDue);
    }

    /** Opens the repository in this folder, making it first if need be. */
    public static Store open(Path notes, Keyring keys, Clock clock) throws IOException {
        Files.createDirectories(notes);
        Path folder = notes.toRealPath();
        Path git = folder.resolve(".git");
        if (!hasRepository(folder)) {
            try (var _ = ProcessLock.acquire(git.resolve("lorekeep/write.lock"), LOCK_PATIENCE)) {
                JGitSetup.create(git, Constants.R_HEADS + "main");
            }
        }
        if (Files.exists(git.resolve("shallow"))) {
            throw ErrorCode.INVALID.because(
                    folder + " is a shallow clone, and notes need their history; run git fetch --unshallow there");
        }
        Repository repository = JGitSetup.open(folder);
        try {
            Store store = new Store(folder, repository, coding(labelOf(repository), keys), clock);
            new Tampering(store)
                    .requireGenuine(
                            store.history.head(),
                            "in " + folder,
                            "take it back with git reset HEAD~, and lorekeep import what it added");
            return store;
        } catch (IOException | RuntimeException e) {
            repository.close();
            throw e;
        }
    }

    /** Null for a plain store, or none. It needs no key, and changes nothing. */
    public static @Nullable KeyLabel labelOf(Path notes) throws IOException {
        if (!hasRepository(notes)) {
            return null;
        }
        try (Repository repository = JGitSetup.open(notes.toRealPath())) {
            return labelOf(repository);
        }
    }

    private static @Nullable KeyLabel labelOf(Repository repository) throws IOException {
        History stored = new History(repository, Coding.PLAIN);
        KeyLabel label = EncryptedCoding.labelOf(stored, stored.head());
        if (label == null && Files.exists(stateOf(repository).resolve(ENCRYPTED))) {
            throw ErrorCode.INVALID.because(
                    repository.getWorkTree()
                            + " is an encrypted store, but what is checked out there is not encrypted; go back to its last encrypted commit with git");
        }
        return label;
    }

    /** Fails where an encrypted store has lost its own, since a new one would be plain. */
    private static boolean hasRepository(Path notes) {
        boolean has = Files.isRegularFile(notes.resolve(".git")) || Files.exists(notes.resolve(".git/HEAD"));
        if (!has && Files.exists(notes.resolve(EncryptedCoding.LABEL_PATH))) {
            throw ErrorCode.INVALID.because(
                    notes
                            + " is an encrypted store that has lost its .git folder; restore that, or move the folder away and run lorekeep key import and lorekeep sync setup");
        }
        return has;
    }

    /** Null unless it is encrypted. */
    public @Nullable KeyLabel label() {
        return coding instanceof EncryptedCoding encrypted ? encrypted.label() : null;
    }

    /** A store with no commit yet to say how it is kept. */
    static Store create(Path folder, String branch, Clock clock, Coding coding) throws IOException {
        JGitSetup.create(folder.resolve(".git"), branch);
        return new Store(folder.toRealPath(), JGitSetup.open(folder.toRealPath()), coding, clock);
    }

    static Coding coding(@Nullable KeyLabel label, Keyring keys) throws IOException {
        return label == null ? Coding.PLAIN : new EncryptedCoding(keys.require(label), label);
    }

    Coding coding() {
        return coding;
    }

    private static Path stateOf(Repository repository) {
        return repository.getDirectory().toPath().resolve("lorekeep");
    }

    public <T> T write(Write<T> write) throws IOException {
        try (ProcessLock lock = ProcessLock.acquire(writeLock, LOCK_PATIENCE)) {
            // A newer Lorekeep may have changed the format since this one started.
            format().isRecorded();
            committer.recover(lock);
            return write.apply(new Transaction(this, lock));
        }
    }

    /** Tells of each commit of this process as soon as it can be read. It runs under the lock, so it must not wait. */
    public void onCommit(Runnable listener) {
        followers.add(listener);
    }

    public void publishThrough(Publisher publisher) {
        committer.publishThrough(publisher);
    }

    public Path folder() {
        return folder;
    }

    /** Where the file of this path is on the disk, which in an encrypted store is under other names. */
    public Path fileOf(String path) {
        return folder.resolve(coding.storedPath(path));
    }

    /** The same for a folder. */
    public Path folderOf(String path) {
        return fileOf(path + "/file").resolveSibling("");
    }

    /** Where this machine keeps what it must not commit. */
    public Path state() {
        return state;
    }

    /** For transfers, which add objects and move no ref. */
    public Repository repository() {
        return repository;
    }

    /** Removes what a fetch that was killed left behind. No other may be under way. */
    public void clearUnfinishedFetch() throws IOException {
        for (Path file : Disk.list(repository.getCommonDirectory().toPath().resolve(Constants.OBJECTS))) {
            if (file.getFileName().toString().startsWith("incoming_")) {
                Files.deleteIfExists(file);
            }
        }
    }

    public History history() {
        return history;
    }

    public StoreFormat format() {
        return new StoreFormat(history);
    }

    /** Whether a person has a merge, rebase or the like open in the repository. */
    public boolean isMidMerge() {
        return repository.getRepositoryState() != RepositoryState.SAFE;
    }

    /** Packs now if that is due, for a process that will not live long enough to do it in the background. */
    public void pack() throws IOException {
        packer.packIfDue();
    }

    @Override
    public void close() {
        packer.stop();
        packing.close();
        indexRefresh.close();
        try (repository) {
            if (Files.isWritable(state)) {
                gitIndex.refresh();
            }
        } catch (IOException | RuntimeException e) {
            // The notes are committed, so what was asked for has not failed.
            LOG.warnf("Git's index in %s is out of date; run git reset there before you commit: %s", folder, e);
        }
    }

    void committed() {
        indexRefresh.request();
        packing.request();
    }

    void scanned(Scan scan) {
        gitIndex.recordTimesOf(scan.readInVain());
        indexRefresh.request();
    }

    private void refreshIndex() throws IOException {
        if (Files.isWritable(state) && !gitIndex.refresh()) {
            indexRefresh.requestIn(INDEX_RETRY);
        }
    }

    /** Now, or a parent's time if that is a little later. One clock that is far ahead must not drag all others along. */
    Instant timeAfter(List<String> parents) throws IOException {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Instant time = now;
        for (String parent : parents) {
            Instant earlier = history.timeOf(parent);
            time = earlier.isAfter(time) && earlier.isBefore(now.plus(Attribution.MOST_SKEW)) ? earlier : time;
        }
        return time;
    }

    Trees trees() {
        return history.trees();
    }

    /** The history as Git sees it, which is also how the files are kept. */
    History stored() {
        return stored;
    }

    /** What takes the files from one commit to another. */
    List<Replacement> replacements(String from, String to) throws IOException {
        return Replacement.between(stored.tip(from).tree(), stored.tip(to).tree(), stored);
    }

    WorkTree files() {
        return files;
    }

    Committer committer() {
        return committer;
    }

    Packer packer() {
        return packer;
    }

    GitIndex gitIndex() {
        return gitIndex;
    }
}
