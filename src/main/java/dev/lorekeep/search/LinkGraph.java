package dev.lorekeep.search;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Links;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where notes' links lead. They are resolved when asked, and a note answers to every name that it has had, so a
 * changed title or a move breaks none and rewrites no file. Valid only inside {@link NoteIndex#read}.
 */
public final class LinkGraph {
    private static final int MOST_LINKS = 2_000;
    private static final Pattern ATTACHMENT = Pattern.compile(
            "(?i)\\.(?:avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|wav|mkv|mov|mp4|webm|pdf|canvas|base)$");

    /**
     * A link as written.
     *
     * @param note where it leads, or null if it is broken
     */
    public record Resolved(String target, @Nullable NoteEntry note) {}

    private final Catalog catalog;
    private final Table table;
    private final Filter readable;
    private final ImportedNames imported;
    private final Map<String, Optional<NoteEntry>> known = new HashMap<>();

    /** @param readable the projects that links may lead to and come from, and the time at which they are followed */
    LinkGraph(Catalog catalog, Filter readable) {
        this.catalog = catalog;
        this.table = catalog.table();
        this.readable = readable;
        this.imported = new ImportedNames(catalog);
    }

    static void describe(NoteEntry entry, Note note, Row row, Set<String> keys) {
        List<String> links = stored(note);
        for (String link : links) {
            keys.add(Keys.link(link.substring(1)));
            keys.add(Keys.link(lastName(link.substring(1))));
        }
        if (!links.isEmpty()) {
            keys.add(Keys.LINKING);
        }
        List<String> names = new ArrayList<>(note.aliases());
        if (note.importedFrom() != null) {
            names.add(lastName(note.importedFrom()));
            names.add(withoutExtension(note.importedFrom()));
        }
        // Most files are named after their title, which finds them already.
        if (!Text.fold(lastName(entry.path())).equals(Text.fold(entry.title()))) {
            names.add(lastName(entry.path()));
        }
        names.forEach(name -> keys.add(Keys.alias(name)));
        row.value("links", links.isEmpty() ? null : String.join("\n", links))
                .value("aliases", note.aliases().isEmpty() ? null : String.join("\n", note.aliases()))
                .value("origin", note.importedFrom())
                .number(
                        Column.NAMES,
                        Hashes.number(String.join("\n", entry.title(), entry.path(), String.join("\n", names))));
    }

    /** The notes that have any link. */
    public List<NoteEntry> linking() throws IOException {
        return catalog.notes(catalog.rows(Keys.LINKING)).stream()
                .filter(this::isReadable)
                .toList();
    }

    /** The links of a note as it is in the catalog. */
    public List<Resolved> from(NoteEntry note) throws IOException {
        int row = catalog.rows(Keys.id(note.id())).nextSetBit(0);
        Map<String, String> values = row < 0 ? Map.of() : table.values(row);
        return resolve(note, lines(values.get("links")), values.get("origin"));
    }

    /** The links of any revision of a note. */
    public List<Resolved> from(NoteEntry entry, Note revision) throws IOException {
        return resolve(entry, stored(revision), revision.importedFrom());
    }

    /** Where one link of a note leads, which may be to the note itself. */
    public Optional<NoteEntry> follow(NoteEntry from, Note revision, Links.Link link) throws IOException {
        return Optional.ofNullable(destination(from, stored(link), revision.importedFrom()));
    }

    /** Where {@code [[name]]} would lead from a note that is written in this project. */
    public Optional<NoteEntry> named(String name, Project from) throws IOException {
        return Optional.ofNullable(byName(name, from));
    }

    /** The notes that link to this one, the last changed first. */
    public List<NoteEntry> to(NoteEntry note, int limit) throws IOException {
        Set<String> keys = new HashSet<>();
        namesOf(note.id()).forEach(name -> keys.add(Keys.link(name)));
        BitSet rows = new BitSet();
        for (String key : keys) {
            rows.or(catalog.rows(key));
        }
        List<NoteEntry> found = new ArrayList<>();
        for (int row = rows.length() - 1; row >= 0 && found.size() < limit; row = rows.previousSetBit(row - 1)) {
            Map<String, String> values = table.values(row);
            NoteEntry source = NoteEntry.of(values);
            List<String> mentions = lines(values.get("links")).stream()
                    .filter(link -> keys.contains(Keys.link(link.substring(1)))
                            || keys.contains(Keys.link(lastName(link.substring(1)))))
                    .toList();
            if (isReadable(source)
                    && resolve(source, mentions, values.get("origin")).stream()
                            .anyMatch(link ->
                                    link.note() != null && link.note().id().equals(note.id()))) {
                found.add(source);
            }
        }
        return found;
    }

    private Set<String> namesOf(String id) throws IOException {
        Set<String> names = new HashSet<>(Set.of(id));
        for (int row : namingsOf(id)) {
            Map<String, String> values = table.values(row);
            names.add(NoteEntry.required(values, "title"));
            names.add(lastName(NoteEntry.required(values, "path")));
            names.add(lastName(values.getOrDefault("origin", id)));
            for (String alias : lines(values.get("aliases"))) {
                names.addAll(List.of(alias, lastName(alias)));
            }
        }
        return names;
    }

    /** Of the revisions of a note that have the same names and path, the first. */
    private int[] namingsOf(String id) throws IOException {
        BitSet rows = table.rows(Keys.id(id));
        rows.or(table.rows(Keys.past(Keys.id(id))));
        if (rows.nextSetBit(0) < rows.length() - 1) {
            long[] names = table.column(Column.NAMES);
            Set<Long> seen = new HashSet<>();
            return rows.stream().filter(row -> seen.add(names[row])).toArray();
        }
        return rows.stream().toArray();
    }

    private List<Resolved> resolve(NoteEntry from, List<String> links, @Nullable String origin) throws IOException {
        List<Resolved> resolved = new ArrayList<>();
        for (String link : links) {
            String target = link.substring(1);
            NoteEntry note = destination(from, link, origin);
            // Obsidian embeds pictures and documents with the same brackets.
            if (note == null ? !ATTACHMENT.matcher(target).find() : !note.id().equals(from.id())) {
                resolved.add(new Resolved(target, note));
            }
        }
        return resolved;
    }

    private @Nullable NoteEntry destination(NoteEntry from, String link, @Nullable String origin) throws IOException {
        String target = link.substring(1);
        NoteEntry note = null;
        if (link.charAt(0) == 'w') {
            Optional<String> title =
                    origin == null ? Optional.empty() : imported.titleOf(withoutExtension(target), from, origin);
            note = byName(title.orElse(target), from.project());
        }
        return note == null && (link.charAt(0) == 'p' || target.contains("/"))
                ? byPath(withoutExtension(target), from, origin)
                : note;
    }

    private @Nullable NoteEntry byName(String name, Project from) throws IOException {
        Optional<NoteEntry> note = known.get(from.name() + " " + name);
        if (note == null) {
            String bare = withoutExtension(name);
            note = Optional.ofNullable(
                    nearest(from, List.of(Keys.id(name), Keys.title(name), Keys.alias(bare), Keys.title(bare))));
            known.put(from.name() + " " + name, note);
        }
        return note.orElse(null);
    }

    /** A path is read from the note's folder, from where it was imported, from the top, and from where it once was. */
    private @Nullable NoteEntry byPath(String path, NoteEntry from, @Nullable String origin) throws IOException {
        Set<String> keys = new LinkedHashSet<>(List.of(pathKey(from.path(), path)));
        if (origin != null) {
            keys.add(Keys.alias(beside(origin, path)));
        }
        keys.add(pathKey("", path));
        keys.add(Keys.alias(path));
        NoteEntry note = nearest(from.project(), List.copyOf(keys));
        if (note != null) {
            return note;
        }
        keys.clear();
        for (int row : namingsOf(from.id())) {
            keys.add(pathKey(catalog.note(row).path(), path));
        }
        note = nearest(from.project(), List.copyOf(keys));
        return note == null && path.contains("/") ? byEnding(path, from.project()) : note;
    }

    /** Obsidian lets a link give only the last folders of a path. */
    private @Nullable NoteEntry byEnding(String path, Project from) throws IOException {
        BitSet named = catalog.rows(Keys.alias(lastName(path)));
        named.or(catalog.rows(Keys.title(lastName(path))));
        for (int row : named.stream().toArray()) {
            Map<String, String> values = table.values(row);
            named.set(
                    row,
                    Stream.of("path", "origin")
                            .anyMatch(key -> Text.fold("/" + withoutExtension(values.getOrDefault(key, "")))
                                    .endsWith(Text.fold("/" + path))));
        }
        return holdersFirst(named).stream()
                .min(Comparator.comparing(note -> !note.project().equals(from)))
                .orElse(null);
    }

    /** The linking note's project comes first, then global; within each, the keys in order, and then as former ones. */
    private @Nullable NoteEntry nearest(Project from, List<String> keys) throws IOException {
        NoteEntry global = null;
        NoteEntry elsewhere = null;
        for (boolean former : List.of(false, true)) {
            for (String key : keys) {
                for (NoteEntry note : holdersFirst(former ? formerly(key) : catalog.rows(key))) {
                    if (note.project().equals(from)) {
                        return note;
                    }
                    global = global == null && note.project().equals(Project.GLOBAL) ? note : global;
                    elsewhere = elsewhere == null ? note : elsewhere;
                }
            }
        }
        return global == null ? elsewhere : global;
    }

    private BitSet formerly(String key) throws IOException {
        BitSet past = table.rows(Keys.past(key));
        BitSet rows = new BitSet();
        Set<Long> seen = new HashSet<>();
        for (int row = past.nextSetBit(0); row >= 0; row = past.nextSetBit(row + 1)) {
            if (seen.add(table.column(Column.NOTE)[row])) {
                rows.or(catalog.rows(Keys.id(catalog.note(row).id())));
            }
        }
        return rows;
    }

    /** A successor that took its title takes its links too. */
    private List<NoteEntry> holdersFirst(BitSet rows) throws IOException {
        BitSet holding = (BitSet) rows.clone();
        if (rows.cardinality() > 1) {
            catalog.keepHolding(holding, readable);
        }
        rows.andNot(holding);
        Comparator<NoteEntry> newestFirst = Comparator.comparing(NoteEntry::createdAt)
                .thenComparing(NoteEntry::id)
                .reversed();
        return Stream.concat(
                        catalog.notes(holding).stream().sorted(newestFirst),
                        catalog.notes(rows).stream().sorted(newestFirst))
                .filter(this::isReadable)
                .toList();
    }

    private boolean isReadable(NoteEntry note) {
        return readable.projects() == null || readable.projects().contains(note.project());
    }

    /** A w for a name or a p for a path, and then the target. */
    private static String stored(Links.Link link) {
        return (link.kind() == Links.Kind.WIKI ? "w" : "p") + Text.oneLine(link.target());
    }

    private static List<String> stored(Note note) {
        Stream<String> written = Links.in(note.text()).stream()
                .filter(link -> !link.target().isBlank() && link.target().length() <= Limits.SENTENCE_CHARACTERS)
                .map(LinkGraph::stored);
        return Stream.concat(Stream.ofNullable(note.conflictOf()).map(id -> "w" + id), written)
                .distinct()
                .limit(MOST_LINKS)
                .toList();
    }

    private static String pathKey(String from, String path) {
        return Keys.foldedPath(beside(from, path) + FileNames.EXTENSION);
    }

    private static String beside(String file, String relative) {
        Deque<String> parts = new ArrayDeque<>(List.of(file.split("/", -1)));
        parts.removeLast();
        for (String part : relative.split("/", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return String.join("/", parts);
    }

    private static String lastName(String path) {
        return withoutExtension(path.substring(path.lastIndexOf('/') + 1));
    }

    private static String withoutExtension(String name) {
        return FileNames.isMarkdown(name) ? name.substring(0, name.length() - FileNames.EXTENSION.length()) : name;
    }

    private static List<String> lines(@Nullable String joined) {
        return joined == null ? List.of() : joined.lines().toList();
    }
}
