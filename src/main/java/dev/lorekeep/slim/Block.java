package dev.lorekeep.slim;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Node;

/** A top-level piece of a file, in whole lines and with the blank lines after it. Together they are the whole text. */
record Block(Kind kind, Node node, int start, int end) {
    enum Kind {
        HEADING,
        CONTENT,
        /** What a tool keeps between its own two comments. It never moves. */
        MANAGED,
        /** The index of an earlier run. */
        INDEX
    }

    private static final Pattern OPENS = comment("begin|start");
    private static final Pattern CLOSES = comment("end");

    static List<Block> in(Markdown markdown) {
        List<Node> nodes = Markdown.children(markdown.document);
        int[] nextClose = new int[nodes.size() + 1];
        nextClose[nodes.size()] = -1;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            nextClose[i] = is(nodes.get(i), CLOSES) ? i : nextClose[i + 1];
        }
        List<Block> blocks = new ArrayList<>();
        for (int first = 0, start = 0; first < nodes.size(); ) {
            Node node = nodes.get(first);
            int last = first;
            Kind kind = isHeading(node) ? Kind.HEADING : Kind.CONTENT;
            if (is(node, OPENS) && nextClose[first + 1] >= 0) {
                last = closing(nodes, first, nextClose);
                kind = markdown.text.startsWith(Index.OPENING, Markdown.start(node)) ? Kind.INDEX : Kind.MANAGED;
            } else if (marksNextHeading(node)) {
                last = first + 1;
                node = nodes.get(last);
                kind = Kind.HEADING;
            }
            first = last + 1;
            int end = first < nodes.size()
                    ? Math.max(start, markdown.lineStart(Markdown.start(nodes.get(first))))
                    : markdown.text.length();
            blocks.add(new Block(kind, node, start, end));
            start = end;
        }
        return blocks;
    }

    /** An open fence or comment has swallowed the rest of the file, whatever that says. */
    boolean isLeftOpen() {
        return (node instanceof FencedCodeBlock fence && fence.getClosingFenceLength() == null)
                || (node instanceof HtmlBlock html
                        && html.getLiteral().stripLeading().startsWith("<!--")
                        && !html.getLiteral().contains("-->"));
    }

    /** Blocks may nest, and the outer one ends at its own closing comment. */
    private static int closing(List<Node> nodes, int opening, int[] nextClose) {
        int last = opening;
        for (int depth = 1; depth > 0 && nextClose[last + 1] >= 0; ) {
            last++;
            depth += is(nodes.get(last), CLOSES) ? -1 : is(nodes.get(last), OPENS) ? 1 : 0;
        }
        return last;
    }

    /** Several lines in a row that start with # are comments, as in a script. */
    private static boolean isHeading(Node node) {
        return node instanceof Heading heading
                && !(heading.getLevel() == 1
                        && ((node.getNext() instanceof Heading next && next.getLevel() == 1 && touch(node, next))
                                || (node.getPrevious() instanceof Heading last
                                        && last.getLevel() == 1
                                        && touch(last, node))));
    }

    private static boolean marksNextHeading(Node node) {
        return is(node, Marker.PATTERN)
                && node.getNext() instanceof Heading next
                && touch(node, next)
                && !(node.getPrevious() instanceof Heading last && touch(last, node));
    }

    private static boolean touch(Node upper, Node lower) {
        return upper.getSourceSpans().getLast().getLineIndex() + 1
                == lower.getSourceSpans().getFirst().getLineIndex();
    }

    private static boolean is(Node node, Pattern comment) {
        return node instanceof HtmlBlock html
                && comment.matcher(html.getLiteral().strip()).matches();
    }

    private static Pattern comment(String words) {
        return Pattern.compile("(?i)<!--.{0,80}?(?<![a-z])(?:" + words + ")(?![a-z]).{0,80}-->");
    }
}
