package dev.lorekeep.tidy;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Text;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text without the case, spacing and punctuation that carry no meaning. In doubt they do: code, flags, paths, signs,
 * units and question marks all count.
 */
final class Wording {
    private static final Pattern PIECE = Pattern.compile(
            "(?ms)(?<code>^ {0,3}(?<fence>```|~~~).*?(?:^ {0,3}\\k<fence>|\\z)|^(?: {4}|\\t)[^\\n]++|`[^`\\n]*+`)[.,;:!]?"
                    + "|(?<bullet>^[-*+] )|(?<word>[^\\s\\p{Z}`]++|`)");
    private static final Pattern PROSE = Pattern.compile("[\\p{L}\\p{M}][\\p{L}\\p{M}'-]*+\\??");
    // "No, deploy it" is not "No deploy it".
    private static final Pattern DENIAL = Pattern.compile("(?i)(?:no|not|never|don't)[.,;:!]");
    private static final Pattern SIZE_UNIT = Pattern.compile("[kKmMGT]i?[bB]");
    private static final String OPENING_MARKS = "\"“„";
    private static final String CLOSING_MARKS = "\"”.,;:!…。！";

    private Wording() {}

    static String fingerprint(String text) {
        StringBuilder plain = new StringBuilder();
        Matcher piece = PIECE.matcher(Text.normalize(text.strip(), Normalizer.Form.NFC));
        while (piece.find()) {
            if (piece.group("code") != null) {
                plain.append(piece.group("code")).append(' ');
            } else if (piece.group("word") != null) {
                String word = piece.group("word").replace('’', '\'');
                boolean isLast = piece.end() == piece.regionEnd();
                plain.append(!isLast && DENIAL.matcher(word).matches() ? Text.fold(word) : plainWord(word))
                        .append(' ');
            }
        }
        return HexFormat.of().formatHex(Hashes.sha256(Text.utf8(plain.toString())));
    }

    private static String plainWord(String word) {
        int start = 0;
        int end = word.length();
        while (start < end && OPENING_MARKS.indexOf(word.charAt(start)) >= 0) {
            start++;
        }
        while (end > start && CLOSING_MARKS.indexOf(word.charAt(end - 1)) >= 0) {
            end--;
        }
        String bare = word.substring(start, end);
        if (bare.isEmpty() || bare.endsWith("/")) {
            return word; // the . of git add ., or a path such as ../..
        }
        return PROSE.matcher(bare).matches() && !SIZE_UNIT.matcher(bare).matches()
                ? bare.toLowerCase(Locale.ROOT)
                : bare;
    }
}
