package dev.lorekeep.tidy;

import dev.lorekeep.memory.Draft;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.upkeep.BulkChange;
import dev.lorekeep.upkeep.Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A note that takes over the names, tags, pin and other keys of notes with the same words, so that they can go. */
final class Merger {
    /** Keys that are combined, compared as times, or only say how a file came to be. */
    private static final Set<String> HANDLED_APART = Set.of(
            "id",
            "title",
            "tags",
            "pinned",
            "aliases",
            "valid_from",
            "valid_to",
            "created_at",
            "updated_at",
            "imported_from",
            "imported_id",
            "former_id");

    private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_ .-]*");
    private static final Pattern TYPED_VALUE =
            Pattern.compile("true|false|-?(?:0|[1-9]\\d*)(?:\\.\\d+)?|\\d{4}-\\d\\d-\\d\\d");
    // Half of the limit, which leaves room for quotes and escapes.
    private static final int MOST_KEY_CHARACTERS = Limits.FRONT_MATTER_CHARACTERS / 2;

    /** A number, boolean or date, which quotes would turn into text for other readers of YAML. */
    private record Unquoted(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    private final Survey.Item kept;
    private final Set<String> inSuccession;
    private final List<Survey.Item> notes = new ArrayList<>();
    private final Map<String, Object> values = new LinkedHashMap<>();
    private final Set<String> tags = new LinkedHashSet<>();
    private final Set<String> aliases = new LinkedHashSet<>();
    private int keyCharacters;

    Merger(Survey.Item kept, Set<String> inSuccession) {
        this.kept = kept;
        this.inSuccession = inSuccession;
        absorb(kept);
    }

    Survey.Item kept() {
        return kept;
    }

    boolean hasAbsorbed() {
        return notes.size() > 1;
    }

    /** Why dropping this note could lose something. */
    Optional<String> obstacle(Survey.Item other) {
        if (inSuccession.contains(Text.fold(kept.id())) || inSuccession.contains(Text.fold(other.id()))) {
            return Optional.of("one of them supersedes a note or is superseded");
        }
        if (!Objects.equals(kept.fields().validFrom(), other.fields().validFrom())
                || !Objects.equals(kept.fields().validTo(), other.fields().validTo())) {
            return Optional.of("they hold for different periods");
        }
        if (!kept.fields().problems().isEmpty() || !other.fields().problems().isEmpty()) {
            return Optional.of("one has front matter that doctor objects to");
        }
        if (!SyncConflicts.areRelated(kept, other) && kept.statement().titleSaysOtherThan(other.statement())) {
            return Optional.of("their titles say different things");
        }
        if (other.hasRelativeLinks() && !folderOf(kept).equals(folderOf(other))) {
            return Optional.of("their links start from different folders");
        }
        return obstacleInKeys(other);
    }

    void absorb(Survey.Item other) {
        notes.add(other);
        valuesOf(other).forEach(values::putIfAbsent);
        tags.addAll(other.fields().tags());
        aliases.addAll(other.keys().list("aliases"));
        if (!Text.fold(other.entry().title()).equals(Text.fold(kept.entry().title()))) {
            aliases.add(other.entry().title());
        }
        // A link may also go by a file name that a person chose.
        String stem = FileNames.stem(other.entry().path());
        if (hasAbsorbed() && !stem.startsWith(FileNames.slug(other.entry().title()))) {
            aliases.add(stem);
        }
        keyCharacters = kept.keys().values().toString().length() + (values + " " + tags + aliases).length();
    }

    Finding finding() {
        return new Finding(
                Finding.DUPLICATE,
                notes.stream().map(Survey.Item::mention).toList(),
                "The same words in " + notes.size() + " notes.",
                "To merge them into the first: lorekeep tidy --apply",
                true);
    }

    /** Links may also go by the id, the path or a former title of a note that goes. */
    void takeOverLinks(LinkGraph graph) throws IOException {
        Set<String> ids = notes.stream().map(Survey.Item::id).collect(Collectors.toSet());
        for (Survey.Item other : notes.subList(1, notes.size())) {
            for (NoteEntry source : graph.to(other.entry(), Integer.MAX_VALUE)) {
                for (LinkGraph.Resolved link :
                        ids.contains(source.id()) ? List.<LinkGraph.Resolved>of() : graph.from(source)) {
                    String name = link.target().replaceFirst("(?i)\\.md$", "");
                    if (other.entry().equals(link.note())
                            && !Text.fold(name).equals(Text.fold(kept.entry().title()))) {
                        aliases.add(name);
                    }
                }
            }
        }
    }

    BulkChange.Step step(Workspace workspace) throws IOException {
        return step(workspace, null);
    }

    /** With a text, the note that stays says that from now on. */
    BulkChange.Step step(Workspace workspace, @Nullable String text) throws IOException {
        Map<String, byte @Nullable []> files = new HashMap<>();
        notes.stream().skip(1).forEach(note -> files.put(note.entry().path(), null));
        Map<String, @Nullable Object> gains = gains();
        if (!gains.isEmpty() || text != null) {
            NoteFile file = workspace.file(kept.entry().version());
            Map<String, @Nullable Object> keys = Identity.keys(kept.entry(), file);
            keys.putAll(gains);
            keys.put("updated_at", workspace.clock().instant());
            String path = kept.entry().path();
            files.put(
                    path,
                    Draft.of(
                                    path,
                                    file.with(keys).withText(text == null ? file.text() : text),
                                    workspace.clock().getZone())
                            .bytes());
        }
        return new BulkChange.Step(notes.stream().map(Survey.Item::entry).toList(), files);
    }

    private Optional<String> obstacleInKeys(Survey.Item other) {
        for (Map.Entry<String, Object> key : valuesOf(other).entrySet()) {
            Object held = values.get(key.getKey());
            if (held != null && !held.equals(key.getValue())) {
                return Optional.of("they differ in " + Text.shorten(Text.oneLine(key.getKey()), 40));
            }
            if (held == null && !isCopyable(key.getKey(), key.getValue())) {
                return Optional.of("the second has front matter that is too intricate to copy");
            }
        }
        if (other.hasComments()) {
            return Optional.of("the second has comments in its front matter");
        }
        boolean fits = Note.cleanTags(Stream.concat(tags.stream(), other.fields().tags().stream())
                                        .toList())
                                .size()
                        <= Limits.TAGS
                && keyCharacters + other.keys().values().toString().length() <= MOST_KEY_CHARACTERS;
        return fits ? Optional.empty() : Optional.of("their tags and keys are too many for one note");
    }

    private Map<String, @Nullable Object> gains() {
        Map<String, @Nullable Object> gains = new LinkedHashMap<>();
        Map<String, Object> own = valuesOf(kept);
        values.forEach((key, value) -> {
            if (!own.containsKey(key) && isCopyable(key, value)) {
                gains.put(
                        key,
                        value instanceof String text
                                        && TYPED_VALUE.matcher(text).matches()
                                ? new Unquoted(text)
                                : value);
            }
        });
        String original = String.valueOf(values.get(Note.CONFLICT_OF));
        if (notes.stream().anyMatch(note -> note.id().equalsIgnoreCase(original))) {
            gains.remove(Note.CONFLICT_OF);
            gains.remove(Note.CONFLICT_CAUSE);
            if (own.containsKey(Note.CONFLICT_OF)) {
                gains.put(Note.CONFLICT_OF, null);
                gains.put(Note.CONFLICT_CAUSE, null);
            }
        }
        // Or else what the others replaced would hold again.
        List<String> superseded = notes.stream()
                .flatMap(note -> note.fields().supersedes().stream())
                .filter(id -> notes.stream().noneMatch(note -> note.id().equals(id)))
                .distinct()
                .toList();
        gains.remove("supersedes");
        if (!kept.fields().supersedes().containsAll(superseded)) {
            gains.put("supersedes", superseded);
        }
        List<String> allTags = Note.cleanTags(tags);
        if (!allTags.equals(kept.fields().tags())) {
            gains.put("tags", allTags);
        }
        if (!kept.fields().pinned()
                && notes.stream().anyMatch(note -> note.fields().pinned())) {
            gains.put("pinned", true);
        }
        List<String> allAliases = Identity.aliases(kept.keys(), aliases);
        if (!allAliases.equals(Identity.aliases(kept.keys(), List.of()))) {
            gains.put("aliases", allAliases);
        }
        return gains;
    }

    private static Map<String, Object> valuesOf(Survey.Item note) {
        Map<String, Object> values = new LinkedHashMap<>();
        note.keys().values().forEach((key, value) -> {
            if (!HANDLED_APART.contains(key.toLowerCase(Locale.ROOT))
                    && !value.toString().isBlank()) {
                values.put(key.toLowerCase(Locale.ROOT), value);
            }
        });
        return values;
    }

    private static boolean isCopyable(String key, Object value) {
        return PLAIN_KEY.matcher(key).matches()
                && (value instanceof String
                        || (value instanceof List<?> items && items.stream().allMatch(String.class::isInstance)));
    }

    private static Path folderOf(Survey.Item note) {
        return Path.of(note.entry().path()).resolveSibling("");
    }
}
