package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.NoteIds;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.lib.ObjectId;

/**
 * Takes in a commit that was fetched. The merge is worked out and its files are written aside before the write lock is
 * taken, so that writers wait only for renames.
 */
public final class Intake {
    public static final String BY = "sync";

    /** Gives the id of the note at a path of the newest commit. */
    @FunctionalInterface
    public interface Ids {
        Optional<String> at(String path) throws IOException;
    }

    /**
     * What came in.
     *
     * @param notes how many note files changed here
     * @param conflicts how many were kept beside another
     */
    public record Received(int notes, int conflicts) {
        public static final Received NOTHING = new Received(0, 0);

        public Received plus(Received other) {
            return new Received(notes + other.notes, conflicts + other.conflicts);
        }
    }

    private record Plan(History.Tip from, ObjectId commit, int conflicts, List<Replacement> replacements) {}

    private final Store store;
    private final History history;
    private final String theirs;
    private final Ids ids;
    private final Outlines outlines;
    private final Set<Replacement> staged = new HashSet<>();

    public Intake(Store store, String theirs, Ids ids) {
        this.store = store;
        this.history = store.history();
        this.theirs = theirs;
        this.ids = ids;
        outlines = new Outlines(history);
    }

    /** After a failure the notes are as they were. Only one thread of one process may do this at a time. */
    public Received merge() throws IOException {
        if (history.ancestry().contains(history.head(), theirs)) {
            return Received.NOTHING;
        }
        refuseDuringMerge();
        try {
            Plan early = plan();
            Tasks.together(staging(early.replacements()));
            return store.write(transaction -> {
                refuseDuringMerge();
                if (!early.from().equals(history.tip()) && history.ancestry().contains(history.head(), theirs)) {
                    return Received.NOTHING;
                }
                Plan plan = early.from().equals(history.tip()) ? early : plan();
                while (adoptWhatIsInTheWay(transaction, plan)) {
                    plan = plan();
                }
                List<Replacement> replacements = writable(plan.replacements());
                transaction.advance(plan.from(), plan.commit(), replacements, staging(replacements));
                return new Received(
                        (int) replacements.stream()
                                .filter(file -> FileNames.isNote(store.coding().plainPath(file.path())))
                                .count(),
                        plan.conflicts());
            });
        } finally {
            store.write(_ -> {
                store.files().clearStaged();
                return true;
            });
        }
    }

    private void refuseDuringMerge() {
        if (store.isMidMerge()) {
            throw ErrorCode.UNAVAILABLE.because("a merge or rebase is open in " + store.folder()
                    + ", so the remote's changes wait; finish or abort it with git");
        }
    }

    private Plan plan() throws IOException {
        History.Tip ours = history.tip();
        History.Tip their = history.tip(theirs);
        ObjectId theirCommit = ObjectId.fromString(theirs);
        History.Tip base =
                history.tip(ours.commit() == null ? null : history.ancestry().base(ours.commit(), theirCommit));
        NewObjects objects = new NewObjects(store.coding());
        Instant now = store.timeAfter(List.of(ours.name(), theirs));
        TreeMerge.Merged merged = new TreeMerge(history, store.trees(), outlines, objects, new Sides(ours.name(), now))
                .merge(base.tree(), ours.tree(), their.tree());
        ObjectId commit = theirCommit;
        if (!base.equals(ours) || !Objects.equals(merged.tree(), their.tree())) {
            // The remote's commit comes first, so that its history reads as one line.
            List<ObjectId> parents = base.equals(ours)
                    ? List.of(theirCommit)
                    : List.of(theirCommit, Objects.requireNonNull(ours.commit()));
            commit = objects.addCommit(
                    merged.tree(),
                    parents,
                    new Attribution("merge", BY, now, null, null),
                    "changes from another machine");
            Tasks.together(objects.writes(store.repository()));
        }
        return new Plan(ours, commit, merged.conflicts(), store.replacements(ours.name(), commit.name()));
    }

    /** Returns whether that made a commit, which the plan then lacks. */
    private boolean adoptWhatIsInTheWay(Transaction transaction, Plan plan) throws IOException {
        Ignores ignores = new Ignores(store.files());
        List<String> edited = new ArrayList<>();
        for (Replacement file : plan.replacements()) {
            if (FileNames.isNote(file.path()) && isEdited(file)) {
                if (file.before() == null && ignores.isIgnored(file.path(), false)) {
                    throw inTheWay(file.path());
                }
                edited.add(file.path());
            }
        }
        // One that cannot be committed is kept beside the file that replaces it.
        transaction.adopt(edited);
        return !plan.from().equals(history.tip());
    }

    /** A file that is no note, and that the user has changed, stays as it is. */
    private List<Replacement> writable(List<Replacement> replacements) throws IOException {
        Set<String> deleted = new HashSet<>();
        List<Replacement> writable = new ArrayList<>();
        for (Replacement file : replacements) {
            String obstacle = file.after() == null ? null : store.files().fileOnTheWayTo(file.path());
            if (obstacle != null && !deleted.contains(obstacle)) {
                throw inTheWay(obstacle);
            }
            if (FileNames.isNote(file.path()) || !isEdited(file)) {
                writable.add(file);
                deleted.add(file.after() == null ? file.path() : "");
            } else {
                store.files().unstage(file);
            }
        }
        return writable;
    }

    private boolean isEdited(Replacement file) throws IOException {
        return !store.files().holds(file.path(), file.before())
                && !store.files().holds(file.path(), file.after());
    }

    private LorekeepException inTheWay(String path) {
        return ErrorCode.EXISTS.because(
                store.folder().resolve(path) + " is not in Git, and stands where the remote has notes; move it away");
    }

    private List<Chore.Work> staging(List<Replacement> replacements) {
        List<Replacement> missing = replacements.stream()
                .filter(file -> staged.add(file) || !store.files().isStaged(file))
                .toList();
        return store.committer().staging(missing);
    }

    /** When each side last changed each file, which is looked up only once the two have changed the same one. */
    private final class Sides implements TreeMerge.Circumstances {
        private final String ours;
        private final Instant now;
        private final Map<String, Map<String, Instant>> times = new HashMap<>();

        Sides(String ours, Instant now) {
            this.ours = ours;
            this.now = now;
        }

        @Override
        public boolean isOursLater(Leaf our, Leaf their) throws IOException {
            int order = changed(our.path(), ours, theirs).compareTo(changed(their.path(), theirs, ours));
            return (order != 0
                            ? order
                            : (our.id().name() + our.path())
                                    .compareTo(their.id().name() + their.path()))
                    > 0;
        }

        @Override
        public String idOf(String ourPath) throws IOException {
            return ids.at(ourPath).orElse(NoteIds.fromPath(ourPath));
        }

        @Override
        public Instant now() {
            return now;
        }

        private Instant changed(String path, String side, String other) throws IOException {
            Map<String, Instant> byPath = times.get(side);
            if (byPath == null) {
                byPath = new HashMap<>();
                for (String commit : history.ancestry().only(side, List.of(other))) {
                    History.Tip tip = history.tip(commit);
                    for (DiffEntry entry : history.parents(commit).size() > 1
                            ? List.<DiffEntry>of()
                            : history.difference(history.tip(tip.parent()).tree(), tip.tree())) {
                        byPath.merge(
                                History.pathOf(entry),
                                history.timeOf(commit),
                                BinaryOperator.maxBy(Comparator.naturalOrder()));
                    }
                }
                times.put(side, byPath);
            }
            return byPath.getOrDefault(path, Instant.EPOCH);
        }
    }
}
