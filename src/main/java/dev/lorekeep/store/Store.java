package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Chore;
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

    private final Path folder;
    private final Clock clock;
    private final Repository repository;
    private final Path state;
    private final Path writeLock;
    private final Trees trees;
    private final History history;
    private final WorkTree files;
    private final Committer committer;
    private final GitIndex gitIndex;
    private final Packer packer;
    private final Chore indexRefresh;
    private final Chore packing;
    private final List<Runnable> followers = new CopyOnWriteArrayList<>();

    private Store(Path folder, Repository repository, Clock clock) throws IOException {
        this.folder = folder;
        this.repository = repository;
        this.clock = clock;
        state = repository.getDirectory().toPath().resolve("lorekeep");
        if (Files.isWritable(repository.getDirectory().toPath())) {
            Files.createDirectories(state.resolve("scratch"));
            JGitSetup.excludeToolFiles(repository.getCommonDirectory().toPath());
        }
        writeLock = state.resolve("write.lock");
        trees = new Trees(repository);
        history = new History(repository, trees);
        files = new WorkTree(folder, state.resolve("scratch"));
        committer = new Committer(repository, history, trees, files, () -> followers.forEach(Runnable::run));
        gitIndex = new GitIndex(repository, history, files, state.resolve("index.lock"));
        packer = new Packer(repository, history, state);
        // Git's index is rewritten whole, so amid unbroken writes a large one waits longer: a tenth of a core at most.
        Duration longestLag =
                Duration.ofMillis(Math.max(800, repository.getIndexFile().length() / 3_000));
        indexRefresh = new Chore("git index", Duration.ofMillis(100), longestLag, this::refreshIndex);
        packing = new Chore("packing", Duration.ofSeconds(1), Duration.ofSeconds(5), packer::packIfDue);
    }

    /** Opens the repository in this folder, making it first if need be. */
    public static Store open(Path notes, Clock clock) throws IOException {
        Files.createDirectories(notes);
        Path folder = notes.toRealPath();
        Path git = folder.resolve(".git");
        if (!Files.isRegularFile(git) && !Files.exists(git.resolve("HEAD"))) {
            try (var _ = ProcessLock.acquire(git.resolve("lorekeep/write.lock"), LOCK_PATIENCE)) {
                JGitSetup.create(git);
            }
        }
        if (Files.exists(git.resolve("shallow"))) {
            throw ErrorCode.INVALID.because(
                    folder + " is a shallow clone, and notes need their history; run git fetch --unshallow there");
        }
        return new Store(folder, JGitSetup.open(folder), clock);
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
            if (Files.isWritable(writeLock.resolveSibling(""))) {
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
        if (!gitIndex.refresh()) {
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
        return trees;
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
