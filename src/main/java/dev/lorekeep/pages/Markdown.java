package dev.lorekeep.pages;

import dev.lorekeep.note.MarkdownParsers;
import io.quarkus.qute.RawString;
import java.nio.BufferOverflowException;
import java.nio.CharBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.task.list.items.TaskListItemsExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** A note's text as HTML in which nothing runs and nothing loads. */
final class Markdown {
    static final int MOST_CHARACTERS = 200_000;

    private static final int MOST_CELLS = 20_000;
    // A long address that is defined once and used often would otherwise fill the heap.
    private static final int MOST_GROWTH = 12;
    private static final int SPARE_CHARACTERS = 20_000;

    private static final List<Extension> EXTENSIONS = List.of(
            TablesExtension.builder().maxCells(MOST_CELLS).build(),
            StrikethroughExtension.create(),
            TaskListItemsExtension.create());
    private static final Parser PARSER = MarkdownParsers.builder()
            .extensions(EXTENSIONS)
            // All but HTML blocks, whose lines so stay ordinary text.
            .enabledBlockTypes(new LinkedHashSet<>(List.of(
                    BlockQuote.class,
                    Heading.class,
                    FencedCodeBlock.class,
                    ThematicBreak.class,
                    ListBlock.class,
                    IndentedCodeBlock.class)))
            .build();
    private static final HtmlRenderer RENDERER = HtmlRenderer.builder()
            .extensions(EXTENSIONS)
            .escapeHtml(true)
            .softbreak("<br>\n")
            .nodeRendererFactory(LinkRenderer::new)
            .attributeProviderFactory(_ -> Markdown::makeAccessible)
            .build();

    private Markdown() {}

    /** Empty where the text is too long or too intricate, and must be shown as it is. */
    static Optional<RawString> render(String text, String title) {
        if (text.length() > MOST_CHARACTERS) {
            return Optional.empty();
        }
        try {
            Node document = PARSER.parse(text);
            fitUnder(title, document);
            CharBuffer html = CharBuffer.allocate(MOST_GROWTH * text.length() + SPARE_CHARACTERS);
            RENDERER.render(document, html);
            return Optional.of(new RawString(html.flip().toString()));
        } catch (BufferOverflowException | IllegalArgumentException tooIntricate) {
            return Optional.empty();
        }
    }

    /** The title is the page's only first-level heading. */
    private static void fitUnder(String title, Node document) {
        if (document.getFirstChild() instanceof Heading heading
                && heading.getFirstChild() instanceof org.commonmark.node.Text words
                && words.getNext() == null
                && words.getLiteral().equals(title)) {
            heading.unlink();
        }
        for (Node block = document.getFirstChild(); block != null; block = block.getNext()) {
            if (block instanceof Heading heading) {
                heading.setLevel(Math.max(2, heading.getLevel()));
            }
        }
    }

    private static void makeAccessible(Node node, String tag, Map<String, String> attributes) {
        switch (tag) {
            // They may scroll sideways, which a keyboard must be able to do too.
            case "pre", "table" -> attributes.put("tabindex", "0");
            case "input" -> attributes.put("aria-label", attributes.containsKey("checked") ? "Done" : "To do");
            default -> {}
        }
    }
}
