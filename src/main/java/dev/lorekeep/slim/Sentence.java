package dev.lorekeep.slim;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.Paragraph;

/**
 * One sentence of a paragraph, with the space after it.
 *
 * @param prose its text, with code blanked out
 */
record Sentence(Paragraph paragraph, int start, int end, String prose, Force force) {
    private static final Pattern END = Pattern.compile(
            "(?<!\\b(?:e\\.g|i\\.e|vs|etc|cf))[.!?][*_)\"”]{0,4}+\\s[\\s>]*+(?=\\p{Lu}|\\*\\*\\p{L}|`[^`]|[\"“])");

    /** At least one. */
    static List<Sentence> in(Paragraph paragraph, Markdown markdown) {
        List<Sentence> sentences = new ArrayList<>();
        int start = Markdown.start(paragraph);
        Matcher end = END.matcher(markdown.prose).region(start, Markdown.end(paragraph));
        while (end.find()) {
            if (!markdown.isInsideInline(end.end())) {
                sentences.add(of(paragraph, start, end.end(), markdown));
                start = end.end();
            }
        }
        sentences.add(of(paragraph, start, Markdown.end(paragraph), markdown));
        return sentences;
    }

    private static Sentence of(Paragraph paragraph, int start, int end, Markdown markdown) {
        String prose = markdown.prose.substring(start, end);
        return new Sentence(paragraph, start, end, prose, Wording.forceOf(prose));
    }
}
