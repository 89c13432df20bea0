package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The one rewriting of history. It moves every ref to a history without the purged notes, and a {@link #sweep} then
 * removes what is left of them. The caller must keep fetches away until that is done.
 */
public final class Erasure {
    private static final List<String> TRACES = List.of(
            "logs",
            "ORIG_HEAD",
            "FETCH_HEAD",
            "AUTO_MERGE",
            "COMMIT_EDITMSG",
            "MERGE_MSG",
            "SQUASH_MSG",
            "rr-cache",
            "lost-found",
            "info/refs",
            "objects/info/packs",
            "objects/info/commit-graph",
            "objects/info/commit-graphs",
            "objects/pack/multi-pack-index");

    /**
     * What a purge would erase.
     *
     * @param files those that are in the notes folder now
     */
    public record Extent(List<String> files, int revisions) {}

    private final Store store;
    private final History history;

    public Erasure(Store store) {
        this.store = store;
        this.history = store.history();
    }

    /** A purge of the note with this id, which the index knows to have had these versions. */
    public Epoch ofNote(String id, Set<Version> versions, Instant now) throws IOException {
        return Epoch.of(id, Condemned.withOrigins(versions, history), now, history);
    }

    /** The last file that was committed at this path, whether or not it could be a note. */
    public Optional<Version> lastAt(String path) throws IOException {
        for (String commit : history.ancestry().only(history.head(), List.of()).reversed()) {
            Version version = history.file(commit, path);
            if (version != null) {
                return Optional.of(version);
            }
        }
        return Optional.empty();
    }

    public Extent extentOf(Epoch epoch, String commit) throws IOException {
        Rewrite rewrite = new Rewrite(store, epoch, false);
        rewrite.of(commit);
        return new Extent(rewrite.erasedFrom(commit).stream().sorted().toList(), rewrite.versionsErased());
    }

    /** A fetched history without these purges' notes. The original stays until the next sweep. */
    public String without(Epoch epoch, String commit) throws IOException {
        String rewritten = new Rewrite(store, epoch, true).of(commit);
        if (!rewritten.equals(commit)) {
            requireSweep();
        }
        return rewritten;
    }

    /**
     * Erases the notes from this store's history and files, and returns whether that changed anything.
     *
     * @param by who to record the purges for, or null if they will come with the remote's commits
     */
    public boolean erase(Epoch epoch, @Nullable String by) throws IOException {
        Rewrite rewrite = new Rewrite(store, epoch, true);
        rewrite.of(history.head());
        return store.write(transaction -> {
            History.Tip old = history.tip();
            History.Tip clean = history.tip(rewrite.of(old.name()));
            if (by == null && clean.equals(old) && !movesOtherRefs(rewrite, false)) {
                return false;
            }
            refuseWhatCannotBeRewritten();
            requireSweep();
            movesOtherRefs(rewrite, true);
            ObjectId commit = by == null && clean.commit() != null
                    ? clean.commit()
                    : record(by == null ? new Epoch(Map.of()) : epoch, clean, by, transaction.now());
            for (String path : rewrite.erasedFrom(old.name())) {
                store.files().erase(store.coding().storedPath(path));
            }
            List<Replacement> replacements = store.replacements(old.name(), commit.name());
            transaction.advance(old, commit, replacements, store.committer().staging(replacements));
            return true;
        });
    }

    public boolean isSweepDue() {
        return Files.exists(marker());
    }

    /** Leaves only what the refs reach. It can be repeated after a crash. */
    public void sweep(Chore.Work eraseDerived) throws IOException {
        Path git = store.repository().getCommonDirectory().toPath();
        store.write(_ -> {
            for (String trace : TRACES) {
                FileUtils.delete(git.resolve(trace).toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
            }
            store.gitIndex().rebuild();
            return true;
        });
        store.clearUnfinishedFetch();
        store.packer().keepOnlyReachable(store);
        eraseDerived.run();
        waiveSweep();
    }

    private void refuseWhatCannotBeRewritten() throws IOException {
        Repository repository = store.repository();
        if (store.isMidMerge()) {
            throw obstacle("a merge or rebase is open; finish or abort it");
        }
        if (repository.exactRef(Constants.R_STASH) != null) {
            throw obstacle("there is a Git stash, which would keep the note; apply or drop it");
        }
        if (!Disk.list(repository.getCommonDirectory().toPath().resolve("worktrees"))
                .isEmpty()) {
            throw obstacle("there are linked worktrees, which would keep the note; remove them");
        }
        for (Ref ref : repository.getRefDatabase().getRefsByPrefix(Constants.R_REFS)) {
            if (!ref.isSymbolic() && commitOf(ref) == null) {
                throw obstacle("a ref names a tree or a file, which may keep the note; run git update-ref -d "
                        + ref.getName());
            }
        }
    }

    private LorekeepException obstacle(String what) {
        return ErrorCode.INVALID.because("a note cannot be purged from " + store.folder() + " while " + what);
    }

    /** An annotated tag that has to move becomes a plain one. */
    private boolean movesOtherRefs(Rewrite rewrite, boolean moves) throws IOException {
        Repository repository = store.repository();
        boolean any = false;
        for (Ref ref : repository.getRefDatabase().getRefsByPrefix(Constants.R_REFS)) {
            ObjectId commit =
                    ref.isSymbolic() || ref.getName().equals(repository.getFullBranch()) ? null : commitOf(ref);
            String clean = commit == null ? null : rewrite.of(commit.name());
            if (commit != null && clean != null && !clean.equals(commit.name())) {
                any = true;
                if (moves) {
                    move(ref, clean);
                }
            }
        }
        return any;
    }

    private @Nullable ObjectId commitOf(Ref ref) throws IOException {
        try (RevWalk walk = new RevWalk(store.repository())) {
            return walk.peel(walk.parseAny(ref.getObjectId())) instanceof RevCommit commit ? commit.copy() : null;
        }
    }

    private void move(Ref ref, String commit) throws IOException {
        ObjectId to = commit.equals(History.START) ? null : ObjectId.fromString(commit);
        new Branch(store.repository()).move(ref.getName(), ref.getObjectId(), to);
    }

    private ObjectId record(Epoch epoch, History.Tip parent, @Nullable String by, Instant now) throws IOException {
        NewObjects objects = new NewObjects(store.coding());
        Map<String, byte[]> files = epoch.files();
        files.put(StoreFormat.PATH, StoreFormat.content());
        Map<String, @Nullable Leaf> leaves = new HashMap<>();
        files.forEach((path, bytes) -> leaves.put(path, Leaf.file(path, objects.add(Constants.OBJ_BLOB, bytes))));
        ObjectId commit = objects.addCommit(
                store.trees().edit(parent.tree(), leaves, objects),
                parent.asParents(),
                new Attribution("purge", Objects.requireNonNullElse(by, Intake.BY), now, null, null),
                "a note");
        Tasks.together(objects.writes(store.repository()));
        return commit;
    }

    /** Has the next sweep remove whatever no ref reaches. */
    public void requireSweep() throws IOException {
        Disk.write(marker(), new byte[0]);
        Disk.flushFolder(store.state());
    }

    public void waiveSweep() throws IOException {
        Files.deleteIfExists(marker());
    }

    private Path marker() {
        return store.state().resolve("sweep");
    }
}
