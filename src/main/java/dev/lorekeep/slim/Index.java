package dev.lorekeep.slim;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The list, left in an instruction file, of what moved out of it and when to read each. */
final class Index {
    static final String OPENING = "<!-- slim:begin -->";

    private static final String CLOSING = "<!-- slim:end -->";
    private static final String ADVICE = "Before a task, read each file here whose topics it touches";
    private static final String FROM_ROOT = " (paths start at the repository's root)";
    private static final Pattern ENTRY = Pattern.compile("[-*] `([^`]++)`");

    private Index() {}

    static Optional<Block> in(Topic root) {
        return root.withDescendants()
                .flatMap(Topic::blocks)
                .filter(block -> block.kind() == Block.Kind.INDEX)
                .findFirst();
    }

    /** The paths that the file's present index lists. */
    static List<String> paths(Split split) {
        return earlier(split).stream()
                .flatMap(String::lines)
                .map(ENTRY::matcher)
                .filter(Matcher::lookingAt)
                .map(entry -> entry.group(1))
                .toList();
    }

    /**
     * Lines of an earlier index are kept as the user left them, but for those of files that are gone.
     *
     * @param topics what each file is about, by the path that leads an agent to it
     * @param isBelowRoot whether an agent might look for those paths beside the instruction file, in vain
     */
    static String text(Split split, Map<String, String> topics, Set<String> gone, boolean isBelowRoot) {
        String advice = ADVICE + (isBelowRoot ? FROM_ROOT : "") + ":";
        List<String> lines = new ArrayList<>();
        Set<String> listed = new HashSet<>();
        for (String line : earlier(split)
                .orElse(OPENING + "\n" + advice + "\n" + CLOSING)
                .lines()
                .toList()) {
            Matcher entry = ENTRY.matcher(line);
            String path = entry.lookingAt() ? entry.group(1) : "";
            if (!gone.contains(path)) {
                lines.add(line);
                listed.add(path);
            }
        }
        topics.forEach((path, about) -> {
            if (!listed.contains(path)) {
                lines.add(lines.size() - 1, "- `" + path + "`" + (about.isEmpty() ? "" : ": " + about));
            }
        });
        return lines.equals(List.of(OPENING, advice, CLOSING)) ? "" : String.join("\n", lines) + "\n";
    }

    static boolean isCurrent(Split split, String index) {
        return earlier(split).orElse("").equals(index.strip());
    }

    private static Optional<String> earlier(Split split) {
        return in(split.root)
                .map(block -> Markdown.normalised(split.markdown.text.substring(block.start(), block.end()))
                        .strip());
    }
}
