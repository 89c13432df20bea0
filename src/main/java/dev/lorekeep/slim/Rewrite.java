package dev.lorekeep.slim;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.node.Node;

/** The texts that a split gives: what is left of the file, and each moved section. Links keep their meaning. */
final class Rewrite {
    private static final Pattern NOT_RELATIVE = Pattern.compile("(?i)[a-z][a-z0-9+.-]*+:|[/~?$<{]");
    private static final Pattern NOT_IN_ANCHOR = Pattern.compile("[^\\p{L}\\p{N} _-]");
    private static final int LONGEST_OPENING = 2_000;

    private final Split split;
    private final Markdown markdown;
    private final Path source;
    private final Map<Topic, Path> homes = new HashMap<>();
    private final Map<String, Path> anchors = new HashMap<>();

    Rewrite(Split split, Path source, Map<Section, Path> destinations) {
        this.split = split;
        this.markdown = split.markdown;
        this.source = source;
        destinations.forEach((section, file) -> section.topics().forEach(topic -> homes.put(topic, file)));
        split.root.withDescendants().forEach(topic -> anchors.putIfAbsent(anchor(topic), home(topic)));
    }

    static boolean isRelative(String target) {
        return !NOT_RELATIVE.matcher(target).lookingAt();
    }

    /** The section under the headings that it stood under, with the link definitions that it uses. */
    String moved(Section section, Path file, String preamble) {
        Page page = new Page(markdown, target -> relink(target, file));
        page.write(preamble);
        for (Topic above : section.top().ancestors()) {
            page.copy(Objects.requireNonNull(above.heading));
        }
        section.blocks().forEach(page::copy);
        markdown.references.subMap(section.start(), section.end()).values().stream()
                .distinct()
                .flatMap(destination -> markdown.definitions.getOrDefault(destination, List.<Node>of()).stream())
                .filter(node -> Markdown.start(node) < section.start() || Markdown.start(node) >= section.end())
                .forEach(node -> page.copy(Markdown.start(node), Markdown.end(node)));
        return page.finish();
    }

    /** The index takes the place of an earlier one, or else comes early, where no client's cut-off reaches. */
    String remainder(String index) {
        List<Topic> topics = split.root.withDescendants().toList();
        Set<Topic> shown = shown(topics);
        Block earlier = Index.in(split.root).orElse(null);
        int indexAt = earlier != null ? earlier.start() : placeForIndex(topics);
        Page page = new Page(markdown, target -> relink(target, source));
        boolean isIndexDue = !index.isEmpty();
        for (Topic topic : topics) {
            for (Block block : topic.blocks().toList()) {
                if (isIndexDue && block.start() >= indexAt) {
                    page.write(index);
                    isIndexDue = false;
                }
                if (block.kind() == Block.Kind.HEADING
                        ? shown.contains(topic)
                        : stays(topic) && !block.equals(earlier)) {
                    page.copy(block);
                } else if (!block.equals(earlier) && !split.standingIn(block).isBlank()) {
                    page.copyPart(block, standing(block));
                }
            }
        }
        if (isIndexDue) {
            page.write(index);
        }
        return markdown.lead + page.finish();
    }

    /** A heading stays over whatever stays. One with nothing of its own leaves with its subheadings. */
    private Set<Topic> shown(List<Topic> topics) {
        Set<Topic> shown = new HashSet<>();
        for (Topic topic : topics.reversed()) {
            boolean isBare = topic.body.isEmpty() && !topic.children.isEmpty();
            if (topic.isOpening()
                    || (stays(topic) && !isBare)
                    || topic.children.stream().anyMatch(shown::contains)
                    || topic.blocks().anyMatch(block -> !split.standingIn(block).isBlank())) {
                shown.add(topic);
            }
        }
        return shown;
    }

    private int placeForIndex(List<Topic> topics) {
        Topic opening = topics.size() > 1 && topics.get(1).isOpening() ? topics.get(1) : split.root;
        int afterTitle = opening.heading == null ? 0 : opening.heading.end();
        int afterOpening =
                opening.body.isEmpty() ? afterTitle : opening.body.getLast().end();
        return afterOpening > LONGEST_OPENING ? afterTitle : afterOpening;
    }

    private BitSet standing(Block block) {
        return split.standing.get(block.start(), block.end());
    }

    private boolean stays(Topic topic) {
        return !homes.containsKey(topic);
    }

    private Path home(Topic topic) {
        return homes.getOrDefault(
                topic,
                topic.body.isEmpty() && !topic.children.isEmpty() && !topic.isOpening()
                        ? home(topic.children.getFirst())
                        : source);
    }

    private String relink(String target, Path file) {
        if (target.startsWith("#")) {
            Path home = anchors.getOrDefault(target.substring(1).toLowerCase(Locale.ROOT), source);
            return home.equals(file) ? target : way(file, home) + target;
        }
        String toFolder = way(file, source.resolveSibling(""));
        return isRelative(target) && !toFolder.isEmpty() ? toFolder + "/" + target.replaceFirst("^\\./", "") : target;
    }

    private static String way(Path from, Path to) {
        return Site.slashed(from.resolveSibling("").relativize(to))
                .replace("%", "%25")
                .replace(" ", "%20")
                .replace("(", "%28")
                .replace(")", "%29");
    }

    /** As GitHub makes it. */
    private static String anchor(Topic topic) {
        return NOT_IN_ANCHOR
                .matcher(topic.title.toLowerCase(Locale.ROOT))
                .replaceAll("")
                .replace(' ', '-');
    }
}
