package dev.lorekeep.search;

import dev.lorekeep.crypto.StoreKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.jspecify.annotations.Nullable;

/** Index files that show only their sizes. What fails its tag counts as damaged, and is made again from the notes. */
record EncryptedMedium(StoreKey key) implements Medium {
    @Override
    public Directory directory(Path folder) throws IOException {
        return new EncryptedDirectory(new MMapDirectory(folder, NoLockFactory.INSTANCE), key);
    }

    @Override
    public int overhead() {
        return StoreKey.OVERHEAD;
    }

    @Override
    public void put(ByteBuffer record, long place, ByteBuffer into) {
        into.put(key.hide(bytes(record), context(place)));
    }

    @Override
    public @Nullable ByteBuffer open(ByteBuffer kept, long place) {
        byte[] record = key.reveal(bytes(kept), context(place));
        return record == null ? null : ByteBuffer.wrap(record);
    }

    private static byte[] context(long place) {
        return ByteBuffer.allocate(Long.BYTES).putLong(place).array();
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }
}
