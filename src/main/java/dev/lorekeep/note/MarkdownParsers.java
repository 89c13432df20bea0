package dev.lorekeep.note;

import org.commonmark.internal.InlineParserImpl;
import org.commonmark.node.Node;
import org.commonmark.parser.InlineParser;
import org.commonmark.parser.Parser;
import org.commonmark.parser.SourceLine;
import org.commonmark.parser.SourceLines;

/** Parsers that no text can make overflow the stack, or take quadratic time. */
public final class MarkdownParsers {
    private static final int DEEPEST_NESTING = 32;
    private static final int MOST_BRACKETS = 2_000;

    private MarkdownParsers() {}

    public static Parser.Builder builder() {
        return Parser.builder()
                .maxOpenBlockParsers(DEEPEST_NESTING)
                .maxInlineNesting(DEEPEST_NESTING)
                .inlineParserFactory(context -> {
                    InlineParser parser = new InlineParserImpl(context);
                    return (lines, block) -> parseInPieces(parser, lines, block);
                });
    }

    /** At each link the parser goes through all the brackets that are still open, so it gets only so many at once. */
    private static void parseInPieces(InlineParser parser, SourceLines paragraph, Node block) {
        SourceLines piece = SourceLines.empty();
        int brackets = 0;
        for (SourceLine line : paragraph.getLines()) {
            String text = line.getContent().toString();
            int from = 0;
            for (int at = text.indexOf('['); at >= 0; at = text.indexOf('[', at + 1)) {
                if (++brackets > MOST_BRACKETS) {
                    piece.addLine(line.substring(from, at));
                    parser.parse(piece, block);
                    piece = SourceLines.empty();
                    brackets = 1;
                    from = at;
                }
            }
            piece.addLine(from == 0 ? line : line.substring(from, text.length()));
        }
        parser.parse(piece, block);
    }
}
