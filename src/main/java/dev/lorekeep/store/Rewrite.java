package dev.lorekeep.store;

import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * A history as it would be had the purged notes never been in it. It depends on the commits and the epoch alone, so
 * machines that share commits still share them afterwards, and what each had not sent stays on top.
 */
final class Rewrite {

    // Their reasons are Lorekeep's own words, by which later runs know them.
    private static final Set<String> KEEPS_REASON = Set.of("import", "capture", "undo");

    /**
     * What a commit became.
     *
     * @param commit null if nothing is left of it or of its ancestors
     * @param erased the paths that its tree lost, each with the id that its file states, or empty
     */
    private record Image(
            @Nullable ObjectId commit, @Nullable ObjectId tree, Map<String, String> erased) {
        static final Image NONE = new Image(null, null, Map.of());
    }

    private final Store store;
    private final History history;
    private final Condemned condemned;
    private final boolean writes;
    private final Map<String, Image> images = new HashMap<>(Map.of(History.START, Image.NONE));
    private final List<String> heads = new ArrayList<>();

    private NewObjects objects;

    /** @param writes false to learn only what would be erased */
    Rewrite(Store store, Epoch epoch, boolean writes) {
        this.store = store;
        this.history = store.history();
        this.condemned = new Condemned(history, epoch);
        this.writes = writes;
        objects = new NewObjects(store.coding());
    }

    /** Commits that an earlier call has been through cost nothing. */
    String of(String head) throws IOException {
        for (String commit : history.ancestry().only(head, heads)) {
            if (!images.containsKey(commit)) {
                images.put(commit, imageOf(commit));
            }
            if (objects.weight() > Transaction.BATCH_BYTES) {
                flush();
            }
        }
        flush();
        heads.add(head);
        ObjectId commit = image(head).commit();
        return commit == null ? History.START : commit.name();
    }

    Set<String> erasedFrom(String commit) {
        return image(commit).erased().keySet();
    }

    int versionsErased() {
        return condemned.count();
    }

    private void flush() throws IOException {
        Tasks.together(objects.writes(store.repository()));
        objects = new NewObjects(store.coding());
    }

    private Image image(String commit) {
        return Objects.requireNonNull(images.get(commit));
    }

    private Image imageOf(String name) throws IOException {
        Commit commit = history.commit(name);
        RevCommit raw = history.parse(ObjectId.fromString(name));
        List<Image> parents = commit.parents().stream().map(this::image).toList();
        Map<String, String> before = new HashMap<>();
        parents.forEach(parent -> before.putAll(parent.erased()));
        Map<String, String> erased = new HashMap<>(before);
        Set<String> left = new HashSet<>();
        for (FileChange change : commit.changes()) {
            String id = change.before() == null
                    ? null
                    : erased.remove(change.before().path());
            if (id != null) {
                left.add(id);
            }
        }
        Map<String, String> found = condemned.in(commit, before, left);
        erased.putAll(found);
        boolean touches = !left.isEmpty() || !found.isEmpty();
        if (commit.isMerge()) {
            // A path that one parent lost may be another note's in the other, and each parent's changes are listed.
            for (String path : List.copyOf(erased.keySet())) {
                if (history.file(name, path) == null) {
                    erased.remove(path);
                }
            }
        }
        Map<String, String> shared =
                parents.isEmpty() || !erased.equals(parents.getFirst().erased())
                        ? erased
                        : parents.getFirst().erased();
        return writes
                ? rewritten(commit, raw, parents, shared, touches)
                : new Image(ObjectId.fromString(name), null, shared);
    }

    private Image rewritten(
            Commit commit, RevCommit raw, List<Image> parents, Map<String, String> erased, boolean touches)
            throws IOException {
        List<ObjectId> kept = new ArrayList<>();
        for (Image parent : parents) {
            if (parent.commit() != null && !kept.contains(parent.commit())) {
                kept.add(parent.commit());
            }
        }
        if (!touches
                && erased.isEmpty()
                && kept.stream().map(ObjectId::name).toList().equals(commit.parents())) {
            return new Image(ObjectId.fromString(commit.id()), raw.getTree().copy(), erased);
        }
        Map<String, @Nullable Leaf> removals = new HashMap<>();
        erased.keySet().forEach(path -> removals.put(path, null));
        ObjectId tree = erased.isEmpty()
                ? raw.getTree().copy()
                : store.trees().edit(raw.getTree().copy(), removals, objects);
        Image only = parents.stream()
                .filter(parent -> parent.commit() != null)
                .findFirst()
                .orElse(Image.NONE);
        if (kept.size() < 2 && (touches || commit.isMerge()) && Objects.equals(tree, only.tree())) {
            return new Image(only.commit(), tree, erased);
        }
        String message = touches ? messageWithoutNames(commit) : raw.getFullMessage();
        return new Image(
                objects.addCommit(tree, kept, raw.getAuthorIdent(), raw.getCommitterIdent(), message), tree, erased);
    }

    private static String messageWithoutNames(Commit commit) {
        Attribution by = commit.attribution();
        String reason = by.action() != null && KEEPS_REASON.contains(by.action()) ? by.reason() : null;
        return commit.isByGit()
                ? "Change notes\n"
                : new Attribution(by.action(), by.by(), by.at(), reason, by.change(), by.user()).message("notes");
    }
}
