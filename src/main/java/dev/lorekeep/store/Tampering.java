package dev.lorekeep.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.ObjectId;

/** Names what was done to an encrypted store from outside. None of it is ever taken in. */
final class Tampering {
    /** What comes before the names of files in a refusal. */
    static final String CHANGES = ". It changes ";

    private static final int FILES_NAMED = 5;

    private final Store store;
    private final History stored;

    Tampering(Store store) {
        this.store = store;
        stored = store.stored();
    }

    /** These are paths of notes, or of files in the notes folder. */
    List<Problem> inFiles(Collection<String> paths) throws IOException {
        ObjectId tree = stored.tip().tree();
        List<Problem> problems = new ArrayList<>();
        for (String given : paths) {
            boolean isOnDisk = Files.exists(store.files().resolve(given), NOFOLLOW_LINKS);
            String path = isOnDisk || given.startsWith(EncryptedCoding.FOLDER + "/")
                    ? given
                    : store.coding().storedPath(given);
            ObjectId blob = stored.trees().file(tree, path);
            if (blob == null && isOnDisk) {
                problems.add(
                        new Problem(
                                path,
                                ErrorCode.INVALID,
                                "it was put into an encrypted store from outside; move it out of the folder, and lorekeep import it if it is a note"));
            } else if (blob != null
                    && !Withheld.is(Leaf.file(path, blob), stored)
                    && !store.files().holds(path, blob)) {
                problems.add(new Problem(
                        store.coding().plainPath(path),
                        ErrorCode.INVALID,
                        "its encrypted file was altered, swapped or removed, so the copy in Git is used; to mend it, run git -C \""
                                + store.folder() + "\" checkout HEAD -- " + path));
            }
        }
        return problems;
    }

    /** Fails, naming the files, unless the commit was made with the key. */
    void requireGenuine(String commit, String where, String remedy) throws IOException {
        if (store.label() == null) {
            return;
        }
        try {
            store.history().tip(commit);
        } catch (LorekeepException e) {
            History.Tip tip = stored.tip(commit);
            List<String> files = stored.difference(stored.tip(tip.parent()).tree(), tip.tree()).stream()
                    .map(entry -> Text.oneLine(store.coding().plainPath(History.pathOf(entry))))
                    .toList();
            throw ErrorCode.INVALID.because(
                    "the commit " + Commit.changeOf(commit) + " " + where + " was not made with the store's key; "
                            + remedy
                            + (files.isEmpty()
                                    ? ""
                                    : CHANGES
                                            + files.stream().limit(FILES_NAMED).collect(Collectors.joining(", "))
                                            + (files.size() > FILES_NAMED ? " and more" : "")),
                    e);
        }
    }
}
