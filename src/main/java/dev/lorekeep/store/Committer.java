package dev.lorekeep.store;

import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Moves the branch and brings the files in line with it. The lock's memo names both commits from before the branch
 * moves until the last file is in place: files that a crash left behind would otherwise look like hand edits.
 */
final class Committer {
    private static final Logger LOG = Logger.getLogger(Committer.class);
    private static final int FLUSHES_AT_ONCE = 8;

    @FunctionalInterface
    private interface Blobs {
        byte[] read(ObjectId blob) throws IOException;
    }

    private final Repository repository;
    private final Coding coding;
    private final History history;
    private final History stored;
    private final WorkTree files;
    private final Branch branch;
    private final Runnable announce;
    private volatile Store.Publisher publisher = _ -> {};

    Committer(
            Repository repository, Coding coding, History history, History stored, WorkTree files, Runnable announce) {
        this.announce = announce;
        this.repository = repository;
        this.history = history;
        this.coding = coding;
        this.stored = stored;
        this.files = files;
        this.branch = new Branch(repository);
    }

    /**
     * Commits these contents, where null deletes.
     *
     * @param toWrite the paths whose files do not have their new contents yet
     */
    String commit(
            ProcessLock lock,
            Attribution attribution,
            String subject,
            Map<String, byte @Nullable []> contents,
            Set<String> toWrite)
            throws IOException {
        History.Tip parent = history.tip();
        NewObjects objects = new NewObjects(coding);
        Map<String, @Nullable Leaf> leaves = new HashMap<>();
        List<Replacement> replacements = new ArrayList<>();
        for (Map.Entry<String, byte @Nullable []> file : contents.entrySet()) {
            byte[] bytes = file.getValue();
            ObjectId blob = bytes == null ? null : objects.add(Constants.OBJ_BLOB, bytes);
            leaves.put(file.getKey(), blob == null ? null : Leaf.file(file.getKey(), blob));
            if (toWrite.contains(file.getKey()) && !Withheld.isTooLong(coding.storedPath(file.getKey()))) {
                replacements.add(new Replacement(
                        coding.storedPath(file.getKey()), history.trees().file(parent.tree(), file.getKey()), blob));
            }
        }
        ObjectId commit = objects.addCommit(
                history.trees().edit(parent.tree(), leaves, objects), parent.asParents(), attribution, subject);
        List<Chore.Work> preparations = new ArrayList<>(objects.writes(repository));
        preparations.addAll(staging(replacements, objects::bytes));
        advance(lock, parent, commit, replacements, List.of(() -> {
            Tasks.together(preparations);
            publisher.publish(commit.name());
        }));
        return commit.name();
    }

    /**
     * Returns once all is on the disk. A failure before the branch moves changes nothing; one after it is finished by
     * the next {@link #recover}.
     */
    void advance(
            ProcessLock lock,
            History.Tip from,
            ObjectId commit,
            List<Replacement> replacements,
            List<Chore.Work> preparations)
            throws IOException {
        String branchName = branch.name();
        lock.leave(commit.name() + " " + from.name());
        List<Chore.Work> all = new ArrayList<>(preparations);
        all.addFirst(lock::flush);
        Tasks.together(all);
        branch.move(branchName, from.commit(), commit);
        announce.run();
        Tasks.together(List.of(() -> branch.flush(branchName), () -> place(lock, replacements)));
    }

    void publishThrough(Store.Publisher chosen) {
        publisher = chosen;
    }

    /** Pieces of work that may run side by side, and that leave only renames to do. */
    List<Chore.Work> staging(List<Replacement> replacements) {
        return staging(replacements, stored::blob);
    }

    private List<Chore.Work> staging(List<Replacement> replacements, Blobs blobs) {
        List<Chore.Work> shares = new ArrayList<>();
        for (int share = 0; share < Math.min(FLUSHES_AT_ONCE, replacements.size()); share++) {
            int first = share;
            shares.add(() -> {
                for (int i = first; i < replacements.size(); i += FLUSHES_AT_ONCE) {
                    stage(replacements.get(i), blobs);
                }
            });
        }
        return shares;
    }

    /** Finishes the write that the lock's last holder left half done, if there is one. */
    void recover(ProcessLock lock) throws IOException {
        String[] commits = (lock.memo() + " ").split(" ", -1);
        if (commits[0].isEmpty()) {
            return;
        }
        // A person may have committed on top of it since.
        if (history.ancestry().contains(history.head(), commits[0])) {
            Set<Path> folders = new HashSet<>();
            for (Replacement replacement : Replacement.between(
                    stored.tip(commits[1]).tree(), stored.tip(commits[0]).tree(), stored)) {
                if (finish(replacement)) {
                    folders.add(files.resolve(replacement.path()).resolveSibling(""));
                }
            }
            flush(folders);
        } else {
            branch.removeLock();
        }
        files.clearStaged();
        lock.leave("");
    }

    /** The write has happened whether or not this succeeds, so a failure only leaves the memo for the next writer. */
    private void place(ProcessLock lock, List<Replacement> replacements) {
        try {
            Set<Path> folders = new HashSet<>();
            for (Replacement replacement : replacements) {
                files.place(replacement);
                folders.add(files.resolve(replacement.path()).resolveSibling(""));
            }
            flush(folders);
            lock.leave("");
        } catch (IOException e) {
            LOG.warnf("A note is committed, but its file is not in place yet: %s", e);
        }
    }

    /** A file that was put in place and has neither content was edited since the crash, and is left to be adopted. */
    private boolean finish(Replacement replacement) throws IOException {
        String path = replacement.path();
        boolean isUnfinished = files.isStaged(replacement) || (files.hasDisplaced(path) && files.holds(path, null));
        files.settleDisplaced(path, replacement.before());
        if (!isUnfinished && !files.holds(path, replacement.before())) {
            return false;
        }
        stage(replacement, stored::blob);
        files.place(replacement);
        return true;
    }

    private void stage(Replacement replacement, Blobs blobs) throws IOException {
        files.stage(replacement, replacement.after() == null ? null : blobs.read(replacement.after()));
    }

    private static void flush(Set<Path> folders) throws IOException {
        for (Path folder : folders) {
            if (Files.isDirectory(folder)) {
                Disk.flushFolder(folder);
            }
        }
    }
}
