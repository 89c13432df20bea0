package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.ProcessLock;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** What may be done while holding the store's write lock. Nothing slow belongs here. */
public final class Transaction {
    /** The most files, and about the most bytes, in one commit: bulk work is cut up so that others get a turn. */
    public static final int BATCH_FILES = 2_000;

    public static final int BATCH_BYTES = 16 << 20;

    private final Store store;
    private final ProcessLock lock;

    Transaction(Store store, ProcessLock lock) {
        this.store = store;
        this.lock = lock;
    }

    /** The time for the next commit, which is not before its parent's. */
    public Instant now() throws IOException {
        return store.timeAfter(List.of(store.history().head()));
    }

    public Placement placement() throws IOException {
        return new Placement(store.trees(), store.files(), store.history().tip().tree());
    }

    /** Commits the contents, where null deletes, writes the files and flushes. Returns the commit. */
    public String commit(Attribution attribution, String subject, Map<String, byte @Nullable []> contents)
            throws IOException {
        return commit(attribution, subject, contents, contents.keySet());
    }

    /** Commits these files as the user left them, without touching them. Returns those that cannot be notes, as all are in an encrypted store. */
    public List<Problem> adopt(Collection<String> paths) throws IOException {
        if (store.label() != null) {
            return new Tampering(store).inFiles(paths);
        }
        List<Problem> problems = new ArrayList<>();
        Map<String, byte @Nullable []> contents = new HashMap<>();
        ObjectId tree = store.history().tip().tree();
        long bytesHeld = 0;
        Map<Boolean, List<String>> byExistence = paths.stream()
                .collect(Collectors.partitioningBy(
                        path -> Files.exists(store.files().resolve(path), LinkOption.NOFOLLOW_LINKS)));
        List<String> deletedFirst = new ArrayList<>(byExistence.getOrDefault(false, List.of()));
        boolean hasDeletions = !deletedFirst.isEmpty();
        deletedFirst.addAll(byExistence.getOrDefault(true, List.of()));
        for (String path : deletedFirst) {
            try {
                byte[] bytes = read(path);
                if (!Objects.equals(store.trees().file(tree, path), bytes == null ? null : NewObjects.blobId(bytes))) {
                    check(path, bytes);
                    contents.put(path, bytes);
                    bytesHeld += bytes == null ? 0 : bytes.length;
                }
            } catch (LorekeepException e) {
                problems.add(Problem.of(path, e));
            }
            // A rename is known only where both its halves are in one commit.
            if (bytesHeld > (hasDeletions ? 16L : 1L) * BATCH_BYTES) {
                commitHandEdits(contents);
                bytesHeld = 0;
            }
        }
        commitHandEdits(contents);
        return problems;
    }

    /** Commits what a person has done to these files, or fails if that cannot be, since it would be overwritten. */
    public void adoptOrRefuse(List<String> paths) throws IOException {
        for (Problem problem : adopt(paths)) {
            throw problem.code()
                    .because(problem.path() + " has a change that cannot be committed: " + problem.reason());
        }
    }

    /** Moves the branch to a commit that exists, and changes these files to match. */
    void advance(History.Tip from, ObjectId commit, List<Replacement> replacements, List<Chore.Work> preparations)
            throws IOException {
        store.committer().advance(lock, from, commit, replacements, preparations);
        store.committed();
    }

    private byte @Nullable [] read(String path) throws IOException {
        if (Scan.isMisspelt(path) && Files.notExists(store.files().resolve(path), LinkOption.NOFOLLOW_LINKS)) {
            throw ErrorCode.INVALID.because("its name is not UTF-8; rename it");
        }
        try {
            if (Files.isDirectory(store.files().resolve(path))
                    && !Files.isReadable(store.files().resolve(path))) {
                throw new AccessDeniedException(path);
            }
            return store.files().read(path);
        } catch (AccessDeniedException e) {
            throw ErrorCode.UNAVAILABLE.because("the folder cannot be read; check its permissions", e);
        }
    }

    private void check(String path, byte @Nullable [] bytes) {
        if (store.isMidMerge()) {
            throw ErrorCode.UNAVAILABLE.because("a merge or rebase is open in the notes folder; finish or abort it");
        }
        if (bytes == null) {
            return;
        }
        Secrets.refuse("the file's name", path);
        if (!Withheld.isAllowed(path) || Withheld.isTooLong(path)) {
            throw ErrorCode.INVALID.because(
                    "Git, or another machine's disk, does not allow this name; rename the file");
        }
        if (store.gitIndex().isUnresolved(path, bytes)) {
            throw ErrorCode.UNAVAILABLE.because("it has a conflict that a git command left; remove the markers");
        }
        NoteFile.parse(bytes);
    }

    private void commitHandEdits(Map<String, byte @Nullable []> contents) throws IOException {
        if (contents.isEmpty()) {
            return;
        }
        String subject = contents.size() == 1
                ? FileNames.stem(contents.keySet().iterator().next())
                : Text.count(contents.size(), "file");
        commit(new Attribution(null, Attribution.HAND, now(), null, null), subject, contents, Set.of());
        contents.clear();
    }

    private String commit(
            Attribution attribution, String subject, Map<String, byte @Nullable []> contents, Set<String> toWrite)
            throws IOException {
        Map<String, byte @Nullable []> all = new HashMap<>(contents);
        Set<String> written = new HashSet<>(toWrite);
        if (!store.format().isRecorded()) {
            all.put(StoreFormat.PATH, StoreFormat.content());
            written.add(StoreFormat.PATH);
        }
        String commit = store.committer().commit(lock, attribution, subject, all, written);
        store.committed();
        return commit;
    }
}
