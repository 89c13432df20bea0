package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the files that slim works on. Their text gives back their bytes exactly. */
final class TextFiles {
    static final int MOST_BYTES = 1 << 20;

    private static final String INSTALLED_FROM = "<!-- lorekeep:begin -->";
    private static final String INSTALLED_TO = "<!-- lorekeep:end -->";

    private TextFiles() {}

    static String read(Path file) throws IOException {
        if (Files.size(file) > MOST_BYTES) {
            throw ErrorCode.TOO_LARGE.because(
                    file + " is over 1 MiB, the most that slim reads; split it by hand first");
        }
        try {
            String text = Files.readString(file);
            if (text.indexOf('\0') >= 0) {
                throw ErrorCode.INVALID.because(
                        file + " holds NUL bytes, as binary and UTF-16 files do; save it as UTF-8 text");
            }
            return text;
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID.because(file + " is not UTF-8 text; save it as UTF-8", e);
        }
    }

    /** The same in a checkout that Git gave other line ends, and with or without the block that install adds. */
    static String hash(String text) {
        String plain = Markdown.normalised(text);
        int begin = plain.indexOf(INSTALLED_FROM);
        int end = plain.indexOf(INSTALLED_TO, begin);
        if (begin >= 0 && end >= 0) {
            plain = plain.substring(0, begin).stripTrailing() + plain.substring(end + INSTALLED_TO.length());
        }
        return Hashes.hex(plain.stripTrailing());
    }

    /** Empty for a name that no file can have. */
    static Optional<Path> resolve(Path folder, String written) {
        try {
            return Optional.of(folder.resolve(written).normalize());
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
