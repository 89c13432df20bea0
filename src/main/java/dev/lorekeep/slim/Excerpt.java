package dev.lorekeep.slim;

import java.util.BitSet;
import org.commonmark.node.Document;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;

/** Chosen parts of a file, with the bullets, indentation and line ends that keep them well-formed Markdown. */
final class Excerpt {
    private static final int LONGEST_BLANK_LINE = 200;

    final BitSet characters = new BitSet();

    private final Markdown markdown;

    Excerpt(Markdown markdown) {
        this.markdown = markdown;
    }

    boolean hasStartOf(Node node) {
        return characters.get(Markdown.start(node));
    }

    boolean hasEndOf(Node node) {
        return characters.get(Markdown.end(node) - 1);
    }

    void add(Block block) {
        characters.set(block.start(), block.end());
    }

    void add(Node node) {
        addOpening(node);
        characters.set(Markdown.start(node), markdown.nextLineStart(Markdown.end(node)));
    }

    void add(Sentence sentence) {
        int end = Markdown.end(sentence.paragraph());
        addOpening(sentence.paragraph());
        characters.set(sentence.start(), sentence.end());
        characters.set(end, markdown.nextLineStart(end));
    }

    void add(SourceSpan line) {
        characters.set(markdown.lineStart(line.getInputIndex()), markdown.nextLineStart(line.getInputIndex()));
    }

    /** The bullet or indentation before a node, and inside a list or quote the blank line that sets it apart. */
    void addOpening(Node node) {
        int line = markdown.lineStart(Markdown.start(node));
        characters.set(line, Markdown.start(node));
        if (line > 0 && !(node.getParent() instanceof Document)) {
            int above = markdown.lineStart(line - 1);
            if (line - above < LONGEST_BLANK_LINE
                    && markdown.text.substring(above, line).replace('>', ' ').isBlank()) {
                characters.set(above, line);
            }
        }
    }
}
