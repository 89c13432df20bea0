package dev.lorekeep.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lorekeep.note.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One of the user's text files as it was read.
 *
 * @param real where its links lead, which is what is written, so that they stay links
 * @param bytes null if there is no such file
 */
record UserFile(Path real, @Nullable ByteBuffer bytes) {
    private static final int MOST_BYTES = 64 << 20;
    private static final String MARK = "\uFEFF";

    static UserFile read(Path file) throws IOException {
        Path real = real(file.toAbsolutePath());
        if (Files.notExists(real)) {
            return new UserFile(real, null);
        }
        if (!Files.isRegularFile(real) || Files.size(real) > MOST_BYTES) {
            throw ErrorCode.INVALID.because("it is not a file of at most 64 MiB");
        }
        return new UserFile(real, ByteBuffer.wrap(Files.readAllBytes(real)));
    }

    boolean exists() {
        return bytes != null;
    }

    /** Without a byte order mark, which {@link #replace} puts back. */
    String text() {
        String text = decoded();
        return text.startsWith(MARK) ? text.substring(1) : text;
    }

    /** Null deletes the file. Fails if someone else has written it since it was read. */
    void replace(@Nullable String text) throws IOException {
        if (text == null) {
            requireUnchanged();
            Files.delete(real);
            return;
        }
        Path side = Files.createDirectories(real.resolveSibling("")).resolve("." + real.getFileName() + ".lorekeep");
        try {
            Files.deleteIfExists(side);
            if (exists()) {
                // For its permissions: it may hold other servers' tokens.
                Files.copy(real, side, StandardCopyOption.COPY_ATTRIBUTES);
            }
            Files.writeString(
                    side,
                    (decoded().startsWith(MARK) ? MARK : "") + text,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            requireUnchanged();
            Files.move(side, real, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(side);
        }
    }

    private void requireUnchanged() throws IOException {
        if (!read(real).equals(this)) {
            throw ErrorCode.STALE.because(real + " changed just now; close the client and run this again");
        }
    }

    private String decoded() {
        try {
            return bytes == null
                    ? ""
                    : UTF_8.newDecoder().decode(bytes.duplicate()).toString();
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID.because("it is not UTF-8 text", e);
        }
    }

    private static Path real(Path file) throws IOException {
        if (Files.exists(file)) {
            return file.toRealPath();
        }
        if (Files.isSymbolicLink(file)) {
            throw ErrorCode.INVALID.because(file + " is a link that leads nowhere");
        }
        Path folder = Objects.requireNonNull(file.getParent());
        if (Files.isRegularFile(folder)) {
            throw ErrorCode.INVALID.because(folder + " is a file where a folder is needed");
        }
        return real(folder).resolve(file.getFileName());
    }
}
