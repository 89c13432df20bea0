package dev.lorekeep.conversation;

import dev.lorekeep.note.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** A stream that ends at each line's end, so that a parser can pass over a line of any length without holding it. */
final class TranscriptLines extends InputStream {
    private final InputStream in;
    private final byte[] buffer = new byte[64 << 10];
    private final String opening;
    private final char lineEnd;
    private int at;
    private int filled;
    private int number;
    private boolean hasEnded = true;

    TranscriptLines(InputStream in) throws IOException {
        this.in = in;
        filled = in.readNBytes(buffer, 0, buffer.length);
        at = new String(buffer, 0, filled, StandardCharsets.UTF_8).startsWith("\uFEFF") ? 3 : 0;
        opening = new String(buffer, at, filled - at, StandardCharsets.UTF_8);
        lineEnd = Text.lineEnd(opening).equals("\r") ? '\r' : '\n';
    }

    /** The first lines, by which the format is told. */
    String opening() {
        return opening;
    }

    /** Moves on to the next line, if there is one. */
    boolean next() throws IOException {
        skipRest();
        if (!hasBytes()) {
            return false;
        }
        hasEnded = false;
        number++;
        return true;
    }

    int number() {
        return number;
    }

    /** Returns false for a last line with no line end, which a client may still be writing. */
    boolean skipRest() throws IOException {
        while (!hasEnded && hasBytes()) {
            advance(buffer.length);
        }
        return hasEnded;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        if (hasEnded || !hasBytes()) {
            return -1;
        }
        int from = at;
        advance(most);
        System.arraycopy(buffer, from, into, offset, at - from);
        return at - from;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    private void advance(int most) {
        int limit = at + Math.min(most, filled - at);
        int end = at;
        while (end < limit && buffer[end] != lineEnd) {
            end++;
        }
        hasEnded = end < limit;
        at = hasEnded ? end + 1 : end;
    }

    private boolean hasBytes() throws IOException {
        if (at == filled) {
            filled = in.readNBytes(buffer, 0, buffer.length);
            at = 0;
        }
        return at < filled;
    }
}
