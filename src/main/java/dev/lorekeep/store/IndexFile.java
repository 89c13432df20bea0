package dev.lorekeep.store;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.errors.LockFailedException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** The file {@code .git/index}. Parsing a large one is slow, so that is done again only when its checksum has changed. */
final class IndexFile {
    @FunctionalInterface
    interface Rewrite {
        void copy(DirCache old, DirCacheBuilder next) throws IOException;
    }

    private final Repository repository;
    private final File file;
    private DirCache parsed = DirCache.newInCore();
    private ObjectId checksum = ObjectId.zeroId();

    IndexFile(Repository repository) {
        this.repository = repository;
        file = repository.getIndexFile();
    }

    synchronized DirCache read() throws IOException {
        ObjectId before = checksumOf(file);
        // Git leaves zeros where it is told to skip the checksum.
        if (before.equals(ObjectId.zeroId()) || !before.equals(checksum)) {
            parsed = DirCache.read(file, repository.getFS());
            checksum = before.equals(checksumOf(file)) ? before : ObjectId.zeroId();
        }
        return parsed;
    }

    /** Fails with {@link LockFailedException} while the {@code git} command has it locked. */
    synchronized void rewrite(Rewrite rewrite) throws IOException {
        DirCache next = new DirCache(file, repository.getFS());
        if (!next.lock()) {
            throw new LockFailedException(file);
        }
        try {
            DirCacheBuilder builder = next.builder();
            rewrite.copy(read(), builder);
            builder.finish();
            next.write();
            ObjectId written = checksumOf(new File(file + Constants.LOCK_SUFFIX));
            if (!next.commit()) {
                throw new LockFailedException(file);
            }
            parsed = next;
            checksum = written;
        } finally {
            next.unlock();
        }
    }

    private static ObjectId checksumOf(File file) throws IOException {
        byte[] last = new byte[Constants.OBJECT_ID_LENGTH];
        try (RandomAccessFile open = new RandomAccessFile(file, "r")) {
            open.seek(Math.max(0, open.length() - last.length));
            open.readFully(last);
            return ObjectId.fromRaw(last);
        } catch (FileNotFoundException e) {
            return ObjectId.zeroId();
        }
    }
}
