package dev.lorekeep.slim;

import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.jspecify.annotations.Nullable;

/** A heading with the blocks and the headings under it. The root, which has no heading, is the whole file. */
final class Topic {
    final @Nullable Topic parent;
    final @Nullable Block heading;
    final String title;
    final List<Block> body = new ArrayList<>();
    final List<Topic> children = new ArrayList<>();

    private final int level;
    private Marker marker = Marker.NONE;

    private Topic(@Nullable Topic parent, @Nullable Block heading, int level) {
        this.parent = parent;
        this.heading = heading;
        this.level = level;
        title = heading == null ? "" : Text.head(Text.oneLine(words(heading.node())), Limits.TITLE_CHARACTERS);
    }

    static Topic outline(Markdown markdown) {
        Topic root = new Topic(null, null, 0);
        Topic current = root;
        for (Block block : Block.in(markdown)) {
            if (block.kind() == Block.Kind.HEADING && block.node() instanceof Heading heading) {
                Topic above = current;
                while (above.level >= heading.getLevel() && above.parent != null) {
                    above = above.parent;
                }
                current = new Topic(above, block, heading.getLevel());
                above.children.add(current);
            } else {
                current.body.add(block);
            }
            if (current.marker == Marker.NONE) {
                current.marker = Marker.in(markdown, block);
            }
        }
        return root;
    }

    /** Its own, or else that of the nearest heading above it. */
    Marker marker() {
        return marker != Marker.NONE || parent == null ? marker : parent.marker();
    }

    /** Whether it stands for the whole file: the root, or the file's title. */
    boolean isOpening() {
        return parent == null
                || (parent.parent == null
                        && parent.children.getFirst().equals(this)
                        && (level == 1
                                || (parent.children.size() == 1 && parent.body.isEmpty() && !children.isEmpty())));
    }

    Stream<Block> blocks() {
        return Stream.concat(Stream.ofNullable(heading), body.stream());
    }

    /** It and all below it, in the order of the file. */
    Stream<Topic> withDescendants() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Topic::withDescendants));
    }

    /** The headings above it, outermost first, without the file's title. */
    List<Topic> ancestors() {
        List<Topic> ancestors = new ArrayList<>();
        for (Topic above = parent; above != null && !above.isOpening(); above = above.parent) {
            ancestors.addFirst(above);
        }
        return ancestors;
    }

    private static String words(Node node) {
        return switch (node) {
            case org.commonmark.node.Text text -> text.getLiteral();
            case Code code -> code.getLiteral();
            default -> Markdown.children(node).stream().map(Topic::words).collect(Collectors.joining());
        };
    }
}
