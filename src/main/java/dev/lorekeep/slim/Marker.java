package dev.lorekeep.slim;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's own decision about a section, written as a comment in it. */
enum Marker {
    NONE,
    PIN,
    MOVE;

    static final Pattern PATTERN = Pattern.compile("(?i)<!--\\s*+lorekeep: ?(pin|move)\\s*+-->");

    static Marker in(Markdown markdown, Block block) {
        Matcher found = PATTERN.matcher(markdown.prose).region(block.start(), block.end());
        return found.find() ? valueOf(found.group(1).toUpperCase(Locale.ROOT)) : NONE;
    }
}
