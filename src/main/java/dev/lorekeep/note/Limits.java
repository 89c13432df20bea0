package dev.lorekeep.note;

import org.jspecify.annotations.Nullable;

/** The stated limits. Input past one is refused before any work is done on it. */
public final class Limits {
    public static final int TEXT_BYTES = 1 << 20;
    public static final int FRONT_MATTER_CHARACTERS = 16 << 10;
    public static final int FRONT_MATTER_DEPTH = 16;
    /** The largest text, saved with CRLF line ends under the largest front matter. */
    public static final int FILE_BYTES = 2 * TEXT_BYTES + 4 * FRONT_MATTER_CHARACTERS;

    public static final int HTTP_BODY_BYTES = 4 << 20;
    /** A note of the largest size fits, however JSON escapes it. */
    public static final int MESSAGE_BYTES = 8 << 20;

    public static final int MESSAGE_TOKENS = 100_000;
    public static final int MESSAGE_DEPTH = 64;

    public static final int QUERY_CHARACTERS = 10_000;
    public static final int TITLE_CHARACTERS = 300;
    public static final int LABEL_CHARACTERS = 100;
    public static final int SENTENCE_CHARACTERS = 1_000;
    public static final int TAGS = 64;
    public static final int EDITS = 100;
    public static final int RESULTS = 100;
    public static final int RESULT_TOKENS = 7_500;

    private Limits() {}

    public static void checkLength(String name, @Nullable String value, int most) {
        if (value != null && value.length() > most) {
            throw ErrorCode.TOO_LARGE.because(
                    name + " has " + value.length() + " characters and the limit is " + most + "; shorten it");
        }
    }

    public static void checkText(String text) {
        if (text.length() > TEXT_BYTES || Text.utf8(text).length > TEXT_BYTES) {
            throw noteTooLarge();
        }
    }

    public static LorekeepException messageTooLarge() {
        return ErrorCode.TOO_LARGE.because(
                "a message holds at most 8 MiB (4 over HTTP) in 100,000 JSON tokens, nested 64 deep, and a note 1 MiB; send less");
    }

    public static LorekeepException noteTooLarge() {
        return ErrorCode.TOO_LARGE.because("a note holds at most 1 MiB of text; split it into several notes");
    }
}
