package dev.lorekeep.slim;

import dev.lorekeep.search.LooseTexts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Document;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SourceSpan;
import org.jspecify.annotations.Nullable;

/**
 * Marks the characters that stay loaded even if their section moves: standing rules and imports, with as much around
 * them as they need to make sense and to be well-formed Markdown.
 */
final class StandingText {
    /** A paragraph up to this long is not worth taking apart. */
    private static final int SHORT_PARAGRAPH = 200;

    private static final Pattern SENTENCE_END = Pattern.compile(
            "(?<!\\b(?:e\\.g|i\\.e|vs|etc|cf))[.!?][*_)\"”]{0,4}+\\s[\\s>]*+(?=\\p{Lu}|\\*\\*\\p{L}|`[^`]|[\"“])");
    private static final Pattern LEADS_IN = Pattern.compile(":[*_]{0,3}+\\s*+$");
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)(?:#|//|←)");
    private static final Pattern INDEX_ENTRY = Pattern.compile("\\**+\\[[^]]++]\\([^):]++(?<=\\.md)\\)");

    /** How much a place presumes that what it holds is a rule. */
    private enum Setting {
        STEPS,
        PROSE,
        RULES
    }

    private final Markdown markdown;
    private final boolean isMemoryIndex;
    private final BitSet rules = new BitSet();

    private StandingText(Markdown markdown, boolean isMemoryIndex) {
        this.markdown = markdown;
        this.isMemoryIndex = isMemoryIndex;
    }

    /** @param isMemoryIndex whether its links to other files are how an agent finds those */
    static BitSet in(Markdown markdown, Topic root, boolean isMemoryIndex) {
        StandingText standing = new StandingText(markdown, isMemoryIndex);
        root.withDescendants().forEach(standing::mark);
        return standing.rules;
    }

    private void mark(Topic topic) {
        List<Node> content = new ArrayList<>();
        for (Block block : topic.blocks().toList()) {
            boolean isFixed = block.kind() == Block.Kind.MANAGED
                    || block.kind() == Block.Kind.INDEX
                    || block.node() instanceof LinkReferenceDefinition;
            boolean isMarked = topic.marker() == Marker.MOVE;
            if (isFixed || ((isMarked || block.kind() == Block.Kind.HEADING) && imports(block.start(), block.end()))) {
                rules.set(block.start(), block.end());
            } else if (block.kind() == Block.Kind.CONTENT && !isMarked) {
                content.add(block.node());
            } else if (!isMarked && (Wording.binds(topic.title) || Wording.statesHabit(topic.title))) {
                rules.set(block.start(), block.end());
            }
        }
        keepAmong(content, settingOf(topic));
        boolean introduces = topic.isOpening() || Wording.introducesProject(topic.title);
        if (introduces && !content.isEmpty() && content.getFirst() instanceof Paragraph first) {
            keepSentence(first, sentences(first), 0);
        }
    }

    private static Setting settingOf(Topic topic) {
        if (Wording.announcesRules(topic.title)
                || topic.ancestors().stream().anyMatch(above -> Wording.announcesRules(above.title))) {
            return Setting.RULES;
        }
        return Wording.announcesProcedure(topic.title) ? Setting.STEPS : Setting.PROSE;
    }

    /** A rule that ends in a colon keeps what follows it, and whatever is kept keeps the words that lead in to it. */
    private boolean keepAmong(List<Node> siblings, Setting setting) {
        boolean any = false;
        Paragraph leadIn = null;
        for (Node node : siblings) {
            boolean isKept;
            if (leadIn == null || node instanceof Paragraph) {
                isKept = keep(node, setting);
            } else {
                List<Integer> bounds = sentences(leadIn);
                int last = bounds.size() - 2;
                boolean isAnnounced = Wording.binds(prose(bounds, last)) || isExplainedBy(leadIn, node);
                isKept = isAnnounced ? keepWhole(node) : keep(node, setting);
                if (isKept) {
                    keepSentence(leadIn, bounds, last);
                }
            }
            any |= isKept;
            leadIn = leadInAtEndOf(node);
        }
        return any;
    }

    /** A list's last item, if it stays, may lead in to steps that were not indented under it. */
    private @Nullable Paragraph leadInAtEndOf(Node node) {
        Node last = node instanceof ListBlock && rules.get(Markdown.end(node) - 1)
                ? node.getLastChild().getLastChild()
                : node;
        return last instanceof Paragraph paragraph
                        && LEADS_IN.matcher(prose(paragraph)).find()
                ? paragraph
                : null;
    }

    /** A colon that stays must not be left pointing at nothing. */
    private boolean isExplainedBy(Paragraph leadIn, Node next) {
        return rules.get(Markdown.end(leadIn) - 1) && !(next instanceof TableBlock);
    }

    private boolean keep(Node node, Setting setting) {
        return switch (node) {
            case Paragraph paragraph -> keepSentences(paragraph, setting);
            case OrderedList _ when setting == Setting.PROSE -> keepAmong(Markdown.children(node), Setting.STEPS);
            case ListBlock _ -> keepAmong(Markdown.children(node), setting);
            case ListItem _, BlockQuote _ -> keepInside(node, setting);
            case TableBlock table -> keepRows(table, setting);
            case FencedCodeBlock fence -> keepLines(fence);
            // It may be prose that was indented too far.
            case IndentedCodeBlock code -> Wording.binds(code.getLiteral()) && keepWhole(code);
            case Heading _ ->
                (Wording.binds(prose(node)) || Wording.statesHabit(prose(node)) || imports(node)) && keepWhole(node);
            // Tags may open in one section and close in another.
            case HtmlBlock html ->
                (!html.getLiteral().stripLeading().startsWith("<!--") || Wording.binds(prose(node)) || imports(node))
                        && keepWhole(node);
            default -> false;
        };
    }

    private boolean keepInside(Node container, Setting setting) {
        List<Node> children = Markdown.children(container);
        if (!keepAmong(children, setting)) {
            return false;
        }
        if (!(children.getFirst() instanceof Paragraph first)
                || markdown.lineStart(Markdown.start(first)) > Markdown.start(container)) {
            return keepWhole(container);
        }
        if (!rules.get(Markdown.start(container))) {
            keepSentence(first, sentences(first), 0);
        }
        return true;
    }

    private boolean keepSentences(Paragraph paragraph, Setting setting) {
        String prose = prose(paragraph);
        if (imports(paragraph)
                || LooseTexts.isForeign(prose)
                || (isMemoryIndex && INDEX_ENTRY.matcher(prose).lookingAt())) {
            return keepWhole(paragraph);
        }
        List<Integer> bounds = sentences(paragraph);
        // The rule itself may be worded as a fact, and may follow a label in bold.
        int lead = setting != Setting.RULES ? 0 : prose(bounds, 0).strip().endsWith("**") ? 2 : 1;
        boolean any = false;
        boolean isRule = false;
        for (int i = 0; i + 1 < bounds.size(); i++) {
            String sentence = prose(bounds, i);
            isRule = i < lead
                    || Wording.binds(sentence)
                    || (isRule && Wording.orders(sentence))
                    || (setting != Setting.STEPS && statesHabit(sentence))
                    || (setting == Setting.RULES && (Wording.orders(sentence) || !Wording.explains(sentence)));
            if (isRule) {
                if (setting != Setting.RULES && prose.length() <= SHORT_PARAGRAPH) {
                    return keepWhole(paragraph);
                }
                if (i > 0 && Wording.pointsBack(sentence)) {
                    keepSentence(paragraph, bounds, i - 1);
                }
                keepSentence(paragraph, bounds, i);
                any = true;
            }
        }
        return any;
    }

    /** It may follow a label, as in "Logging: use the shared logger". */
    private static boolean statesHabit(String sentence) {
        return Wording.statesHabit(sentence) || Wording.statesHabit(sentence.substring(sentence.indexOf(':') + 1));
    }

    private boolean keepRows(TableBlock table, Setting setting) {
        List<SourceSpan> lines = table.getSourceSpans();
        if (setting == Setting.RULES || Wording.binds(line(lines.getFirst())) || imports(table)) {
            return keepWhole(table);
        }
        List<SourceSpan> rows = lines.stream()
                .skip(2)
                .filter(row -> Wording.binds(line(row)) || LooseTexts.isForeign(line(row)))
                .toList();
        if (!rows.isEmpty()) {
            keepOpening(table);
            keepLine(lines.get(0));
            keepLine(lines.get(1));
            rows.forEach(this::keepLine);
        }
        return !rows.isEmpty();
    }

    /** Those with a rule in a comment, or that read as one. A comment on a line of its own is about the next line. */
    private boolean keepLines(FencedCodeBlock fence) {
        List<SourceSpan> lines = fence.getSourceSpans();
        boolean any = false;
        for (int i = 1; i + 1 < lines.size(); i++) {
            String line = line(lines.get(i)).strip();
            Matcher comment = COMMENT.matcher(line);
            boolean hasComment = comment.find();
            if (hasComment ? Wording.binds(line.substring(comment.end())) : Wording.opensAsRule(line)) {
                keepLine(lines.get(i));
                keepLine(lines.get(hasComment && comment.start() == 0 ? i + 1 : i));
                any = true;
            }
        }
        if (any) {
            keepOpening(fence);
            keepLine(lines.getFirst());
            keepLine(lines.getLast());
        }
        return any;
    }

    private boolean keepWhole(Node node) {
        keepOpening(node);
        rules.set(Markdown.start(node), markdown.nextLineStart(Markdown.end(node)));
        return true;
    }

    private void keepSentence(Paragraph paragraph, List<Integer> bounds, int sentence) {
        keepOpening(paragraph);
        rules.set(bounds.get(sentence), bounds.get(sentence + 1));
        rules.set(Markdown.end(paragraph), markdown.nextLineStart(Markdown.end(paragraph)));
    }

    /** The bullet or indentation before a node, and inside a list or quote the blank line that sets it apart. */
    private void keepOpening(Node node) {
        int line = markdown.lineStart(Markdown.start(node));
        rules.set(line, Markdown.start(node));
        if (line > 0 && !(node.getParent() instanceof Document)) {
            int above = markdown.lineStart(line - 1);
            if (line - above < SHORT_PARAGRAPH
                    && markdown.text.substring(above, line).replace('>', ' ').isBlank()) {
                rules.set(above, line);
            }
        }
    }

    private void keepLine(SourceSpan line) {
        rules.set(markdown.lineStart(line.getInputIndex()), markdown.nextLineStart(line.getInputIndex()));
    }

    /** Where each sentence starts, and where the last one ends. */
    private List<Integer> sentences(Paragraph paragraph) {
        List<Integer> bounds = new ArrayList<>(List.of(Markdown.start(paragraph)));
        Matcher end = SENTENCE_END.matcher(markdown.prose).region(Markdown.start(paragraph), Markdown.end(paragraph));
        while (end.find()) {
            if (!markdown.isInsideInline(end.end())) {
                bounds.add(end.end());
            }
        }
        bounds.add(Markdown.end(paragraph));
        return bounds;
    }

    private boolean imports(Node node) {
        return imports(Markdown.start(node), Markdown.end(node));
    }

    private boolean imports(int start, int end) {
        return !markdown.imports.subMap(start, end).isEmpty();
    }

    private String prose(Node node) {
        return markdown.prose.substring(Markdown.start(node), Markdown.end(node));
    }

    private String prose(List<Integer> bounds, int sentence) {
        return markdown.prose.substring(bounds.get(sentence), bounds.get(sentence + 1));
    }

    private String line(SourceSpan span) {
        return markdown.text.substring(span.getInputIndex(), span.getInputIndex() + span.getLength());
    }
}
