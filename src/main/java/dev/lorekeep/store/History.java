package dev.lorekeep.store;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Limits;
import dev.lorekeep.system.Caches;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.DiffEntry.ChangeType;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/** Reads what has been committed. Thread-safe, and takes no lock. */
public final class History {
    /** Stands for the state before the first commit. */
    public static final String START = "";

    private static final String SYMBOLIC = "ref: ";

    /** The parts of a commit that the next one builds on. All are null before the first. */
    record Tip(
            @Nullable ObjectId commit,
            @Nullable ObjectId tree,
            @Nullable ObjectId parent) {
        static final Tip NONE = new Tip(null, null, null);

        List<ObjectId> asParents() {
            return commit == null ? List.of() : List.of(commit);
        }

        String name() {
            return commit == null ? START : commit.name();
        }
    }

    private final Repository repository;
    private final Coding coding;
    private final Trees trees;
    private final Map<ObjectId, RevCommit> recentCommits = Caches.leastRecentlyUsed(8);

    History(Repository repository, Coding coding) {
        this.repository = repository;
        this.coding = coding;
        trees = new Trees(repository, coding);
    }

    /** Null unless the store is encrypted. Whatever is derived from it must then be too. */
    public @Nullable StoreKey key() {
        return coding instanceof EncryptedCoding encrypted ? encrypted.key() : null;
    }

    Trees trees() {
        return trees;
    }

    /** The newest commit, whichever process made it. */
    public String head() throws IOException {
        ObjectId head = headId();
        return head == null ? START : head.name();
    }

    public Ancestry ancestry() {
        return new Ancestry(repository, this);
    }

    public Commit commit(String id) throws IOException {
        RevCommit commit = parse(ObjectId.fromString(id));
        Attribution attribution = Attribution.of(commit);
        List<String> parents = parents(id);
        List<FileChange> changes = new ArrayList<>();
        for (String parent : parents.isEmpty() ? List.of(START) : parents) {
            List<DiffEntry> entries = noteDifference(tip(parent).tree(), commit.getTree());
            changes.addAll(
                    parents.size() > 1
                            ? FileChanges.unpaired(entries)
                            : FileChanges.of(entries, trees, attribution.action() == null));
        }
        return new Commit(id, parents, attribution, !Attribution.isOurs(commit), changes);
    }

    /** The paths of the note files that one commit has and the other has not, or not with that content. */
    public List<String> pathsLeft(String from, String to) throws IOException {
        return from.equals(START)
                ? List.of()
                : noteDifference(tip(from).tree(), tip(to).tree()).stream()
                        .filter(entry -> entry.getChangeType() != ChangeType.ADD)
                        .map(DiffEntry::getOldPath)
                        .toList();
    }

    public @Nullable Version file(String commit, String path) throws IOException {
        ObjectId blob = trees.file(tip(commit).tree(), path);
        return blob == null ? null : new Version(path, blob.name());
    }

    /** Fails with {@code too_large} rather than load a file that cannot be a note. */
    public byte[] read(Version version) throws IOException {
        return blob(ObjectId.fromString(version.blob()));
    }

    /** A small committed text file that is not a note. */
    Optional<String> text(String path) throws IOException {
        return text(head(), path);
    }

    Optional<String> text(String commit, String path) throws IOException {
        ObjectId blob = trees.file(tip(commit).tree(), path);
        return blob == null ? Optional.empty() : Optional.of(new String(blob(blob), StandardCharsets.UTF_8));
    }

    public Set<String> namesIn(String commit, String folder) throws IOException {
        Tree tree = trees.read(trees.folder(tip(commit).tree(), folder));
        return IntStream.range(0, tree.size()).mapToObj(tree::name).collect(Collectors.toSet());
    }

    byte[] blob(ObjectId id) throws IOException {
        // Opening it would already load a large one, if it is stored as a difference.
        if (sizeOf(id) > Limits.FILE_BYTES) {
            throw Limits.noteTooLarge();
        }
        return trees.bytes(id, Constants.OBJ_BLOB);
    }

    /** The id that the file has in a plain store, which no conversion changes. */
    String plainId(Version version) throws IOException {
        return key() == null
                ? version.blob()
                : NewObjects.blobId(trees.bytes(ObjectId.fromString(version.blob()), Constants.OBJ_BLOB))
                        .name();
    }

    /** Whether the git command made this commit, rather than Lorekeep. */
    boolean isByGit(Tip tip) throws IOException {
        return tip.commit() != null && !Attribution.isOurs(parse(tip.commit()));
    }

    Instant timeOf(String commit) throws IOException {
        return commit.equals(START)
                ? Instant.EPOCH
                : Attribution.of(parse(ObjectId.fromString(commit))).at();
    }

    long sizeOf(ObjectId blob) throws IOException {
        try (ObjectReader reader = trees.newReader()) {
            // Told that it is a blob, JGit lists the packs anew each time, in search of an index of sizes.
            return reader.getObjectSize(blob, ObjectReader.OBJ_ANY);
        }
    }

    Tip tip() throws IOException {
        return tip(headId());
    }

    List<String> parents(String commit) throws IOException {
        return Stream.of(parse(ObjectId.fromString(commit)).getParents())
                .map(RevCommit::name)
                .toList();
    }

    Tip tip(String commit) throws IOException {
        return tip(commit.equals(START) ? null : ObjectId.fromString(commit));
    }

    Tip tip(@Nullable ObjectId id) throws IOException {

        if (id == null) {
            return Tip.NONE;
        }

        RevCommit commit = parse(id);
        ObjectId parent =
                commit.getParentCount() == 0 ? null : commit.getParent(0).copy();
        return new Tip(id, commit.getTree().copy(), parent);
    }

    List<DiffEntry> difference(@Nullable ObjectId fromTree, @Nullable ObjectId toTree) throws IOException {
        try (ObjectReader reader = trees.newReader();
                TreeWalk walk = differing(reader, fromTree, toTree)) {
            walk.setRecursive(true);
            return DiffEntry.scan(walk);
        }
    }

    TreeWalk differing(ObjectReader reader, @Nullable ObjectId fromTree, @Nullable ObjectId toTree) throws IOException {
        TreeWalk walk = new TreeWalk(reader);
        walk.addTree(trees.read(fromTree).parser());
        walk.addTree(trees.read(toTree).parser());
        walk.setFilter(TreeFilter.ANY_DIFF);
        return walk;
    }

    List<DiffEntry> noteDifference(@Nullable ObjectId fromTree, @Nullable ObjectId toTree) throws IOException {
        List<DiffEntry> entries = new ArrayList<>(difference(fromTree, toTree));
        // A file that only became executable has not changed.
        entries.removeIf(
                entry -> !FileNames.isNote(pathOf(entry)) || Objects.equals(fileBefore(entry), fileAfter(entry)));
        return entries;
    }

    /** Null where there was no plain file. */
    static @Nullable ObjectId fileBefore(DiffEntry entry) {
        return Tree.isFile(entry.getOldMode().getBits()) ? entry.getOldId().toObjectId() : null;
    }

    static @Nullable ObjectId fileAfter(DiffEntry entry) {
        return Tree.isFile(entry.getNewMode().getBits()) ? entry.getNewId().toObjectId() : null;
    }

    static String pathOf(DiffEntry entry) {
        return entry.getChangeType() == ChangeType.DELETE ? entry.getOldPath() : entry.getNewPath();
    }

    /** Asked several times a request, so the usual case of a branch in its own file goes without JGit's caches. */
    private @Nullable ObjectId headId() throws IOException {
        String link = firstLine(new File(repository.getDirectory(), Constants.HEAD));
        String loose = link.startsWith(SYMBOLIC)
                ? firstLine(new File(repository.getCommonDirectory(), link.substring(SYMBOLIC.length())))
                : "";
        if (ObjectId.isId(loose)) {
            return ObjectId.fromString(loose);
        }
        Ref head = repository.exactRef(Constants.HEAD);
        return head == null ? null : head.getObjectId();
    }

    private static String firstLine(File file) throws IOException {
        byte[] line = new byte[256];
        try (InputStream in = new FileInputStream(file)) {
            return new String(line, 0, Math.max(0, in.read(line)), StandardCharsets.UTF_8).strip();
        } catch (FileNotFoundException e) {
            return "";
        }
    }

    /** For its fields alone: its own id is that of the plain commit. */
    RevCommit parse(ObjectId id) throws IOException {
        RevCommit commit = recentCommits.get(id);
        if (commit == null) {
            commit = RevCommit.parse(trees.bytes(id, Constants.OBJ_COMMIT));
            recentCommits.put(id.copy(), commit);
        }
        return commit;
    }
}
