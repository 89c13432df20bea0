package dev.lorekeep.search;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.note.Text;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.store.BufferedIndexInput;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.jspecify.annotations.Nullable;

/** Lucene's files through Tink's streaming cipher. A file's name is not bound to it: Lucene's headers name each file's place. */
final class EncryptedDirectory extends FilterDirectory {
    private static final byte[] CONTEXT = Text.utf8("index");
    private static final int BUFFER_BYTES = 1 << 13;
    /** 16 MB of each open file stays decrypted in memory. */
    private static final int MOST_SEGMENTS_KEPT = 4_096;

    private record Segment(long number, ByteBuffer bytes) {}

    private final Path folder;
    private final StoreKey key;

    EncryptedDirectory(FSDirectory files, StoreKey key) {
        super(files);
        folder = files.getDirectory();
        this.key = key;
    }

    @Override
    public IndexOutput createOutput(String name, IOContext context) throws IOException {
        return encrypting(in.createOutput(name, context));
    }

    @Override
    public IndexOutput createTempOutput(String prefix, String suffix, IOContext context) throws IOException {
        return encrypting(in.createTempOutput(prefix, suffix, context));
    }

    @Override
    public long fileLength(String name) throws IOException {
        try (IndexInput input = openInput(name, IOContext.DEFAULT)) {
            return input.length();
        }
    }

    @Override
    public IndexInput openInput(String name, IOContext context) throws IOException {
        FileChannel file = FileChannel.open(folder.resolve(name));
        try {
            return new Input(name, key.streams().newSeekableDecryptingChannel(file, CONTEXT));
        } catch (IOException | GeneralSecurityException e) {
            file.close();
            throw new CorruptIndexException("it was altered", name, e);
        }
    }

    /** The plain directory has chosen the name and made the empty file. */
    private IndexOutput encrypting(IndexOutput empty) throws IOException {
        empty.close();
        String name = empty.getName();
        OutputStream file = new BufferedOutputStream(Files.newOutputStream(folder.resolve(name)), BUFFER_BYTES);
        try {
            return new OutputStreamIndexOutput(
                    name, name, key.streams().newEncryptingStream(file, CONTEXT), BUFFER_BYTES);
        } catch (GeneralSecurityException e) {
            file.close();
            throw new IOException(e);
        }
    }

    /** Its clones share the channel and what has been decrypted. */
    private final class Input extends BufferedIndexInput {
        private final SeekableByteChannel channel;
        private final long length;
        private final int segmentBytes = key.streams().getPlaintextSegmentSize();
        // The header takes the start of the first segment.
        private final int shift = key.streams().getHeaderLength();
        private final AtomicReferenceArray<@Nullable Segment> kept;
        private boolean isClone;

        Input(String name, SeekableByteChannel channel) throws IOException {
            super(name);
            this.channel = channel;
            length = channel.size();
            kept = new AtomicReferenceArray<>((int) Math.min(MOST_SEGMENTS_KEPT, length / segmentBytes + 2));
        }

        @Override
        protected void readInternal(ByteBuffer into) throws IOException {
            long at = getFilePointer();
            if (at + into.remaining() > length) {
                throw new EOFException(toString());
            }
            while (into.hasRemaining()) {
                long number = (at + shift) / segmentBytes;
                ByteBuffer bytes = segment(number);
                int offset = (int) (at - startOf(number));
                int count = Math.min(into.remaining(), bytes.limit() - offset);
                into.put(bytes.slice(offset, count));
                at += count;
            }
        }

        @Override
        protected void seekInternal(long position) {}

        @Override
        public long length() {
            return length;
        }

        @Override
        public Input clone() {
            Input clone = (Input) super.clone();
            clone.isClone = true;
            return clone;
        }

        @Override
        public void close() throws IOException {
            if (!isClone) {
                channel.close();
            }
        }

        private ByteBuffer segment(long number) throws IOException {
            int slot = (int) (number % kept.length());
            Segment segment = kept.get(slot);
            if (segment == null || segment.number() != number) {
                segment = new Segment(number, decrypt(number));
                kept.set(slot, segment);
            }
            return segment.bytes();
        }

        private ByteBuffer decrypt(long number) throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate((int) (Math.min(length, startOf(number + 1)) - startOf(number)));
            try {
                synchronized (channel) {
                    channel.position(startOf(number)).read(bytes);
                }
            } catch (IOException e) {
                throw new CorruptIndexException("it was altered", this, e);
            }
            if (bytes.hasRemaining()) {
                throw new CorruptIndexException("it was cut short", this);
            }
            return bytes;
        }

        private long startOf(long segment) {
            return Math.max(0, segment * segmentBytes - shift);
        }
    }
}
