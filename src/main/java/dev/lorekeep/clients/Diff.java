package dev.lorekeep.clients;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.lorekeep.note.Redactor;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A change as a dry run shows it. Other servers' passwords have no known shape, so their values are not shown. */
final class Diff {
    // The group is there if the string is a key.
    private static final Pattern STRING =
            Pattern.compile("(?:\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\"|'[^']*+')(\\s*[:=])?");

    private Diff() {}

    static String of(Draft.Change change) {
        List<String> before = change.before().text().lines().toList();
        List<String> after =
                Objects.requireNonNullElse(change.after(), "").lines().toList();
        String name = change.shown().toString();
        List<String> lines = UnifiedDiffUtils.generateUnifiedDiff(
                change.before().exists() ? name : null,
                change.after() == null ? null : name,
                before,
                DiffUtils.diff(before, after),
                0);
        return new Redactor().redact(String.join("\n", name.matches(".*\\.(jsonc?|toml)") ? masked(lines) : lines));
    }

    private static List<String> masked(List<String> lines) {
        Set<String> theirs = lines.stream()
                .filter(line -> line.startsWith("-"))
                .flatMap(line -> STRING.matcher(line).results())
                .filter(string -> string.group(1) == null && !string.group().contains(Target.LOCAL))
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        return lines.stream()
                .map(line -> STRING.matcher(line)
                        .replaceAll(string ->
                                theirs.contains(string.group()) ? "\"...\"" : Matcher.quoteReplacement(string.group())))
                .toList();
    }
}
