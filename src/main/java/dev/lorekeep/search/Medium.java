package dev.lorekeep.search;

import dev.lorekeep.crypto.StoreKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.jspecify.annotations.Nullable;

/** How the index's files are kept. It is the one seam for encrypting them. */
interface Medium {
    Medium PLAIN = new Medium() {
        @Override
        public Directory directory(Path folder) throws IOException {
            return new MMapDirectory(folder, NoLockFactory.INSTANCE);
        }

        @Override
        public int overhead() {
            return Integer.BYTES;
        }

        @Override
        public void put(ByteBuffer record, long place, ByteBuffer into) {
            int checksum = checksum(record);
            into.put(record).putInt(checksum);
        }

        @Override
        public @Nullable ByteBuffer open(ByteBuffer kept, long place) {
            int length = kept.limit() - Integer.BYTES;
            ByteBuffer record = kept.slice(0, length);
            return checksum(record) == kept.getInt(length) ? record : null;
        }

        private static int checksum(ByteBuffer bytes) {
            CRC32C checksum = new CRC32C();
            checksum.update(bytes.duplicate());
            return (int) checksum.getValue();
        }
    };

    static Medium of(@Nullable StoreKey key) {
        return key == null ? PLAIN : new EncryptedMedium(key);
    }

    /** It takes no lock of Lucene's. */
    Directory directory(Path folder) throws IOException;

    /** How many bytes {@link #put} adds to a record. */
    int overhead();

    /** Adds a record that will stand at this place in its file, in a form that shows damage. */
    void put(ByteBuffer record, long place, ByteBuffer into);

    /** Null if it is damaged. */
    @Nullable
    ByteBuffer open(ByteBuffer kept, long place);
}
