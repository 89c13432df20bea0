package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Carries changes out and back, all or none. New files come before the instruction files that point to them, and go
 * after them, so a kill loses no line; the backup then tells the next run how to settle the rest. The caller holds the
 * lock.
 */
final class Runs {
    private Runs() {}

    static void apply(Path backups, String plan, List<Change> changes) throws IOException {
        SortedSet<String> newFolders = new TreeSet<>();
        for (Change change : changes) {
            change.refuseLinks();
            for (Path above = change.file().getParent();
                    above != null && !Files.exists(above);
                    above = above.getParent()) {
                newFolders.add(above.toString());
            }
        }
        Backup.Contents contents = new Backup.Contents(plan, changes, List.copyOf(newFolders));
        Backup backup = Backup.save(backups, contents);
        try {
            for (Change change : changes) {
                // Editors take no lock.
                if (!change.isAsBefore()) {
                    throw ErrorCode.STALE.because(
                            change.path() + " changed just now; nothing was applied, so preview again");
                }
                change.make();
            }
        } catch (IOException | RuntimeException e) {
            takeBack(backup, contents);
            throw e;
        }
        backup.advance(Backup.State.APPLIED);
    }

    /** Whether the apply that was cut off now stands: it does if it had reached an instruction file. */
    static boolean settleApply(Backup backup) throws IOException {
        Backup.Contents contents = backup.contents();
        boolean hasReached = false;
        boolean hasAllNewFiles = true;
        for (Change change : contents.changes()) {
            change.refuseLinks();
            hasReached |= hasAllNewFiles && change.existed() && !change.isAsBefore();
            hasAllNewFiles &= change.existed() || !change.isAsBefore();
        }
        if (!hasReached) {
            takeBack(backup, contents);
            return false;
        }
        for (Change change : contents.changes()) {
            if (change.isAsBefore()) {
                change.make();
            }
        }
        backup.advance(Backup.State.APPLIED);
        return true;
    }

    /** The files that an undo would overwrite or delete, though someone has written to them since. */
    static List<Path> editedSince(Backup.Contents contents) throws IOException {
        List<Path> edited = new ArrayList<>();
        for (Change change : contents.changes()) {
            change.refuseLinks();
            if (!change.isAsAfter() && !change.isAsBefore()) {
                edited.add(change.file());
            }
        }
        return edited;
    }

    /** Returns the copies that it kept of later edits. It also finishes an undo that was cut off. */
    static List<Path> undo(Backup applied) throws IOException {
        Backup backup = applied.advance(Backup.State.UNDOING);
        Backup.Contents contents = backup.contents();
        List<Path> copies = new ArrayList<>();
        for (Change change : contents.changes().reversed()) {
            change.refuseLinks();
            if (!change.isAsBefore()) {
                if (!change.isAsAfter() && Files.exists(change.file())) {
                    copies.add(backup.keep(change.file()));
                }
                change.revert();
            }
        }
        clearAway(backup, contents);
        return copies;
    }

    /** Reverts only what we wrote. */
    private static void takeBack(Backup backup, Backup.Contents contents) throws IOException {
        for (Change change : contents.changes().reversed()) {
            if (change.isAsAfter()) {
                change.revert();
            }
        }
        clearAway(backup, contents);
    }

    private static void clearAway(Backup backup, Backup.Contents contents) throws IOException {
        for (Change change : contents.changes()) {
            if (!Site.isLinked(change.file())) {
                SafeFiles.discardDraft(change.file());
            }
        }
        for (String name : contents.newFolders().reversed()) {
            Path folder = Path.of(name);
            try {
                if (Files.isDirectory(folder) && !Site.isLinked(folder)) {
                    Files.delete(folder);
                }
            } catch (DirectoryNotEmptyException e) {
                // Someone has put files of their own there.
            }
        }
        backup.advance(Backup.State.UNDONE);
    }
}
