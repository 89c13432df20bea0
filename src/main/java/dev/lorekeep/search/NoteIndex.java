package dev.lorekeep.search;

import dev.lorekeep.store.Attribution;
import dev.lorekeep.store.Commit;
import dev.lorekeep.store.History;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.ProcessLock;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.lucene.index.CorruptIndexException;
import org.jboss.logging.Logger;

/**
 * The index of the notes, which follows Git. Every read first takes in the commits not yet seen, whoever made them,
 * so a note is found the moment that its write is answered. They are held in memory and saved now and then.
 */
public final class NoteIndex implements AutoCloseable {
    @FunctionalInterface
    public interface Read<T> {
        T apply(Catalog catalog) throws IOException;
    }

    private static final Logger LOG = Logger.getLogger(NoteIndex.class);
    // Fewer rows than this cost less to replay at the next start than to save.
    private static final int WORTH_SAVING = 24;
    private static final int SAVE_SOON = 2_000;
    private static final int SAVE_NOW = 6_000;
    private static final Duration SAVING_PATIENCE = Duration.ofMinutes(2);

    private final History history;
    private final Clock clock;
    private final ZoneId zone;
    private final Medium medium;
    private final IndexFolder folder;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final Chore following;
    private final Chore saving;
    private volatile IndexFolder.Opened current;

    public NoteIndex(Path index, History history, Clock clock) throws IOException {
        this.history = history;
        this.clock = clock;
        zone = clock.getZone();
        medium = Medium.of(history.key());
        folder = new IndexFolder(index, medium);
        current = folder.open();
        following = new Chore("following", Duration.ZERO, Duration.ZERO, this::takeInCommits);
        saving = new Chore("indexing", Duration.ofSeconds(2), Duration.ofSeconds(60), this::save);
    }

    /** Runs a read on the newest commit. The catalog must not leave it, and it must not start another. */
    public <T> T read(Read<T> read) throws IOException {
        try {
            return readOnce(read);
        } catch (CorruptIndexException | EOFException | InternalError e) {
            // An InternalError is how the JVM reports a mapped file that has been cut short.
            LOG.warnf("The index is damaged and is being rebuilt: %s", e.getMessage());
            rebuild();
            return readOnce(read);
        }
    }

    /** Does now what the next read would do first, for a caller that is about to take a lock. */
    public void takeInCommits() throws IOException {
        read(_ -> true);
    }

    /** Takes in new commits in the background, so that the next read need not. */
    public void followSoon() {
        following.request();
    }

    public void rebuild() throws IOException {
        lock.writeLock().lock();
        try {
            replace(folder.empty(folder.stamp()));
            catchUp();
            saveAndReopen();
        } finally {
            lock.writeLock().unlock();
        }
    }

    @Override
    public void close() throws IOException {
        following.close();
        saving.close();
        try {
            if (current.table().unsavedRows() >= WORTH_SAVING) {
                saveUnlessAnotherDoes();
            }
        } catch (IOException e) {
            LOG.warnf("The index was not saved, so the next start has more to catch up on: %s", e);
        }
        lock.writeLock().lock();
        try {
            current.close();
        } finally {
            lock.writeLock().unlock();
        }
    }

    Medium medium() {
        return medium;
    }

    private <T> T readOnce(Read<T> read) throws IOException {
        String head = history.head();
        lock.readLock().lock();
        try {
            if (current.table().position().isAt(head)) {
                return read.apply(new Catalog(current.table()));
            }
        } finally {
            lock.readLock().unlock();
        }
        lock.writeLock().lock();
        try {
            catchUp();
            lock.readLock().lock();
        } finally {
            lock.writeLock().unlock();
        }
        try {
            return read.apply(new Catalog(current.table()));
        } finally {
            lock.readLock().unlock();
        }
    }

    private void catchUp() throws IOException {
        while (!follow()) {
            LOG.debug("Catching up again from another position");
        }
        int unsaved = current.table().unsavedRows();
        if (unsaved >= SAVE_SOON) {
            saving.requestIn(Duration.ZERO);
        } else if (unsaved >= WORTH_SAVING) {
            saving.request();
        }
    }

    /** Returns false when it has to go on, from wherever the index now stands. */
    private boolean follow() throws IOException {
        Position start = current.table().position();
        String head = history.head();
        String target = start.target().isEmpty() ? head : start.target();
        Optional<List<String>> newer = history.ancestry().contains(head, target)
                ? history.ancestry().between(start.commit(), target)
                : Optional.empty();
        if (newer.isEmpty()) {
            // The history was rewritten. Another process may have indexed the new one already.
            String stamp = current.stamp();
            replace(folder.stamp().equals(stamp) ? folder.empty(stamp) : folder.open());
            return false;
        }
        if (newer.get().isEmpty()) {
            return true;
        }
        current.table().advance(start.towards(target));
        if (start.commits() == 0 && start.steps() == 0 && !retire(history.pathsLeft(start.commit(), target))) {
            return false;
        }
        for (String id : newer.get().subList(start.commits(), newer.get().size())) {
            if (!takeIn(id)) {
                return false;
            }
            current.table().advance(current.table().position().afterCommit());
        }
        current.table().advance(current.table().position().arrived());
        return target.equals(head);
    }

    /** What the target lacks goes first, so that the current notes are its files whatever the way there was. */
    private boolean retire(List<String> paths) throws IOException {
        for (String path : paths) {
            new NoteRows(current.table(), history, zone).retire(path);
            if (!keepsItsPlace()) {
                return false;
            }
        }
        return true;
    }

    private boolean takeIn(String id) throws IOException {
        // Where commits' dates run backwards, a walk may give one that is known already.
        if (current.table().position().steps() == 0 && current.table().has(Keys.commit(id))) {
            return true;
        }
        Commit commit = withLikelyTime(history.commit(id));
        current.table()
                .advance(current.table().position().meeting(commit.attribution().at()));
        for (int step = current.table().position().steps(); step < Indexer.stepsOf(commit); step++) {
            new Indexer(current.table(), history, zone).apply(commit, step);
            current.table().advance(current.table().position().afterStep());
            if (!keepsItsPlace()) {
                return false;
            }
        }
        return true;
    }

    /** A commit from far in the future would hide its note's later changes, so it is dated like those before it. */
    private Commit withLikelyTime(Commit commit) {
        return commit.attribution().at().isAfter(clock.instant().plus(Attribution.MOST_SKEW))
                ? commit.at(current.table().position().time())
                : commit;
    }

    /** Saves if memory is full. Returns false if the index then stands elsewhere. */
    private boolean keepsItsPlace() throws IOException {
        Position position = current.table().position();
        return current.table().unsavedRows() < SAVE_NOW || saveAndReopen().equals(position);
    }

    /** For when memory is full: readers wait. Returns the position, which differs if another process was first. */
    private Position saveAndReopen() throws IOException {
        try (var _ = ProcessLock.acquire(folder.lockFile(), SAVING_PATIENCE)) {
            saveIfUnchanged(current, current.table().unsaved());
            replace(folder.open());
        }
        return current.table().position();
    }

    /** Readers go on meanwhile, and wait only for the commits made during the save to be replayed. */
    private void save() throws IOException {
        IndexFolder.Opened before = current;
        if (!saveUnlessAnotherDoes()) {
            saving.request();
            return;
        }
        IndexFolder.Opened after = folder.open();
        after.table().warmLike(before.table());
        lock.writeLock().lock();
        try {
            if (current.equals(before)) {
                replace(after);
                catchUp();
            } else {
                after.close();
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    private boolean saveUnlessAnotherDoes() throws IOException {
        IndexFolder.Opened base;
        Table.Unsaved unsaved;
        lock.readLock().lock();
        try {
            base = current;
            unsaved = base.table().unsaved();
        } finally {
            lock.readLock().unlock();
        }
        try (ProcessLock held = ProcessLock.tryAcquire(folder.lockFile())) {
            if (held != null) {
                saveIfUnchanged(base, unsaved);
            }
            return held != null;
        }
    }

    private void saveIfUnchanged(IndexFolder.Opened base, Table.Unsaved unsaved) throws IOException {
        if (folder.stamp().equals(base.stamp())) {
            folder.save(unsaved, base.isDiscarded());
        }
    }

    private void replace(IndexFolder.Opened next) throws IOException {
        IndexFolder.Opened previous = current;
        current = next;
        previous.close();
    }
}
