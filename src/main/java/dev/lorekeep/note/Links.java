package dev.lorekeep.note;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/** Finds the links from a note's text to other notes. What a target means is for the caller to resolve. */
public final class Links {
    public enum Kind {
        /** {@code [[Title]]}, or an embed. */
        WIKI,
        /** A Markdown link to a relative path, or the definition that a reference link uses. */
        PATH
    }

    /**
     * A link.
     *
     * @param target without its {@code #part}, {@code ^block} or {@code |label}; a path is percent-decoded
     * @param start where the target begins in the text
     * @param end where the target, as it is written, ends
     */
    public record Link(Kind kind, String target, int start, int end) {}

    private static final int LONGEST_TARGET = 1_000;
    private static final Pattern WIKI = Pattern.compile("(?<!\\\\)\\[\\[([^\\[\\]\\r\\n]++)]]");
    private static final Pattern AFTER_WIKI_TARGET = Pattern.compile("[#^|]|\\\\\\||$");
    private static final Pattern MARKDOWN_FILE =
            Pattern.compile("(?i)(?![a-z][a-z0-9+.-]*+:|//).*[^/]\\.(?:md|markdown)");
    private static final Pattern DESTINATION = Pattern.compile("][(:][\\s>]*+(?:<([^#>]++)|([^#\\s]++))");
    private static final Parser PARSER = MarkdownParsers.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();

    private final String markdown;
    private final BitSet verbatim = new BitSet();
    private final List<Link> found = new ArrayList<>();

    private Links(String markdown) {
        this.markdown = markdown;
    }

    /** The links outside code, in the order of the text. No two overlap. */
    public static List<Link> in(String markdown) {
        if (!markdown.contains("[[") && !markdown.contains("](") && !markdown.contains("]:")) {
            return List.of();
        }
        Links links = new Links(markdown);
        for (Node node = PARSER.parse(markdown); node != null; node = after(node)) {
            links.visit(node);
        }
        links.findWikiLinks();
        links.found.sort(Comparator.comparingInt(Link::start));
        return links.found;
    }

    /** Walks the tree without recursion. */
    private static @Nullable Node after(Node node) {
        Node next = node.getFirstChild();
        for (Node done = node; next == null && done != null; done = done.getParent()) {
            next = done.getNext();
        }
        return next;
    }

    private void visit(Node node) {
        switch (node) {
            case Code _, FencedCodeBlock _, IndentedCodeBlock _ ->
                node.getSourceSpans().forEach(span -> verbatim.set(span.getInputIndex(), endOf(span)));
            case org.commonmark.node.Link link -> addInline(link, link.getDestination());
            case Image image -> addInline(image, image.getDestination());
            case LinkReferenceDefinition definition
            when !definition.getLabel().startsWith("^") ->
                addPath(definition.getDestination(), startOf(definition), endOf(definition));
            default -> {}
        }
    }

    /** A link that does not end in a parenthesis takes its destination from a definition. */
    private void addInline(Node link, String destination) {
        int last = endOf(link) - 1;
        if (markdown.startsWith(")", last)) {
            Node label = link.getLastChild();
            addPath(destination, Math.max(startOf(link), label == null ? 0 : endOf(label)), last);
        }
    }

    private void addPath(String destination, int from, int to) {
        String path = destination.split("#", 2)[0];
        if (path.length() > LONGEST_TARGET || !MARKDOWN_FILE.matcher(path).matches()) {
            return;
        }
        Matcher written = DESTINATION.matcher(markdown).region(from, to);
        if (written.find()) {
            int group = written.start(1) < 0 ? 2 : 1;
            found.add(new Link(Kind.PATH, decoded(path), written.start(group), written.end(group)));
            // Brackets in a path are part of it.
            verbatim.set(written.start(group), written.end(group));
        }
    }

    private void findWikiLinks() {
        for (Matcher link = WIKI.matcher(markdown); link.find(); ) {
            String written = AFTER_WIKI_TARGET.split(link.group(1), 2)[0];
            String target = written.strip();
            boolean isVerbatim = verbatim.get(link.start()) || verbatim.get(link.end() - 1);
            if (!isVerbatim && !target.isEmpty() && target.length() <= LONGEST_TARGET) {
                int start = link.start(1) + written.indexOf(target);
                found.add(new Link(Kind.WIKI, target, start, start + target.length()));
            }
        }
    }

    private static String decoded(String path) {
        try {
            return URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            return path; // a bare %, as in 100%.md
        }
    }

    private static int startOf(Node node) {
        List<SourceSpan> spans = node.getSourceSpans();
        return spans.isEmpty() ? 0 : spans.getFirst().getInputIndex();
    }

    private static int endOf(Node node) {
        List<SourceSpan> spans = node.getSourceSpans();
        return spans.isEmpty() ? 0 : endOf(spans.getLast());
    }

    private static int endOf(SourceSpan span) {
        return span.getInputIndex() + span.getLength();
    }
}
