package dev.lorekeep.note;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/**
 * The YAML block of a note. Scalars are read as the text that they are spelled with, and keys in any letter case. A
 * change is spliced in at the parser's offsets, so every other byte stays as it was.
 */
public final class FrontMatter {
    static final FrontMatter EMPTY = new FrontMatter("", Map.of());

    private static final LoadSettings READING = LoadSettings.builder().build();
    private static final DumpSettings QUOTING = DumpSettings.builder()
            .setDefaultScalarStyle(ScalarStyle.DOUBLE_QUOTED)
            .setSplitLines(false)
            .build();
    private static final Pattern PLAIN = Pattern.compile("(?:\\p{L}|[0-7][0-9A-Z]{24})[\\p{L}\\p{N} ._/()'…-]*(?<! )");
    // Older YAML readers take these for booleans or null.
    private static final Set<String> KEYWORDS = Set.of("y", "n", "yes", "no", "on", "off", "true", "false", "null");
    private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

    /** A top-level key with its value: a string, or a list or map of such. */
    private record Entry(String key, Object value, int start, int end) {}

    /** A whole entry as another file spells it. */
    private record Verbatim(String entry) {}

    private final String yaml;
    private final Map<String, Entry> entries;

    private FrontMatter(String yaml, Map<String, Entry> entries) {
        this.yaml = yaml;
        this.entries = entries;
    }

    /** Fails with {@code invalid} or {@code too_large}, giving a reason that quotes nothing from the block. */
    static FrontMatter parse(String yaml) {
        Limits.checkLength("the front matter", yaml, Limits.FRONT_MATTER_CHARACTERS);
        try {
            return new FrontMatter(yaml, new Reader(yaml).entries());
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
            throw ErrorCode.INVALID.because(
                    "line " + line + " of the front matter is not valid YAML (" + Text.oneLine(e.getProblem())
                            + "); close its brackets, and quote a value that has a colon",
                    e);
        } catch (LorekeepException e) {
            throw e;
        } catch (RuntimeException e) {
            // The parser fails in more ways than it declares, and no file may stop the store from opening.
            throw ErrorCode.INVALID.because(
                    "the front matter holds a character or an escape that YAML does not allow", e);
        }
    }

    String yaml() {
        return yaml;
    }

    public @Nullable String text(String key) {
        Entry entry = entries.get(key);
        return entry != null && entry.value() instanceof String text && !text.isBlank() ? text.strip() : null;
    }

    /** A YAML list, or one line with commas. */
    public List<String> list(String key) {
        Entry entry = entries.get(key);
        return switch (entry == null ? "" : entry.value()) {
            case String line -> List.of(line.split(",", -1));
            case List<?> items -> items.stream().map(String::valueOf).toList();
            default -> List.of();
        };
    }

    public Map<String, Object> values() {
        Map<String, Object> values = new LinkedHashMap<>();
        entries.values().forEach(entry -> values.put(entry.key(), entry.value()));
        return values;
    }

    /** In lower case. */
    public Set<String> keys() {
        return entries.keySet();
    }

    public @Nullable Object value(String key) {
        Entry entry = entries.get(key);
        return entry == null ? null : entry.value();
    }

    /** A value that sets the key in another note just as it is written here, or null if it is not. */
    public @Nullable Object verbatim(String key) {
        Entry entry = entries.get(key);
        return entry == null ? null : new Verbatim(yaml.substring(entry.start(), entry.end()));
    }

    /** The comments between and after the entries. */
    public List<String> comments() {
        StringBuilder outside = new StringBuilder(yaml);
        new ArrayList<>(entries.values()).reversed().forEach(entry -> outside.delete(entry.start(), entry.end()));
        return outside.toString()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("#"))
                .toList();
    }

    FrontMatter withComments(List<String> comments) {
        return parse(yaml + comments.stream().map(line -> line + "\n").collect(Collectors.joining()));
    }

    /** Sets a key to a string, list, boolean or instant; null removes it. */
    FrontMatter with(Map<String, @Nullable Object> changes) {
        StringBuilder changed = new StringBuilder(yaml);
        String indent =
                entries.values().stream().findFirst().map(this::indentOf).orElse("");
        for (Entry entry : new ArrayList<>(entries.values()).reversed()) {
            String key = entry.key().toLowerCase(Locale.ROOT);
            Object value = changes.get(key);
            if (value != null) {
                // A comment or a next-line character may touch a closing quote or bracket, but not a plain value.
                int end = entry.end();
                while (yaml.startsWith("\u0085", end)) {
                    end++;
                }
                String gap = yaml.startsWith("#", end) ? " " : "";
                changed.replace(entry.start(), end, line(entry.key(), value) + gap);
            } else if (changes.containsKey(key)) {
                changed.delete(
                        entry.start() - indentOf(entry).length(),
                        entry.end() + (yaml.startsWith("\n", entry.end()) ? 1 : 0));
            }
        }
        changes.forEach((key, value) -> {
            if (value != null && !entries.containsKey(key)) {
                changed.append(indent).append(line(key, value)).append('\n');
            }
        });
        FrontMatter result = parse(changed.toString());
        Set<String> expected = new HashSet<>(keys());
        expected.addAll(changes.keySet());
        expected.removeIf(key -> changes.containsKey(key) && changes.get(key) == null);
        if (!result.keys().equals(expected) || !(result.yaml.isEmpty() || result.yaml.endsWith("\n"))) {
            throw ErrorCode.INVALID.because(
                    "the front matter cannot be edited safely as it is laid out; write it as \"key: value\" lines");
        }
        return result;
    }

    private String indentOf(Entry entry) {
        String before = yaml.substring(yaml.lastIndexOf('\n', entry.start() - 1) + 1, entry.start());
        return before.isBlank() ? before : "";
    }

    private static String line(String key, Object value) {
        return value instanceof Verbatim(String entry) ? entry : key + ": " + render(value);
    }

    private static String render(Object value) {
        return switch (value) {
            case List<?> items -> items.stream().map(FrontMatter::render).collect(Collectors.joining(", ", "[", "]"));
            case Instant time -> Times.format(time);
            case String text
            when !PLAIN.matcher(text).matches() || KEYWORDS.contains(text.toLowerCase(Locale.ROOT)) ->
                new Dump(QUOTING).dumpToString(text).strip();
            default -> value.toString();
        };
    }

    /** Reads events rather than a node graph, so that depth is bounded and aliases cannot multiply. */
    private static final class Reader {
        private final String yaml;
        private final Iterator<Event> events;
        private final Map<String, Object> anchored = new HashMap<>();
        private int aliasBudget = Limits.FRONT_MATTER_CHARACTERS;
        private int lastEnd;
        private int markIndex;
        private int markOffset;

        Reader(String yaml) {
            this.yaml = yaml;
            this.events = new Parse(READING).parseString(yaml).iterator();
        }

        Map<String, Entry> entries() {
            Map<String, Entry> entries = new LinkedHashMap<>();
            events.next();
            if (events.next().getEventId() == Event.ID.StreamEnd) {
                return entries;
            }
            if (!(events.next() instanceof MappingStartEvent)) {
                throw ErrorCode.INVALID.because("the front matter is not a set of \"key: value\" lines");
            }
            for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
                int start = offset(event.getStartMark().orElseThrow());
                String key = value(event, 1).toString();
                Object value = value(events.next(), 1);
                int end = lastEnd;
                // To YAML, Unicode's other spaces are part of the value.
                while (end > start && yaml.charAt(end - 1) <= ' ') {
                    end--;
                }
                if (entries.put(key.toLowerCase(Locale.ROOT), new Entry(key, value, start, end)) != null) {
                    throw ErrorCode.INVALID.because(
                            "the front matter has the key \"" + Text.shorten(Text.oneLine(key), 20) + "\" twice");
                }
            }
            events.forEachRemaining(_ -> {}); // what follows the mapping may still be malformed
            return entries;
        }

        private Object value(Event event, int depth) {
            if (depth > Limits.FRONT_MATTER_DEPTH) {
                throw ErrorCode.TOO_LARGE.because(
                        "the front matter is nested more than " + Limits.FRONT_MATTER_DEPTH + " deep");
            }
            lastEnd = offset(event.getEndMark().orElseThrow());
            if (event instanceof AliasEvent alias) {
                return aliased(alias);
            }
            if (event instanceof ScalarEvent scalar) {
                String text = scalar.isPlain() && NULLS.contains(scalar.getValue()) ? "" : scalar.getValue();
                scalar.getAnchor().ifPresent(anchor -> anchored.put(anchor.getValue(), text));
                return text;
            }
            CollectionStartEvent start = (CollectionStartEvent) event;
            Object collection = collection(start, depth);
            start.getAnchor().ifPresent(anchor -> anchored.put(anchor.getValue(), collection));
            return collection;
        }

        private Object collection(CollectionStartEvent start, int depth) {
            List<Object> items = new ArrayList<>();
            Event event = events.next();
            for (; !(event instanceof CollectionEndEvent); event = events.next()) {
                items.add(value(event, depth + 1));
            }
            // A block ends where the next key starts, which would swallow the comments between.
            if (start.isFlow()) {
                lastEnd = offset(event.getEndMark().orElseThrow());
            }
            if (!(start instanceof MappingStartEvent)) {
                return items;
            }
            Map<String, Object> map = new LinkedHashMap<>();
            for (int i = 0; i < items.size(); i += 2) {
                map.put(items.get(i).toString(), items.get(i + 1));
            }
            return map;
        }

        private Object aliased(AliasEvent alias) {
            Object value = anchored.get(alias.getAlias().getValue());
            if (value == null) {
                throw ErrorCode.INVALID.because("a front matter value starts with * and needs quotes");
            }
            aliasBudget -= value.toString().length() + 1;
            if (aliasBudget < 0) {
                throw ErrorCode.TOO_LARGE.because("the aliases in the front matter expand too far");
            }
            return value;
        }

        /** The parser counts code points. Counting on from the last mark reads the text once. */
        private int offset(Mark mark) {
            markOffset = yaml.offsetByCodePoints(markOffset, mark.getIndex() - markIndex);
            markIndex = mark.getIndex();
            return markOffset;
        }
    }
}
