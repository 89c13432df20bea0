package dev.lorekeep.search;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lorekeep.embedding.Vector;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.lucene.internal.hppc.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * One model's vectors, in two files that only grow. {@code pooled} has the centre and then a record of fixed size
 * for each passage; {@code tokens} has the token signs that those point to. Nothing is flushed: every record has a
 * checksum, and one that fails it is made again. Writers must hold the folder's lock.
 */
final class VectorFiles implements Closeable {
    private static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;
    private static final int MOST_DIMENSIONS = 1 << 14;
    private static final int RECORDS_READ_AT_ONCE = 2_048;
    /** In a record: the passage's key, where its tokens start, how many longs they are, and then its pooled signs. */
    static final int KEY = 0;

    static final int TOKENS_START = 1;
    static final int TOKENS_LENGTH = 2;
    static final int SIGNS = 3;

    @FunctionalInterface
    interface Records {
        void add(long[] record);
    }

    private final Path folder;
    private final Medium medium;
    private final FileChannel pooled;
    private final FileChannel tokens;
    private final @Nullable Object identity;
    private final Centre centre;
    private final long headerBytes;
    private long read;

    private VectorFiles(
            Path folder, Medium medium, FileChannel pooled, FileChannel tokens, Centre centre, long headerBytes)
            throws IOException {
        this.folder = folder;
        this.medium = medium;
        this.pooled = pooled;
        this.tokens = tokens;
        this.identity = identity(folder);
        this.centre = centre;
        this.headerBytes = headerBytes;
        this.read = headerBytes;
    }

    /** Null where the files are missing or have no usable centre. */
    static @Nullable VectorFiles open(Path folder, Medium medium) throws IOException {
        if (!Files.exists(folder.resolve("pooled")) || !Files.exists(folder.resolve("tokens"))) {
            return null;
        }
        Set<StandardOpenOption> access =
                Files.isWritable(folder.resolve("pooled")) ? Set.of(READ, WRITE) : Set.of(READ);
        FileChannel pooled = FileChannel.open(folder.resolve("pooled"), access);
        long[] sizes = readChecked(medium, pooled, 0, 2);
        long[] floats = sizes == null || sizes[0] + sizes[1] > 2 * MOST_DIMENSIONS
                ? null
                : readChecked(medium, pooled, bytesOf(medium, 2), (int) (sizes[0] + sizes[1]));
        if (sizes == null || floats == null) {
            pooled.close();
            return null;
        }
        Centre centre = new Centre(vector(floats, 0, (int) sizes[0]), vector(floats, (int) sizes[0], (int) sizes[1]));
        FileChannel tokens = FileChannel.open(folder.resolve("tokens"), access);
        return new VectorFiles(
                folder, medium, pooled, tokens, centre, bytesOf(medium, 2) + bytesOf(medium, floats.length));
    }

    static void create(Path folder, Medium medium, Centre centre) throws IOException {
        long[] sizes = {centre.pooled().dimensions(), centre.token().dimensions()};
        long[] floats = new long[(int) (sizes[0] + sizes[1])];
        for (int i = 0; i < floats.length; i++) {
            float value = i < sizes[0] ? centre.pooled().get(i) : centre.token().get(i - (int) sizes[0]);
            floats[i] = Float.floatToIntBits(value);
        }
        ByteBuffer header = buffer(bytesOf(medium, 2) + bytesOf(medium, floats.length));
        putChecked(medium, header, 0, sizes);
        putChecked(medium, header, 0, floats);
        Files.createDirectories(folder);
        Files.deleteIfExists(folder.resolve("tokens"));
        Files.createFile(folder.resolve("tokens"));
        Path started = Files.write(folder.resolve("pooled.new"), new byte[0]);
        try (FileChannel file = FileChannel.open(started, WRITE)) {
            writeFully(file, 0, header);
        }
        Files.move(started, folder.resolve("pooled"), StandardCopyOption.ATOMIC_MOVE);
    }

    Centre centre() {
        return centre;
    }

    /** Whether the files have been deleted, replaced or cut since they were opened. */
    boolean isOutdated() throws IOException {
        return !Objects.equals(identity, identity(folder)) || pooled.size() < read;
    }

    boolean hasUnread() throws IOException {
        return unread() > 0;
    }

    int unread() throws IOException {
        return (int) ((pooled.size() - read) / recordBytes());
    }

    /** Passes on the records that any process has added since the last call. The array is reused. */
    void readNew(Records into) throws IOException {
        long[] record = new long[SIGNS + centre.width()];
        for (int count; (count = Math.min(unread(), RECORDS_READ_AT_ONCE)) > 0; ) {
            long start = read;
            ByteBuffer bytes = readFully(pooled, start, count * recordBytes());
            read += bytes.remaining();
            long tokensSize = tokens.size();
            while (bytes.hasRemaining()) {
                if (getChecked(medium, bytes, start, record)
                        && record[TOKENS_START] + bytesOf(medium, (int) record[TOKENS_LENGTH]) <= tokensSize) {
                    into.add(record);
                }
            }
        }
    }

    /** Null where they are damaged. */
    long @Nullable [] tokens(long start, int length) throws IOException {
        return readChecked(medium, tokens, start, length);
    }

    void append(List<Vectors.Made> embeddings) throws IOException {
        long tokensEnd = tokens.size();
        // A record that a crash cut short is written over.
        long pooledEnd = pooled.size() - (pooled.size() - headerBytes) % recordBytes();
        ByteBuffer records = buffer(embeddings.size() * recordBytes());
        for (Vectors.Made passage : embeddings) {
            centre.check(passage.embedding());
            long[] signs = centre.tokenSigns(passage.embedding().tokens());
            long[] record = new long[SIGNS + centre.width()];
            record[KEY] = passage.key();
            record[TOKENS_START] = tokensEnd;
            record[TOKENS_LENGTH] = signs.length;
            System.arraycopy(
                    Centre.signs(passage.embedding().pooled(), centre.pooled()), 0, record, SIGNS, centre.width());
            putChecked(medium, records, pooledEnd, record);
            tokensEnd += writeFully(
                    tokens, tokensEnd, putChecked(medium, buffer(bytesOf(medium, signs.length)), tokensEnd, signs));
        }
        writeFully(pooled, pooledEnd, records);
    }

    /** Writes zeros over every other passage's vectors, from which a text could be guessed. */
    void eraseAllBut(LongHashSet kept) throws IOException {
        long[] record = new long[SIGNS + centre.width()];
        long tokensEnd = 0;
        for (long at = headerBytes; at + recordBytes() <= pooled.size(); at += recordBytes()) {
            if (getChecked(medium, readFully(pooled, at, recordBytes()), at, record) && kept.contains(record[KEY])) {
                zero(tokens, tokensEnd, record[TOKENS_START]);
                tokensEnd = record[TOKENS_START] + bytesOf(medium, (int) record[TOKENS_LENGTH]);
            } else {
                zero(pooled, at, at + recordBytes());
            }
        }
        zero(tokens, tokensEnd, tokens.size());
    }

    private static void zero(FileChannel file, long start, long end) throws IOException {
        for (long at = start; at < end; ) {
            int length = (int) Math.min(end - at, 1 << 20);
            at += writeFully(file, at, buffer(length).position(length));
        }
    }

    @Override
    public void close() throws IOException {
        try (pooled;
                tokens) {}
    }

    private int recordBytes() {
        return bytesOf(medium, SIGNS + centre.width());
    }

    private static @Nullable Object identity(Path folder) throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(folder.resolve("pooled"), BasicFileAttributes.class);
            return Objects.requireNonNullElse(file.fileKey(), file.creationTime());
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static Vector vector(long[] floats, int from, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = Float.intBitsToFloat((int) floats[from + i]);
        }
        return new Vector(values);
    }

    private static int bytesOf(Medium medium, int longs) {
        return longs * Long.BYTES + medium.overhead();
    }

    private static long @Nullable [] readChecked(Medium medium, FileChannel file, long start, int length)
            throws IOException {
        long[] values = new long[length];
        try {
            return getChecked(medium, readFully(file, start, bytesOf(medium, length)), start, values) ? values : null;
        } catch (EOFException e) {
            return null;
        }
    }

    /** The buffer holds the file from this offset on. */
    private static boolean getChecked(Medium medium, ByteBuffer bytes, long offset, long[] into) {
        int start = bytes.position();
        int length = bytesOf(medium, into.length);
        ByteBuffer record =
                medium.open(bytes.position(start + length).slice(start, length).order(ORDER), offset + start);
        if (record != null) {
            record.order(ORDER).asLongBuffer().get(into);
        }
        return record != null;
    }

    private static ByteBuffer putChecked(Medium medium, ByteBuffer bytes, long offset, long[] values) {
        ByteBuffer record = buffer(values.length * Long.BYTES);
        record.asLongBuffer().put(values);
        medium.put(record, offset + bytes.position(), bytes);
        return bytes;
    }

    private static ByteBuffer readFully(FileChannel file, long start, int length) throws IOException {
        ByteBuffer bytes = buffer(length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, start + bytes.position()) < 0) {
                throw new EOFException();
            }
        }
        return bytes.flip();
    }

    private static int writeFully(FileChannel file, long start, ByteBuffer filled) throws IOException {
        filled.flip();
        while (filled.hasRemaining()) {
            file.write(filled, start + filled.position());
        }
        return filled.limit();
    }

    private static ByteBuffer buffer(int length) {
        return ByteBuffer.allocate(length).order(ORDER);
    }
}
