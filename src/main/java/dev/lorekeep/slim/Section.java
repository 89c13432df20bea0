package dev.lorekeep.slim;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What moves or stays as one: a heading, with its subheadings if they are short enough to be read together. */
record Section(List<Topic> topics) {
    /** The prompt hook can give this much whole. */
    private static final int MOST_CHARACTERS = 4_000;

    static List<Section> under(Topic topic) {
        List<Topic> all = topic.withDescendants().toList();
        int characters = all.stream()
                .flatMap(Topic::blocks)
                .mapToInt(block -> block.end() - block.start())
                .sum();
        boolean isUniform = all.stream().allMatch(each -> each.marker() == topic.marker());
        if (!topic.isOpening() && isUniform && characters <= MOST_CHARACTERS) {
            return List.of(new Section(all));
        }
        List<Section> sections = new ArrayList<>();
        if (!topic.body.isEmpty()) {
            sections.add(new Section(List.of(topic)));
        }
        topic.children.forEach(child -> sections.addAll(under(child)));
        return List.copyOf(sections);
    }

    Topic top() {
        return topics.getFirst();
    }

    /** All that would move, which leaves out what tools manage. */
    List<Block> blocks() {
        return topics.stream()
                .flatMap(Topic::blocks)
                .filter(block -> block.kind() == Block.Kind.HEADING || block.kind() == Block.Kind.CONTENT)
                .toList();
    }

    int start() {
        return top().blocks().findFirst().orElseThrow().start();
    }

    int end() {
        return topics.getLast().blocks().toList().getLast().end();
    }

    String text(Markdown markdown) {
        return blocks().stream()
                .map(block -> markdown.text.substring(block.start(), block.end()))
                .collect(Collectors.joining());
    }
}
