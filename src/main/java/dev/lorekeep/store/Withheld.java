package dev.lorekeep.store;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.util.SystemReader;

/**
 * What stays in Git and is never written into the notes folder, since a remote could harm the machine with it: links,
 * tools' settings, huge files and names that a file system refuses. Its absence is no deletion.
 */
final class Withheld {
    private static final int LONGEST_NAME_BYTES = 255;
    private static final int LONGEST_PATH_BYTES = 700;
    private static final Pattern OWN_STATE =
            Pattern.compile("\\.lorekeep/(format|key|team|(projects|purged|dismissed)/[\\w.-]+)");

    private Withheld() {}

    static boolean is(Leaf leaf, History history) throws IOException {
        return !leaf.isFile() || byName(leaf.path()) || history.sizeOf(leaf.id()) > Limits.FILE_BYTES;
    }

    static boolean byName(String path) {
        int slash = path.lastIndexOf('/');
        String name = path.substring(slash + 1);
        // A file without an extension could stand where a project's folder belongs.
        boolean isWanted = (FileNames.isOutsideToolFolders(path) && name.contains("."))
                || (name.equals(".gitignore") && FileNames.isOutsideToolFolders(path.substring(0, slash + 1)))
                || OWN_STATE.matcher(path).matches();
        return !isWanted || isTooLong(path) || !isAllowed(path);
    }

    static boolean isTooLong(String path) {
        return path.length() > LONGEST_NAME_BYTES / 3
                && (Text.utf8(path).length > LONGEST_PATH_BYTES
                        || Stream.of(path.split("/", -1))
                                .anyMatch(name -> Text.utf8(name).length > LONGEST_NAME_BYTES));
    }

    static boolean isAllowed(String path) {
        try {
            SystemReader.getInstance().checkPath(path);
            return true;
        } catch (CorruptObjectException e) {
            return false;
        }
    }
}
