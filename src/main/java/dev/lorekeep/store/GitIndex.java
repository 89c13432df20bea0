package dev.lorekeep.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lorekeep.system.ProcessLock;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.LockFailedException;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryState;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code .git/index} in step with commits, which bypass it. Left stale, it would make a person's next
 * {@code git commit} delete our notes. Its sizes and times also spare the scan for hand edits from reading files.
 */
final class GitIndex {
    private static final String WRITING = "writing ";
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    // A person's "git commit" holds the index for as long as its editor is open.
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(30);
    // Within one tick of the file clock, a file can change again and keep its time.
    private static final Duration CLOCK_TICK = Duration.ofMillis(20);

    private final Repository repository;
    private final History history;
    private final WorkTree files;
    private final IndexFile indexFile;
    private final Path lockFile;
    private final Set<String> untimed = ConcurrentHashMap.newKeySet();

    GitIndex(Repository repository, History history, WorkTree files, Path lockFile) {
        this.repository = repository;
        this.history = history;
        this.files = files;
        this.lockFile = lockFile;
        indexFile = new IndexFile(repository);
    }

    static boolean vouchesFor(@Nullable DirCacheEntry entry, ObjectId blob, BasicFileAttributes file) {
        return entry != null
                && !entry.isSmudged()
                && entry.getLength() == file.size()
                && entry.getLastModifiedInstant().equals(file.lastModifiedTime().toInstant())
                && entry.getObjectId().equals(blob);
    }

    /** An index that cannot be read vouches for nothing. */
    DirCache read() {
        try {
            return indexFile.read();
        } catch (IOException e) {
            return DirCache.newInCore();
        }
    }

    /** Whether the file still has the markers of a conflict, as "git stash pop" leaves them with no merge open. */
    boolean isUnresolved(String path, byte[] bytes) {
        if (!("\n" + new String(bytes, StandardCharsets.ISO_8859_1)).contains("\n<<<<<<< ")) {
            return false;
        }
        DirCacheEntry entry = read().getEntry(path);
        return entry != null && !entry.isMerged();
    }

    void recordTimesOf(Collection<String> paths) {
        untimed.addAll(paths);
    }

    /** Returns false when the {@code git} command has the index locked. The memo names the commit it reflects. */
    boolean refresh() throws IOException {
        try (ProcessLock lock = ProcessLock.acquire(lockFile, PATIENCE)) {
            History.Tip tip = history.tip();
            String memo = lock.memo();
            boolean exists = repository.getIndexFile().exists();
            if (tip.commit() == null || (exists && memo.equals(tip.commit().name()) && untimed.isEmpty())) {
                return true;
            }
            Path gitLock = Path.of(repository.getIndexFile() + ".lock");
            GitLocks.removeIfOlder(gitLock, memo.startsWith(WRITING) ? Duration.ZERO : ABANDONED_AFTER);
            String reflected = exists ? memo.replace(WRITING, "") : "";
            if (Files.exists(gitLock)) {
                return false;
            }
            lock.leave(WRITING + reflected);
            try {
                update(changesSince(reflected, tip));
                reflected = tip.commit().name();
                return true;
            } catch (LockFailedException e) {
                return false;
            } catch (CorruptObjectException | EOFException e) {
                Files.deleteIfExists(repository.getIndexFile().toPath());
                return false;
            } finally {
                lock.leave(reflected);
            }
        }
    }

    /** Starts afresh, since the index may name files and objects that are about to go. */
    void rebuild() throws IOException {
        try (var _ = ProcessLock.acquire(lockFile, PATIENCE)) {
            Files.deleteIfExists(repository.getIndexFile().toPath());
        }
        refresh();
    }

    /** A commit by the git command has rewritten the index too, so what changed after that one also counts. */
    private Map<String, DiffEntry> changesSince(String reflected, History.Tip tip) throws IOException {
        boolean known = history.ancestry().has(reflected);
        History.Tip base = history.tip(known ? ObjectId.fromString(reflected) : null);
        History.Tip byGit = base;
        Optional<List<String>> newer = known ? history.ancestry().between(reflected, tip.name()) : Optional.empty();
        for (String commit : newer.orElse(List.of())) {
            byGit = history.isByGit(history.tip(commit)) ? history.tip(commit) : byGit;
        }
        if (newer.isEmpty()) {
            byGit = History.Tip.NONE;
        }
        Map<String, DiffEntry> changes = new HashMap<>();
        for (History.Tip from : new LinkedHashSet<>(List.of(base, byGit))) {
            history.difference(from.tree(), tip.tree()).forEach(change -> changes.put(History.pathOf(change), change));
        }
        return changes;
    }

    private void update(Map<String, DiffEntry> changes) throws IOException {
        boolean personIsMerging = repository.getRepositoryState() != RepositoryState.SAFE;
        indexFile.rewrite((index, builder) -> {
            for (int i = 0; i < index.getEntryCount(); i++) {
                DirCacheEntry entry = index.getEntry(i);
                String path = entry.getPathString();
                DiffEntry change = changes.get(path);
                if (change != null && personIsMerging && isPersons(entry, change)) {
                    changes.remove(path);
                    change = null;
                }
                if (change == null) {
                    builder.add(untimed.remove(path) ? timed(entry) : entry);
                }
            }
            for (DiffEntry change : changes.values()) {
                if (!FileMode.MISSING.equals(change.getNewMode().getBits())) {
                    DirCacheEntry entry = new DirCacheEntry(change.getNewPath());
                    entry.setFileMode(change.getNewMode());
                    entry.setObjectId(change.getNewId().toObjectId());
                    // Or else git would see a deletion where a file is withheld.
                    entry.setAssumeValid(isAbsentOnPurpose(Objects.requireNonNull(Leaf.after(change))));
                    builder.add(timed(entry));
                }
            }
            untimed.clear();
        });
    }

    private boolean isAbsentOnPurpose(Leaf leaf) throws IOException {
        return !Files.exists(files.resolve(leaf.path()), NOFOLLOW_LINKS) && Withheld.is(leaf, history);
    }

    private static boolean isPersons(DirCacheEntry entry, DiffEntry change) {
        return !entry.isMerged()
                || !entry.getObjectId().equals(change.getOldId().toObjectId());
    }

    private DirCacheEntry timed(DirCacheEntry entry) throws IOException {
        Instant settled = Instant.now().minus(CLOCK_TICK);
        Path path = files.resolve(entry.getPathString());
        BasicFileAttributes file = Files.isRegularFile(path, NOFOLLOW_LINKS) ? WorkTree.attributes(path) : null;
        if (file != null
                && file.lastModifiedTime().toInstant().isBefore(settled)
                && files.holds(entry.getPathString(), entry.getObjectId())) {
            entry.setLength(file.size());
            entry.setLastModified(file.lastModifiedTime().toInstant());
        }
        return entry;
    }
}
