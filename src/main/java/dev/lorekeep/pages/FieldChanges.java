package dev.lorekeep.pages;

import dev.lorekeep.note.NoteFile;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How two revisions' front matter differs. */
final class FieldChanges {
    private static final Set<String> BOOKKEEPING = Set.of("id", "created_at", "updated_at");

    private FieldChanges() {}

    /** For the template {@code fields}. */
    static List<View> between(NoteFile before, NoteFile after) {
        Map<String, Object> was = before.frontMatter().values();
        Map<String, Object> is = after.frontMatter().values();
        return Stream.concat(is.keySet().stream(), was.keySet().stream())
                .distinct()
                .filter(key -> !BOOKKEEPING.contains(key) && !Objects.equals(was.get(key), is.get(key)))
                .map(key -> view(key, spelled(was.get(key)), spelled(is.get(key))))
                .toList();
    }

    static View view(String name, String before, String after) {
        return View.of("name", name).with("runs", new WordDiff(before, after).changes());
    }

    static String spelled(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case List<?> items -> items.stream().map(String::valueOf).collect(Collectors.joining(", "));
            default -> value.toString();
        };
    }
}
