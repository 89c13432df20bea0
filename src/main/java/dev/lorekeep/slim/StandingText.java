package dev.lorekeep.slim;

import dev.lorekeep.search.LooseTexts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.BlockQuote;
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
import org.jspecify.annotations.Nullable;

/**
 * Marks the characters that stay loaded even if their section moves: standing rules and imports, with as much around
 * them as they need to make sense and to be well-formed Markdown.
 */
final class StandingText {
    /** A paragraph up to this long is not worth taking apart. */
    private static final int SHORT_PARAGRAPH = 200;

    /** Longer code after a rule is an example of it. */
    private static final int LONGEST_CODE = 300;
    /** A longer lead-in only mentions rules. */
    private static final int LONGEST_LABEL = 60;
    /** Enough for "Good example:". */
    private static final int LONGEST_CAPTION_AMONG_RULES = 20;

    /** It ends in a colon, or is a line in bold that stands for a heading. */
    private static final Pattern LEADS_IN = Pattern.compile(":[*_]{0,3}+\\s*+$|^\\*\\*[^*]++\\*\\*$");

    private static final Pattern INDEX_ENTRY = Pattern.compile("\\**+\\[[^]]++]\\([^):]++(?<=\\.md)\\)");

    private final Markdown markdown;
    private final boolean isMemoryIndex;
    private final Excerpt kept;
    private final StandingLines lines;
    /** Those of the topic in hand. */
    private final Map<Paragraph, List<Sentence>> sentences = new HashMap<>();

    private StandingText(Markdown markdown, boolean isMemoryIndex) {
        this.markdown = markdown;
        this.isMemoryIndex = isMemoryIndex;
        kept = new Excerpt(markdown);
        lines = new StandingLines(markdown, kept);
    }

    /** @param isMemoryIndex whether its links to other files are how an agent finds those */
    static BitSet in(Markdown markdown, Topic root, boolean isMemoryIndex) {
        StandingText standing = new StandingText(markdown, isMemoryIndex);
        root.withDescendants().forEach(standing::mark);
        return standing.kept.characters;
    }

    private void mark(Topic topic) {
        List<Node> content = new ArrayList<>();
        for (Block block : topic.blocks().toList()) {
            boolean isFixed = block.kind() == Block.Kind.MANAGED
                    || block.kind() == Block.Kind.INDEX
                    || block.node() instanceof LinkReferenceDefinition;
            boolean isMarked = topic.marker() == Marker.MOVE;
            if (isFixed
                    || ((isMarked || block.kind() == Block.Kind.HEADING)
                            && markdown.hasImport(block.start(), block.end()))) {
                kept.add(block);
            } else if (block.kind() == Block.Kind.CONTENT && !isMarked) {
                content.add(block.node());
            } else if (!isMarked && isRule(topic.title)) {
                kept.add(block);
            }
        }
        sentences.clear();
        keepAmong(
                content,
                Setting.of(topic, content.stream().flatMap(this::sentencesUnder).toList()));
        boolean introduces = topic.isOpening() || Wording.introducesProject(topic.title);
        if (introduces && !content.isEmpty() && content.getFirst() instanceof Paragraph first) {
            kept.add(sentences(first).getFirst());
        }
    }

    /** A rule that ends in a colon keeps what follows it, and whatever is kept keeps the words that lead in to it. */
    private boolean keepAmong(List<Node> siblings, Setting setting) {
        boolean any = false;
        Sentence leadIn = null;
        for (Node node : siblings) {
            any |= (leadIn == null || node instanceof Paragraph)
                    ? keep(node, setting)
                    : keepAfter(leadIn, node, setting);
            leadIn = leadInAtEndOf(node);
        }
        return any;
    }

    private boolean keepAfter(Sentence leadIn, Node node, Setting setting) {
        boolean binds = leadIn.force() == Force.OBLIGATION;
        boolean isRule = kept.hasEndOf(leadIn.paragraph());
        boolean isKept = switch (node) {
            case ListBlock _ -> keep(node, isRule || announcesRules(leadIn) ? Setting.RULES : setting);
            case TableBlock _ -> keep(node, binds ? Setting.RULES : setting);
            case FencedCodeBlock fence when !binds && !isShort(fence) -> lines.keepLines(fence);
            default -> (isRule || setting == Setting.RULES) ? keepWhole(node) : keep(node, setting);
        };
        if (isKept) {
            kept.add(leadIn);
        }
        return isKept;
    }

    private static boolean announcesRules(Sentence leadIn) {
        return leadIn.prose().length() <= LONGEST_LABEL && Setting.announcesRules(leadIn.prose());
    }

    /** A list's last item, if it stays, may lead in to steps that were not indented under it. */
    private @Nullable Sentence leadInAtEndOf(Node node) {
        Node last = node instanceof ListBlock && kept.hasEndOf(node)
                ? node.getLastChild().getLastChild()
                : node;
        return last instanceof Paragraph paragraph && leadsIn(paragraph)
                ? sentences(paragraph).getLast()
                : null;
    }

    private boolean leadsIn(Paragraph paragraph) {
        return LEADS_IN.matcher(prose(paragraph)).find();
    }

    private boolean keep(Node node, Setting setting) {
        return switch (node) {
            case Paragraph paragraph -> keepSentences(paragraph, setting);
            case OrderedList _ when setting == Setting.PROSE -> keepAmong(Markdown.children(node), Setting.STEPS);
            case ListBlock _ -> keepAmong(Markdown.children(node), setting);
            case ListItem _, BlockQuote _ -> keepInside(node, setting);
            case TableBlock table -> lines.keepRows(table, setting);
            // With no words before it, it is the rule itself, such as a template.
            case FencedCodeBlock fence
            when setting == Setting.RULES && fence.getPrevious() instanceof Heading && isShort(fence) ->
                keepWhole(fence);
            case FencedCodeBlock fence -> lines.keepLines(fence);
            // It may be prose that was indented too far.
            case IndentedCodeBlock code -> Wording.binds(code.getLiteral()) && keepWhole(code);
            case Heading _ -> (isRule(prose(node)) || imports(node)) && keepWhole(node);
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
        if (!kept.hasStartOf(container)) {
            kept.add(sentences(first).getFirst());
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
        List<Sentence> all = sentences(paragraph);
        boolean endsInCaption = isCaption(all.getLast(), setting);
        int lead = setting.rulesOpening(all.getFirst());
        boolean any = false;
        boolean isRule = false;
        for (int i = 0; i < all.size() - (endsInCaption ? 1 : 0); i++) {
            Sentence sentence = all.get(i);
            // After a prohibition, an order says what to do instead.
            isRule = i < lead
                    || setting.admits(sentence)
                    || (isRule && sentence.force().reaches(Force.ORDER));
            if (isRule) {
                if (prose.length() <= SHORT_PARAGRAPH && setting != Setting.RULES && !endsInCaption) {
                    return keepWhole(paragraph);
                }
                if (i > 0 && Wording.pointsBack(sentence.prose())) {
                    kept.add(all.get(i - 1));
                }
                kept.add(sentence);
                any = true;
            }
        }
        return any;
    }

    /** It only names the list or the code that follows, and goes where that goes. */
    private boolean isCaption(Sentence last, Setting setting) {
        Node next = last.paragraph().getNext();
        return !last.force().reaches(Force.HABIT)
                && (setting != Setting.RULES || last.prose().length() <= LONGEST_CAPTION_AMONG_RULES)
                && (next instanceof ListBlock || next instanceof FencedCodeBlock)
                && leadsIn(last.paragraph());
    }

    private static boolean isShort(FencedCodeBlock fence) {
        return fence.getLiteral().length() <= LONGEST_CODE;
    }

    private static boolean isRule(String heading) {
        return Wording.forceOf(heading).reaches(Force.HABIT);
    }

    private boolean keepWhole(Node node) {
        kept.add(node);
        return true;
    }

    private Stream<Sentence> sentencesUnder(Node node) {
        return node instanceof Paragraph paragraph
                ? sentences(paragraph).stream()
                : Markdown.children(node).stream().flatMap(this::sentencesUnder);
    }

    private List<Sentence> sentences(Paragraph paragraph) {
        return sentences.computeIfAbsent(paragraph, _ -> Sentence.in(paragraph, markdown));
    }

    private boolean imports(Node node) {
        return markdown.hasImport(Markdown.start(node), Markdown.end(node));
    }

    private String prose(Node node) {
        return markdown.prose.substring(Markdown.start(node), Markdown.end(node));
    }
}
