package dev.lorekeep.pages;

import java.util.regex.Pattern;

/** Makes a passage easy to skim. It is a piece of one line by now, which a Markdown parser could not make sense of. */
final class Passages {
    private static final Pattern WIKI_LINK = Pattern.compile("\\[\\[(?:[^\\]|]*+\\|)?([^\\]]++)]]");
    private static final Pattern LINK = Pattern.compile("\\[([^\\]\\[]++)]\\([^)\\s]++\\)");
    private static final Pattern MARKUP = Pattern.compile("(?<!\\S)(?:#{1,6} |\\[[ x]] )|```\\w*+|\\*\\*|`");
    private static final Pattern TABLE_RULE = Pattern.compile("(?<!\\S)\\|[-| :]{3,}+");

    private Passages() {}

    static String plain(String passage, String title) {
        String text = passage.startsWith("# " + title + " ") ? passage.substring(title.length() + 3) : passage;
        text = WIKI_LINK.matcher(text).replaceAll("$1");
        text = LINK.matcher(text).replaceAll("$1");
        text = TABLE_RULE.matcher(text).replaceAll("| ");
        return MARKUP.matcher(text).replaceAll("");
    }
}
