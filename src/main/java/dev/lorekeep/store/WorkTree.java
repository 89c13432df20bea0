package dev.lorekeep.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** The note files that the user sees. No link is ever followed, so nothing outside the folder is read or written. */
final class WorkTree {

    private final Path root;
    private final Path scratch;

    WorkTree(Path root, Path scratch) {
        this.root = root;
        this.scratch = scratch;
    }

    Path resolve(String path) {
        return root.resolve(path);
    }

    /** Null where there is no such file. Fails where there is one that cannot be a note. */
    byte @Nullable [] read(String path) throws IOException {
        Path file = resolve(path);
        if (!isReachable(file.resolveSibling(""))) {
            return null;
        }
        return readFile(file);
    }

    /** Whether the file has exactly this content, or with null, is absent. */
    boolean holds(String path, @Nullable ObjectId blob) throws IOException {
        try {
            byte[] bytes = read(path);
            return Objects.equals(blob, bytes == null ? null : NewObjects.blobId(bytes));
        } catch (LorekeepException e) {
            return false;
        }
    }

    /** Does all that can fail about changing a file, leaving only renames for {@link #place}. */
    void stage(Replacement replacement, byte @Nullable [] bytes) throws IOException {
        Path folder = resolve(replacement.path()).resolveSibling("");
        boolean exists = isReachable(folder);
        // A file that the same commit deletes may still stand where the folder will.
        boolean isBlocked = !exists && fileOnTheWayTo(replacement.path()) != null;
        if (!exists && !isBlocked && bytes != null) {
            Files.createDirectories(folder);
        }
        if (exists && !Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
        if (bytes != null) {
            Disk.write(staged(replacement), bytes);
            Disk.copyPermissions(resolve(replacement.path()), staged(replacement));
        }
    }

    boolean isStaged(Replacement replacement) {
        return replacement.after() != null && Files.exists(staged(replacement));
    }

    void unstage(Replacement replacement) throws IOException {
        Files.deleteIfExists(staged(replacement));
    }

    /** The path of what is no folder, and stands where this file needs one. */
    @Nullable
    String fileOnTheWayTo(String path) throws IOException {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            BasicFileAttributes attributes = attributes(resolve(path.substring(0, slash)));
            if (attributes == null || !attributes.isDirectory()) {
                return attributes == null ? null : path.substring(0, slash);
            }
        }
        return null;
    }

    /** Puts the staged file in place, or deletes the file. */
    void place(Replacement replacement) throws IOException {
        Path file = resolve(replacement.path());
        BasicFileAttributes old = isReachable(file.resolveSibling("")) ? attributes(file) : null;
        if (old != null && (replacement.after() != null || !old.isDirectory())) {
            Files.move(file, displaced(replacement.path()), ATOMIC_MOVE);
        }
        if (replacement.after() != null) {
            if (old == null && !Files.isDirectory(file.resolveSibling(""))) {
                Files.createDirectories(file.resolveSibling(""));
            }
            Files.move(staged(replacement), file, ATOMIC_MOVE);
        }
        settleDisplaced(replacement.path(), replacement.before());
    }

    /** Deletes the file whatever it holds, and the hand edits that were kept beside it. */
    void erase(String path) throws IOException {
        Path file = resolve(path);
        if (isReachable(file.resolveSibling(""))) {
            for (Path sibling : Disk.list(file.resolveSibling(""))) {
                if (sibling.equals(file) || sibling.getFileName().toString().startsWith(handEditPrefix(path))) {
                    Files.deleteIfExists(sibling);
                }
            }
        }
        Files.deleteIfExists(displaced(path));
    }

    boolean hasDisplaced(String path) {
        return Files.exists(displaced(path), NOFOLLOW_LINKS);
    }

    /** An editor may have saved between our last look and the rename. Its text then stays, as a note of its own. */
    void settleDisplaced(String path, @Nullable ObjectId expected) throws IOException {
        if (!hasDisplaced(path)) {
            return;
        }
        Path displaced = displaced(path);
        if (isUnchanged(displaced, expected)
                || (Files.isDirectory(displaced, NOFOLLOW_LINKS)
                        && Disk.list(displaced).isEmpty())) {
            Files.delete(displaced);
            return;
        }
        String name = handEditPrefix(path) + System.currentTimeMillis() + ")";
        Files.move(displaced, resolve(path).resolveSibling(name + FileNames.EXTENSION));
    }

    /** Removes what a write that never committed had staged. */
    void clearStaged() throws IOException {
        for (Path file : Disk.list(scratch)) {
            if (file.toString().endsWith(".new")) {
                Files.delete(file);
            }
        }
    }

    static @Nullable BasicFileAttributes attributes(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static String handEditPrefix(String path) {
        return Text.head(FileNames.stem(path), 60) + FileNames.HAND_EDIT;
    }

    private static boolean isUnchanged(Path file, @Nullable ObjectId expected) throws IOException {
        try {
            byte[] bytes = readFile(file);
            return bytes != null && NewObjects.blobId(bytes).equals(expected);
        } catch (LorekeepException e) {
            return false;
        }
    }

    private static byte @Nullable [] readFile(Path file) throws IOException {
        BasicFileAttributes attributes = attributes(file);
        if (attributes == null || attributes.isDirectory()) {
            return null;
        }
        if (!attributes.isRegularFile()) {
            throw notPlain("it");
        }
        if (attributes.size() > Limits.FILE_BYTES) {
            throw Limits.noteTooLarge();
        }
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            return in.readNBytes(Limits.FILE_BYTES + 1);
        } catch (NoSuchFileException e) {
            return null;
        } catch (AccessDeniedException e) {
            throw ErrorCode.UNAVAILABLE.because("the file cannot be read; check its permissions", e);
        }
    }

    /** Whether the folder exists. Fails if the way to it leads through a link. */
    private boolean isReachable(Path folder) throws IOException {
        if (folder.equals(root)) {
            return true;
        }
        BasicFileAttributes attributes = isReachable(folder.resolveSibling("")) ? attributes(folder) : null;
        if (attributes != null && attributes.isSymbolicLink()) {
            throw notPlain(root.relativize(folder).toString());
        }
        return attributes != null && attributes.isDirectory();
    }

    private static LorekeepException notPlain(String what) {
        return ErrorCode.INVALID.because(
                what + " is a link or a special file, which Lorekeep does not follow; " + "replace it with a copy");
    }

    private Path staged(Replacement replacement) {
        return scratch.resolve(Hashes.hex(replacement.path() + replacement.after()) + ".new");
    }

    private Path displaced(String path) {
        return scratch.resolve(Hashes.hex(path) + ".old");
    }
}
