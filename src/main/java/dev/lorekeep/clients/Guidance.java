package dev.lorekeep.clients;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Resources;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules and the skill that teach an agent what is worth saving, as a marked block in a Markdown file. */
final class Guidance {
    static final String SKILL = "lorekeep/SKILL.md";

    private static final String BEGIN = "<!-- lorekeep:begin -->";
    private static final String END = "<!-- lorekeep:end -->";
    private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");
    private static final Pattern MARK = Pattern.compile("(?m)^(?:" + BEGIN + "|" + END + ")[ \\t]*$");
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)((?<=\\n)\\R)?^" + BEGIN + "[ \\t]*$.*?^" + END + "[ \\t]*$\\R?");
    private static final Pattern ONLY_FRONT_MATTER = Pattern.compile("---\\R(?:\\w+: .*\\R)+---\\s*");

    private Guidance() {}

    static String add(Path file, String text) {
        String lineEnd = LINE_END.matcher(text)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("\n");
        String body = Resources.text(Guidance.class, file.endsWith(SKILL) ? "skill.md" : "rules.md");
        String block = (BEGIN + "\n" + body + END + "\n").replace("\n", lineEnd);
        Matcher present = blockIn(text);
        if (present.find()) {
            return text.substring(0, present.group(1) == null ? present.start() : present.end(1))
                    + block
                    + text.substring(present.end());
        }
        String before = text.isEmpty() ? frontMatter(file) : text;
        return before + (before.isEmpty() ? "" : before.endsWith("\n") ? lineEnd : lineEnd + lineEnd) + block;
    }

    static String remove(Path file, String text) {
        String rest = blockIn(text).replaceFirst("");
        // Another version, or Git's change of line ends, may have left other front matter than we write.
        return !frontMatter(file).isEmpty() && ONLY_FRONT_MATTER.matcher(rest).matches() ? "" : rest;
    }

    private static Matcher blockIn(String text) {
        List<String> marks =
                MARK.matcher(text).results().map(mark -> mark.group().strip()).toList();
        if (!marks.isEmpty() && !marks.equals(List.of(BEGIN, END))) {
            throw ErrorCode.INVALID.because(
                    "it should have one line " + BEGIN + " and then one line " + END + ", or neither");
        }
        return BLOCK.matcher(text);
    }

    /** What a file of our own needs for the client to load it. */
    private static String frontMatter(Path file) {
        String keys = file.endsWith(SKILL)
                ? "name: lorekeep\ndescription: "
                        + Resources.text(Guidance.class, "skill-description.txt")
                                .strip()
                : file.endsWith("lorekeep.mdc")
                        ? "alwaysApply: true"
                        : file.endsWith("lorekeep.instructions.md")
                                ? "applyTo: \"**\""
                                : file.endsWith(".devin/rules/lorekeep.md") ? "trigger: always_on" : null;
        return keys == null ? "" : "---\n" + keys + "\n---\n";
    }
}
