package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.Tasks;
import io.methvin.watcher.DirectoryChangeEvent;
import io.methvin.watcher.DirectoryWatcher;
import io.methvin.watcher.visitor.FileTreeVisitor;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Gatherers;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.errors.MissingObjectException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Notices what people do to the files, and commits it. */
public final class HandEdits implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(HandEdits.class);
    private static final String EVERYTHING = "";
    // A rename arrives as two events, and some editors save by deleting first.
    private static final Duration SETTLING = Duration.ofMillis(30);
    private static final Duration POLLING = Duration.ofMillis(1500);

    private final Store store;
    private final Set<String> touched = ConcurrentHashMap.newKeySet();
    private final Set<String> deferred = ConcurrentHashMap.newKeySet();
    private final Chore adoption;
    private volatile @Nullable DirectoryWatcher watcher;
    private volatile boolean polling;
    private volatile long retryAt;
    private History.Tip lastSeen = History.Tip.NONE;

    /** @param afterwards runs in the background after files, ours or another process's included, have changed */
    public HandEdits(Store store, Chore.Work afterwards) {
        this.store = store;
        adoption = new Chore("adoption", Duration.ofMillis(150), Duration.ofSeconds(1), () -> {
            adoptNoticed();
            afterwards.run();
        });
    }

    /** From now on, changes are noticed as they happen. */
    public void watch() {
        try {
            DirectoryWatcher started = DirectoryWatcher.builder()
                    .path(store.folder())
                    .fileHashing(false)
                    .fileTreeVisitor((start, onFolder, _) -> visitFolders(start, onFolder))
                    .listener(this::notice)
                    .build();
            watcher = started;
            CompletableFuture<Void> running = started.watchAsync(loop ->
                    Thread.ofPlatform().daemon().name("lorekeep watcher").start(loop));
            if (running.isCompletedExceptionally()) {
                throw new IOException(running.exceptionNow());
            }
        } catch (IOException e) {
            LOG.warnf("Cannot watch %s (%s), so it is scanned instead", store.folder(), e.getMessage());
            polling = true;
            adoption.request();
        }
    }

    /** Looks at every file, which finds what changed while nothing ran. Returns the files that cannot be notes. */
    public synchronized List<Problem> adoptAll() throws IOException {
        lastSeen = store.history().tip();
        Scan scan = new Scan(store, Tasks.start(store.gitIndex()::read)).of(List.of(EVERYTHING));
        store.scanned(scan);
        return adopt(scan);
    }

    /** Adopts what the watcher has reported so far, without waiting for the background to get to it. */
    public synchronized void adoptNoticed() throws IOException {
        if (polling) {
            adoption.requestIn(POLLING);
        }
        noticeCommitsByHand();
        if (touched.remove(EVERYTHING) || polling) {
            touched.clear();
            adoptAll();
            return;
        }
        if (!deferred.isEmpty() && System.nanoTime() - retryAt > 0) {
            touched.addAll(deferred);
            deferred.clear();
        }
        if (!deferred.isEmpty() && store.isMidMerge()) {
            adoption.requestIn(POLLING);
        }
        List<String> paths = takeTouched();
        if (paths.isEmpty() || scan(paths).differing().isEmpty()) {
            return;
        }
        LockSupport.parkNanos(SETTLING.toNanos());
        paths.addAll(takeTouched());
        adopt(scan(paths));
    }

    /** Adopts one note's file now if it has changed, whether or not the watcher has reported it. */
    public List<Problem> adopt(String notePath) throws IOException {
        String path = store.coding().storedPath(notePath);
        boolean mayBeRenamed = Files.notExists(store.files().resolve(path), LinkOption.NOFOLLOW_LINKS);
        return mayBeRenamed ? adoptAll() : adopt(scan(List.of(path)));
    }

    @Override
    public void close() throws IOException {
        polling = false;
        adoption.close();
        DirectoryWatcher running = watcher;
        if (running != null) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos()); // events still on their way
            running.close();
            touched.addAll(deferred);
            adoptNoticed();
        }
    }

    /** A person's commit or reset can leave files untracked without touching them, which no watcher reports. */
    private void noticeCommitsByHand() throws IOException {
        History.Tip tip = store.history().tip();
        if (!tip.equals(lastSeen)
                && (!Objects.equals(tip.parent(), lastSeen.commit())
                        || store.history().isByGit(tip))) {
            try {
                store.history().difference(lastSeen.tree(), tip.tree()).stream()
                        .map(History::pathOf)
                        .filter(FileNames::isNote)
                        .forEach(touched::add);
            } catch (MissingObjectException purgedByAnotherProcess) {
                touched.add(EVERYTHING);
            }
        }
        lastSeen = tip;
    }

    /** What could not be committed for a passing reason is tried again. */
    private void defer(List<String> paths) {
        deferred.addAll(paths);
        retryAt = System.nanoTime() + POLLING.toNanos() / 2;
        if (watcher != null && store.isMidMerge()) {
            adoption.requestIn(POLLING);
        }
    }

    private List<String> takeTouched() {
        List<String> paths = new ArrayList<>(touched);
        paths.forEach(touched::remove);
        return paths;
    }

    private Scan scan(Collection<String> paths) throws IOException {
        return new Scan(store, CompletableFuture.completedFuture(DirCache.newInCore())).of(paths);
    }

    /** Files that cannot be committed must not stop the reads that work without them. */
    private List<Problem> adopt(Scan scan) {
        List<Problem> problems = new ArrayList<>();
        // Deleted and new files share a commit, since that is how a rename is known.
        boolean anyDeleted = scan.differing().stream()
                .anyMatch(path -> Files.notExists(store.files().resolve(path)));
        int batch = anyDeleted ? scan.differing().size() : Transaction.BATCH_FILES;
        for (List<String> paths :
                scan.differing().stream().gather(Gatherers.windowFixed(batch)).toList()) {
            try {
                problems.addAll(store.write(transaction -> transaction.adopt(paths)));
                if (store.isMidMerge()) {
                    defer(paths);
                }
            } catch (LorekeepException e) {
                defer(paths);
                paths.forEach(path -> problems.add(Problem.of(path, e)));
            } catch (IOException e) {
                defer(paths);
                paths.forEach(path -> problems.add(new Problem(path, ErrorCode.UNAVAILABLE, "cannot commit: " + e)));
            }
        }
        return problems;
    }

    private void notice(DirectoryChangeEvent event) {
        String path = event.eventType() == DirectoryChangeEvent.EventType.OVERFLOW
                ? EVERYTHING
                : store.folder().relativize(event.path()).toString().replace(File.separatorChar, '/');
        if (FileNames.isOutsideToolFolders(path)) {
            touched.add(path);
            adoption.request();
        }
    }

    /** Names that end in .md are taken for files unseen, which spares a second look at every note at each start. */
    private void visitFolders(Path folder, FileTreeVisitor.Callback onFolder) throws IOException {
        String name = String.valueOf(folder.getFileName());
        boolean isPassedOver =
                !folder.equals(store.folder()) && (FileNames.belongsToTools(name) || FileNames.isMarkdown(name));
        if (isPassedOver || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try {
            onFolder.call(folder);
            for (Path child : Disk.list(folder)) {
                visitFolders(child, onFolder);
            }
        } catch (NoSuchFileException | AccessDeniedException e) {
            LOG.debugf("Not watching %s: %s", folder, e);
        }
    }
}
