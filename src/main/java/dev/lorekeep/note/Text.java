package dev.lorekeep.note;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Small rules about users' text that several packages share. */
public final class Text {
    private static final int LONGEST_NAME = 1_000;
    // The half-width sound marks are letters that decompose into marks.
    private static final Pattern RUN_OF_MARKS = Pattern.compile("[\\p{M}\\uFF9E\\uFF9F]{30}");

    private Text() {}

    public static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** The form in which two names count as the same: case and Unicode form are ignored. */
    public static String fold(String text) {
        String upper = normalize(text, Normalizer.Form.NFKC).toUpperCase(Locale.ROOT);
        return Normalizer.normalize(upper.toLowerCase(Locale.ROOT), Normalizer.Form.NFKC);
    }

    /** Sorting a run of accents takes quadratic time, so in a long text they are set apart as Unicode advises. */
    public static String normalize(String text, Normalizer.Form form) {
        return Normalizer.normalize(
                text.length() > LONGEST_NAME ? RUN_OF_MARKS.matcher(text).replaceAll("$0\u034F") : text, form);
    }

    /** What the first line ends with. A carriage return alone counts only in a text with no line feed. */
    public static String lineEnd(String text) {
        int feed = text.indexOf('\n');
        if (feed < 0) {
            return text.indexOf('\r') < 0 ? "\n" : "\r";
        }
        return text.startsWith("\r", feed - 1) ? "\r\n" : "\n";
    }

    /** Text that cannot break out of a line: safe in a commit trailer, a list or a message. */
    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder(text.length());
        boolean isInBreak = false;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            boolean breaks = next == ' ' || Character.isISOControl(next) || next == '\u2028' || next == '\u2029';
            if (!breaks || !isInBreak) {
                line.append(breaks ? ' ' : next);
            }
            isInBreak = breaks;
        }
        return line.toString().strip();
    }

    /** At most {@code most} characters, ending in an ellipsis if anything was cut. */
    public static String shorten(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        int space = text.lastIndexOf(' ', most - 1);
        return head(text, space > most * 3 / 4 ? space : Math.max(0, most - 1)) + "…";
    }

    /** The first {@code most} characters, or one fewer where that would split a surrogate pair. */
    public static String head(String text, int most) {
        return text.substring(0, boundary(text, most));
    }

    /** The nearest offset at or before {@code offset} that is inside the text and splits no surrogate pair. */
    public static int boundary(String text, int offset) {
        if (offset >= text.length()) {
            return text.length();
        }
        return offset > 0 && Character.isLowSurrogate(text.charAt(offset)) ? offset - 1 : offset;
    }

    /** What a language model would roughly count: four ASCII characters, or one of any other script. */
    public static int tokens(String text) {
        int quarters = 0;
        for (int i = 0; i < text.length(); i++) {
            quarters += tokenQuarters(text.charAt(i));
        }
        return (quarters + 3) / 4;
    }

    /** The offset at which text that starts at {@code from} has used up {@code tokens}. */
    public static int offsetAfterTokens(String text, int from, int tokens) {
        int end = from;
        for (int quarters = 0; end < text.length() && quarters < tokens * 4; end++) {
            quarters += tokenQuarters(text.charAt(end));
        }
        return boundary(text, end);
    }

    private static int tokenQuarters(char character) {
        if (character >= 128) {
            return 4;
        }
        boolean escapedInJson = character < ' ' || character == '"' || character == '\\';
        return escapedInJson ? 2 : 1;
    }

    /** As one word of a POSIX shell's command. */
    public static String shellQuoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
