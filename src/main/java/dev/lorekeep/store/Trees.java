package dev.lorekeep.store;

import dev.lorekeep.system.Caches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Reads and edits Git trees. A write touches only the trees on its path, which the last write left in a cache. */
final class Trees {
    private static final int CACHED = 24;

    private final Repository repository;
    private final Coding coding;
    private final Map<ObjectId, Tree> cache = Caches.leastRecentlyUsed(CACHED);

    Trees(Repository repository, Coding coding) {
        this.coding = coding;
        this.repository = repository;
    }

    /** A reader that shares the cache. */
    ObjectReader newReader() {
        ObjectReader plain = coding.reader(repository.newObjectReader());
        return new ObjectReader.Filter() {
            @Override
            protected ObjectReader delegate() {
                return plain;
            }

            @Override
            public ObjectLoader open(AnyObjectId id, int type) throws IOException {
                return type == Constants.OBJ_TREE
                        ? new ObjectLoader.SmallObject(type, read(id.copy()).raw())
                        : plain.open(id, type);
            }
        };
    }

    byte[] bytes(ObjectId id, int type) throws IOException {
        try (ObjectReader reader = coding.reader(repository.newObjectReader())) {
            return reader.open(id, type).getCachedBytes(Integer.MAX_VALUE);
        }
    }

    /** A null id stands for a folder that does not exist, which is empty. */
    Tree read(@Nullable ObjectId id) throws IOException {
        if (id == null) {
            return Tree.EMPTY;
        }
        Tree tree = cache.get(id);
        if (tree == null) {
            tree = new Tree(bytes(id, Constants.OBJ_TREE));
            cache.put(id, tree);
        }
        return tree;
    }

    @Nullable
    ObjectId folder(@Nullable ObjectId root, String path) throws IOException {
        ObjectId tree = root;
        for (String name : path.isEmpty() ? new String[0] : path.split("/", -1)) {
            tree = read(tree).find(name, FileMode.TREE);
        }
        return tree;
    }

    @Nullable
    ObjectId file(@Nullable ObjectId root, String path) throws IOException {
        int slash = path.lastIndexOf('/');
        return read(folder(root, path.substring(0, Math.max(slash, 0))))
                .find(path.substring(slash + 1), FileMode.REGULAR_FILE);
    }

    /** The tree with these paths set, or removed. Null when nothing is left in it. */
    @Nullable
    ObjectId edit(@Nullable ObjectId id, Map<String, @Nullable Leaf> leaves, NewObjects objects) throws IOException {
        Tree tree = read(id);
        List<Tree.Edit> edits = new ArrayList<>();
        Map<String, Map<String, @Nullable Leaf>> byFolder = new HashMap<>();
        leaves.forEach((path, leaf) -> {
            int slash = path.indexOf('/');
            if (slash < 0) {
                edits.add(
                        leaf == null
                                ? new Tree.Edit(path, FileMode.REGULAR_FILE, null)
                                : new Tree.Edit(path, leaf.mode(), leaf.id()));
                if (leaf != null && tree.find(path, FileMode.TREE) != null) {
                    byFolder.computeIfAbsent(path, _ -> new HashMap<>());
                }
            } else {
                byFolder.computeIfAbsent(path.substring(0, slash), _ -> new HashMap<>())
                        .put(path.substring(slash + 1), leaf);
            }
        });
        for (var folder : byFolder.entrySet()) {
            ObjectId edited = edit(tree.find(folder.getKey(), FileMode.TREE), folder.getValue(), objects);
            boolean becomesFile = leaves.get(folder.getKey()) != null;
            edits.add(new Tree.Edit(folder.getKey(), FileMode.TREE, becomesFile ? null : edited));
            // A file and a folder of one name sort apart, so neither replaces the other by itself.
            if (edited != null && !leaves.containsKey(folder.getKey())) {
                edits.add(new Tree.Edit(folder.getKey(), FileMode.REGULAR_FILE, null));
            }
        }
        Tree edited = tree.with(edits);
        if (edited.size() == 0) {
            return null;
        }
        ObjectId editedId = objects.add(Constants.OBJ_TREE, edited.raw());
        cache.put(editedId, edited);
        return editedId;
    }
}
