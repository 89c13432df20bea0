package dev.lorekeep.slim;

import dev.lorekeep.note.MarkdownParsers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A parsed instruction file. Offsets are into {@link #text}, which follows any byte order mark and front matter. */
final class Markdown {
    /** Something that the text names: a link's target, an import or a code span. */
    record Mention(String text, int start, int end) {}

    private static final Parser PARSER = MarkdownParsers.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();
    private static final Pattern LEAD =
            Pattern.compile("\\uFEFF?(?:---[ \\t]*+\\R(?=[\\w-]++:)(?s:.*?)(?m:^---[ \\t]*+)(?:\\R|\\z))?");
    private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
    private static final Pattern DESTINATION = Pattern.compile("][(:]\\s*+(?:<([^>\\r\\n]++)|(\\S++))");
    private static final Pattern HTML_TARGET = Pattern.compile("(?i)\\s(?:src|href)=[\"']([^\"'\\s]++)");
    private static final Pattern IMPORT = Pattern.compile("(?<![^\\s(*])@((?:[\\p{L}\\p{N}_./~-]|\\\\ ){1,300}+)");

    final String lead;
    final String text;
    final String lineEnd;
    final Node document;
    /** The text with all code blanked out, so that its words are not read as prose. */
    final String prose;

    final NavigableMap<Integer, Mention> targets = new TreeMap<>();
    final NavigableMap<Integer, Mention> imports = new TreeMap<>();
    final NavigableMap<Integer, Mention> codeSpans = new TreeMap<>();
    /** The destinations of links that take theirs from a definition. */
    final NavigableMap<Integer, String> references = new TreeMap<>();

    final Map<String, List<Node>> definitions = new HashMap<>();

    private final BitSet insideInline = new BitSet();
    private final int[] lineStarts;
    private final int leadLines;
    private int elements;

    Markdown(String content) {
        Matcher opening = LEAD.matcher(content);
        lead = opening.lookingAt() ? opening.group() : "";
        leadLines = (int) LINE_END.matcher(lead).results().count();
        text = content.substring(lead.length());
        lineEnd = LINE_END.matcher(content)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("\n");
        lineStarts = IntStream.concat(
                        IntStream.of(0), LINE_END.matcher(text).results().mapToInt(MatchResult::end))
                .toArray();
        document = PARSER.parse(text);
        char[] blanked = text.toCharArray();
        visit(document, blanked);
        prose = new String(blanked);
        IMPORT.matcher(prose).results().forEach(found -> {
            String path = found.group(1).replace("\\ ", " ").replaceFirst("\\.$", "");
            imports.put(found.start(), new Mention(path, found.start(), found.end()));
        });
    }

    /** The same text, however its lines end and with no byte order mark. */
    static String normalised(String content) {
        return LINE_END.matcher(content.replace("\uFEFF", "")).replaceAll("\n");
    }

    static List<Node> children(Node parent) {
        List<Node> children = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            if (!child.getSourceSpans().isEmpty()) {
                children.add(child);
            }
        }
        return children;
    }

    static int start(Node node) {
        return node.getSourceSpans().getFirst().getInputIndex();
    }

    static int end(Node node) {
        SourceSpan last = node.getSourceSpans().getLast();
        return last.getInputIndex() + last.getLength();
    }

    /** How many blocks and spans it has, which is what its tree takes of the heap. */
    int elements() {
        return elements;
    }

    /** As an editor counts it. */
    int line(int offset) {
        return leadLines + lineIndex(offset) + 1;
    }

    int lineStart(int offset) {
        return lineStarts[lineIndex(offset)];
    }

    int nextLineStart(int offset) {
        int next = lineIndex(offset) + 1;
        return next < lineStarts.length ? lineStarts[next] : text.length();
    }

    boolean hasImport(int start, int end) {
        return !imports.subMap(start, end).isEmpty();
    }

    /** Whether a cut here would break emphasis, a link or a code span. */
    boolean isInsideInline(int offset) {
        return insideInline.get(offset);
    }

    private int lineIndex(int offset) {
        int found = Arrays.binarySearch(lineStarts, offset);
        return found >= 0 ? found : -found - 2;
    }

    private void visit(Node parent, char[] blanked) {
        for (Node node : children(parent)) {
            elements++;
            int start = start(node);
            int end = end(node);
            switch (node) {
                case Code code -> {
                    Arrays.fill(blanked, start + 1, end - 1, 'x');
                    codeSpans.put(start, new Mention(code.getLiteral(), start, end));
                }
                case FencedCodeBlock _, IndentedCodeBlock _ -> Arrays.fill(blanked, start, end, ' ');
                case Link link -> addLink(link, link.getDestination());
                case Image image -> addLink(image, image.getDestination());
                case LinkReferenceDefinition definition
                when !definition.getLabel().startsWith("^") -> {
                    definitions
                            .computeIfAbsent(definition.getDestination(), _ -> new ArrayList<>())
                            .add(definition);
                    addDestination(start, end);
                }
                case HtmlBlock _, HtmlInline _ ->
                    HTML_TARGET.matcher(text).region(start, end).results().forEach(found -> addTarget(found, 1));
                default -> {}
            }
            if (node instanceof Emphasis || node instanceof StrongEmphasis || node instanceof Link) {
                insideInline.set(start + 1, end);
            }
            visit(node, blanked);
        }
    }

    private void addLink(Node link, String destination) {
        int last = end(link) - 1;
        if (text.charAt(last) == ')') {
            List<Node> label = children(link);
            addDestination(Math.min(last, label.isEmpty() ? start(link) : end(label.getLast())), last);
        } else {
            references.put(start(link), destination);
        }
    }

    private void addDestination(int from, int to) {
        Matcher written = DESTINATION.matcher(text).region(from, to);
        if (written.find()) {
            addTarget(written, written.start(1) < 0 ? 2 : 1);
        }
    }

    private void addTarget(MatchResult found, int group) {
        targets.put(found.start(group), new Mention(found.group(group), found.start(group), found.end(group)));
    }
}
