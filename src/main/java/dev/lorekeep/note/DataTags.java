package dev.lorekeep.note;

import java.util.regex.Pattern;

/** The {@code <lorekeep-…>} tags between which an agent is given text as data. */
public final class DataTags {
    private static final Pattern OPENING = Pattern.compile("(?i)<(?=[\\s\\p{Z}\\p{Cf}/]*+lorekeep)");

    private DataTags() {}

    /** The text with nothing left in it that could close such a tag, or open one. */
    public static String defuse(String text) {
        return OPENING.matcher(text).replaceAll("‹");
    }
}
