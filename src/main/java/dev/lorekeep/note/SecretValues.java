package dev.lorekeep.note;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a value that could be real from an example, once {@link Secrets} has found it in a secret's place. */
final class SecretValues {
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)example|sample|dummy|placeholder|redacted|change[-_]?me|your|x{6}|0{10}|\\*{3}|\\.{3}|…");
    private static final Pattern EXAMPLE_CLAIMS = Pattern.compile("(?i)1234567890|john doe|example");
    // Words, runs, variables, addresses, and hashes of passwords.
    private static final Pattern MEANINGFUL =
            Pattern.compile("(?i)passw|secret|abcdef|123456|\\$[{(]|\\{\\{|^0x|^\\$\\w{1,8}\\$");
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]{12,}+={0,2}");
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
    private static final Pattern READABLE = Pattern.compile("[ -~\\n]++");

    private enum Kind {
        LOWER,
        UPPER,
        DIGIT,
        OTHER
    }

    private SecretValues() {}

    static boolean isNoPlaceholder(String value) {
        return !PLACEHOLDER.matcher(value).find();
    }

    static boolean hasRealClaims(String payload) {
        return !EXAMPLE_CLAIMS.matcher(decode(payload)).find();
    }

    /** Generated values mix cases and digits, and switch between them far more often than names do. */
    static boolean looksRandom(String typed) {
        String value = unwrap(typed);
        int switches = 0;
        Kind previous = Kind.OTHER;
        Set<Kind> seen = EnumSet.of(Kind.OTHER);
        for (int i = 0; i < value.length(); i++) {
            Kind kind = kindOf(value.charAt(i));
            boolean startsWord = previous == Kind.UPPER && kind == Kind.LOWER;
            switches += kind != previous && !startsWord && kind != Kind.OTHER ? 1 : 0;
            seen.add(kind);
            previous = kind;
        }
        return seen.size() == Kind.values().length
                && switches * 10 >= value.length() * 3
                && isNoPlaceholder(value)
                && !MEANINGFUL.matcher(value).find();
    }

    /** Base64 and percent signs make any text look random, so it is the text inside that counts. */
    private static String unwrap(String value) {
        String decoded = BASE64.matcher(value).matches() ? decode(value) : "";
        return READABLE.matcher(decoded).matches()
                ? decoded.replaceFirst("^[^:]*:", "")
                : ESCAPE.matcher(value).replaceAll("%");
    }

    /** As much as there is of either kind of Base64. */
    private static String decode(String base64) {
        String digits = base64.replace("=", "").replace('-', '+').replace('_', '/');
        return new String(
                Base64.getDecoder().decode(digits.substring(0, digits.length() / 4 * 4)), StandardCharsets.UTF_8);
    }

    private static Kind kindOf(char character) {
        if (Character.isLetter(character)) {
            return Character.isUpperCase(character) ? Kind.UPPER : Kind.LOWER;
        }
        return Character.isDigit(character) ? Kind.DIGIT : Kind.OTHER;
    }
}
