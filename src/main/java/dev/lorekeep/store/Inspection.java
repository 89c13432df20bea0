package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import java.io.IOException;
import java.util.List;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/** Checks fetched commits before anything builds on them, since the index must be able to follow each. */
public final class Inspection {
    /** How the refusal of a team's repository begins. */
    public static final String TEAM_REPOSITORY = "the remote is a team server's repository";

    private static final int MOST_ENTRIES = 1_000_000;
    private static final int DEEPEST = 100;

    private final Store store;
    private final History history;

    public Inspection(Store store) {
        this.store = store;
        this.history = store.history();
    }

    /** Fails with the reason why they cannot be taken in. */
    public void check(String theirs) throws IOException {
        checkShape(theirs);
        for (String commit : history.ancestry().only(theirs, List.of(history.head()))) {
            new Tampering(store).requireGenuine(commit, "on the remote", "remove it from the remote's history");
        }
        new StoreFormat(history).isRecordedIn(theirs);
    }

    /** A refusal as it may be saved or logged, since an encrypted store's file names must not reach the disk. */
    public static String withoutNames(String reason) {
        int names = reason.indexOf(Tampering.CHANGES);
        return names < 0 ? reason : reason.substring(0, names);
    }

    /** The part that needs no key. */
    public void checkShape(String theirs) throws IOException {
        History stored = store.stored();
        try {
            for (String commit : stored.ancestry().only(theirs, List.of(stored.head()))) {
                History.Tip tip = stored.tip(commit);
                checkDifference(stored, stored.tip(tip.parent()).tree(), tip.tree());
            }
        } catch (MissingObjectException | IncorrectObjectTypeException | LargeObjectException e) {
            throw ErrorCode.INVALID.because("the remote's history is incomplete or damaged; run git fsck there", e);
        }
    }

    /** Serving a person's memory to a team would show them all of it. */
    public void refusePersonal(String theirs) throws IOException {
        if (new StoreFormat(history).isRecordedIn(theirs)
                && history.text(theirs, TeamMark.PATH).isEmpty()) {
            throw ErrorCode.FORBIDDEN.because(
                    "the remote is a person's own memory; set team.owner to serve it to them, or give the team an empty repository");
        }
    }

    /** A remote that is new to this store is also judged by its folders. */
    public void refuseTeams(String theirs, boolean isFirst) throws IOException {
        ObjectId tree = history.tip(theirs).tree();
        boolean hasUsers = isFirst
                && store.trees().folder(tree, "users") != null
                && store.trees().folder(history.tip().tree(), "users") == null;
        if (hasUsers || store.trees().file(tree, TeamMark.PATH) != null) {
            throw ErrorCode.FORBIDDEN.because(TEAM_REPOSITORY + " (it has " + (hasUsers ? "users/" : TeamMark.PATH)
                    + "); connect to that server instead, and sync with a private repository of your own");
        }
    }

    private static void checkDifference(History history, @Nullable ObjectId from, @Nullable ObjectId to)
            throws IOException {
        try (ObjectReader reader = history.trees().newReader();
                TreeWalk walk = history.differing(reader, from, to)) {
            for (int entries = 0; walk.next(); entries++) {
                if (entries > MOST_ENTRIES || walk.getDepth() > DEEPEST) {
                    throw ErrorCode.TOO_LARGE.because(
                            "a commit on the remote changes over a million files, or nests folders over " + DEEPEST
                                    + " deep; remove it from the remote's history");
                }
                if (walk.isSubtree()) {
                    walk.enterSubtree();
                } else if (walk.getFileMode(1).getObjectType() == Constants.OBJ_BLOB) {
                    history.sizeOf(walk.getObjectId(1));
                }
            }
        }
    }
}
