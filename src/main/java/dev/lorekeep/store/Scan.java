package dev.lorekeep.store;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** Finds the paths where the files differ from a commit. It takes no lock, so what it finds is only a suspicion. */
final class Scan {
    private record Seen(String path, ObjectId blob, BasicFileAttributes onDisk) {}

    private final WorkTree files;
    private final Trees trees;
    private final History history;
    private final @Nullable ObjectId root;
    private final CompletableFuture<DirCache> knownTimes;
    private final Queue<Seen> unchecked = new ArrayDeque<>();
    private final Ignores ignores;
    private final boolean watchesAll;
    private final SortedSet<String> differing = new TreeSet<>();
    private final List<String> readInVain = new ArrayList<>();

    /** @param knownTimes Git's index, which may still be being read while the first files are looked at */
    Scan(Store store, CompletableFuture<DirCache> knownTimes) throws IOException {
        files = store.files();
        history = store.stored();
        trees = history.trees();
        watchesAll = store.label() != null;
        root = history.tip().tree();
        this.knownTimes = knownTimes;
        ignores = new Ignores(files);
    }

    SortedSet<String> differing() {
        return differing;
    }

    /** Unchanged files whose size and time Git's index does not vouch for. */
    List<String> readInVain() {
        return readInVain;
    }

    /** Java shows the bytes of a name that is not UTF-8 as this character, and cannot open it by that name. */
    static boolean isMisspelt(String path) {
        return FileNames.isMarkdown(path) && path.indexOf('\uFFFD') >= 0;
    }

    /** Looks at files and folders, which may be gone. The empty path is the whole store. */
    Scan of(Collection<String> paths) throws IOException {
        for (String path : paths) {
            visit(path, path.isEmpty() ? null : trees.file(root, path), trees.folder(root, path));
        }
        check();
        return this;
    }

    private void visit(String path, @Nullable ObjectId blob, @Nullable ObjectId tree) throws IOException {
        if ((blob != null || tree != null) && Withheld.isTooLong(path)) {
            return;
        }
        BasicFileAttributes onDisk = attributes(path);
        boolean isFolder = onDisk != null && onDisk.isDirectory();
        if (onDisk == null && isMisspelt(path)) {
            differing.add(path);
            return;
        }
        if (blob == null && tree == null && (onDisk == null || ignores.isIgnored(path, isFolder))) {
            return;
        }
        if (onDisk != null && onDisk.isSymbolicLink()) {
            if (watchesAll || FileNames.isMarkdown(path) || Files.isDirectory(files.resolve(path))) {
                differing.add(path);
            }
            return;
        }
        if (isFolder || tree != null) {
            visitFolder(path, tree);
        }
        if ((watchesAll || FileNames.isMarkdown(path)) && (blob != null || (onDisk != null && !isFolder))) {
            visitFile(path, blob, onDisk);
        }
    }

    private void visitFile(String path, @Nullable ObjectId blob, @Nullable BasicFileAttributes onDisk)
            throws IOException {
        if (blob == null || onDisk == null) {
            if (blob == null || !Withheld.is(Leaf.file(path, blob), history)) {
                differing.add(path);
            }
        } else {
            unchecked.add(new Seen(path, blob, onDisk));
            if (knownTimes.isDone()) {
                check();
            }
        }
    }

    private void check() throws IOException {
        DirCache index = Tasks.await(knownTimes);
        for (Seen file = unchecked.poll(); file != null; file = unchecked.poll()) {
            if (!GitIndex.vouchesFor(index.getEntry(file.path()), file.blob(), file.onDisk())) {
                (files.holds(file.path(), file.blob()) ? readInVain : differing).add(file.path());
            }
        }
    }

    private void visitFolder(String path, @Nullable ObjectId tree) throws IOException {
        Tree committed = trees.read(tree);
        Set<String> names = new HashSet<>();
        for (int entry = 0; entry < committed.size(); entry++) {
            names.add(committed.name(entry));
        }
        try {
            Disk.list(files.resolve(path))
                    .forEach(file -> names.add(file.getFileName().toString()));
            for (String name : names) {
                if (!FileNames.belongsToTools(name)) {
                    visit(
                            path.isEmpty() ? name : path + "/" + name,
                            committed.find(name, FileMode.REGULAR_FILE),
                            committed.find(name, FileMode.TREE));
                }
            }
        } catch (AccessDeniedException e) {
            // Notes that cannot be seen have not been deleted.
            differing.add(path);
        } catch (NoSuchFileException e) {
            visitFolder(path, tree);
        }
    }

    private @Nullable BasicFileAttributes attributes(String path) throws IOException {
        Path file = files.resolve(path);
        try {
            return WorkTree.attributes(file);
        } catch (IOException e) {
            if (Files.isDirectory(file.resolveSibling(""))) {
                throw e;
            }
            return null; // a file took the place of its folder
        }
    }
}
