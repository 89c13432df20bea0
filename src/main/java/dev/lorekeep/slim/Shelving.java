package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a plan adds to one shelf. It names the new files, and brings the manifest up to date. */
final class Shelving {
    private static final int MOST_FILES = 2_000;

    /** Some client would load a file with such a name unasked, on a disk that ignores case. */
    private static final Set<String> RESERVED = Set.of("claude", "agents", "agent", "gemini", "memory", "lorekeep");

    final Shelved shelved;
    final Shelf shelf;

    private final Map<String, String> sources = new TreeMap<>();
    private final List<Manifest.Moved> moved = new ArrayList<>();
    private final Map<String, Path> byOriginal = new HashMap<>();
    private final Map<Path, Change> added = new LinkedHashMap<>();
    private final Map<Path, Integer> lastNumbers = new HashMap<>();
    private final Set<Path> taken = new HashSet<>();
    /** Files that only an index still names, as when the folder and its manifest were left out of a commit. */
    private final List<Plan.Finding> unrecorded = new ArrayList<>();

    private long characters;

    Shelving(Shelf shelf) throws IOException {
        this.shelf = shelf;
        shelved = Shelved.read(shelf);
        shelved.sources().forEach((name, text) -> sources.put(name, TextFiles.hash(text)));
        for (Manifest.Moved entry : shelved.manifest().moved()) {
            String text = shelved.moved().get(entry.path());
            if (text != null) {
                moved.add(new Manifest.Moved(entry.path(), entry.from(), entry.topics(), TextFiles.hash(text)));
            }
        }
    }

    boolean isUnchanged(Source source) {
        return TextFiles.hash(source.content())
                .equals(shelved.manifest().sources().get(shelf.name(source.file())));
    }

    /**
     * A path that nothing has yet, or that of a moved file which holds this very text, as when an old version of the
     * instruction file has come back.
     *
     * @param setting sections with the same text share a file if they share this, as when CLAUDE.md is a copy of AGENTS.md
     */
    Path reserve(String setting, String text, Path folder, String name, String extension) {
        return byOriginal.computeIfAbsent(setting + "\n" + text, _ -> {
            String stem = RESERVED.contains(name) ? name + "-notes" : name;
            Path file;
            do {
                int number = lastNumbers.merge(folder.resolve(stem), 1, Integer::sum);
                file = folder.resolve(stem + (number == 1 ? "" : "-" + number) + extension);
            } while ((Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !holds(file, text)) || !taken.add(file));
            return file;
        });
    }

    void add(Source source, Path file, String topics, Function<Path, String> text) {
        String name = shelf.name(file);
        String from = shelf.name(source.file());
        String content = shelved.moved().get(name);
        if (content == null) {
            content = added.computeIfAbsent(file, _ -> Change.creating(file, text.apply(file), source.file()))
                    .after();
        }
        if (moved.stream()
                .noneMatch(entry -> entry.path().equals(name) && entry.from().equals(from))) {
            moved.add(new Manifest.Moved(name, from, topics, TextFiles.hash(content)));
        }
        characters += content.length();
        if (moved.size() > MOST_FILES || characters > Shelved.MOST_CHARACTERS) {
            throw ErrorCode.TOO_LARGE.because("more than " + MOST_FILES + " sections or 8 MiB would move out of "
                    + source.file() + ", and an index of them would help nobody; join or pin some");
        }
    }

    /** The index that this file should have, which is empty if nothing has moved out of it. */
    String index(Source source, Split split) {
        String from = shelf.name(source.file());
        Map<String, String> topics = new LinkedHashMap<>();
        moved.stream()
                .filter(entry -> entry.from().equals(from))
                .forEach(entry -> topics.put(shelf.pointer(entry.path()), Text.oneLine(entry.topics())));
        Set<String> gone = shelved.manifest().moved().stream()
                .filter(entry -> entry.from().equals(from))
                .map(entry -> shelf.pointer(entry.path()))
                .filter(path -> !topics.containsKey(path))
                .collect(Collectors.toCollection(HashSet::new));
        for (String path : Index.paths(split)) {
            if (shelf.lacks(path) && !topics.containsKey(path) && gone.add(path)) {
                unrecorded.add(Shelved.missing(path));
            }
        }
        boolean isBelowRoot =
                !shelf.kind().isUsers() && !shelf.base().equals(source.file().getParent());
        return Index.text(split, topics, gone, isBelowRoot);
    }

    /** Complete once each file's {@link #index} has been made. */
    List<Plan.Finding> drift() {
        return Stream.concat(shelved.drift().stream(), unrecorded.stream())
                .distinct()
                .toList();
    }

    void record(Source source, String remainder) {
        sources.put(shelf.name(source.file()), TextFiles.hash(remainder));
    }

    List<Change> newFiles() {
        List<Change> changes = new ArrayList<>(added.values());
        Path ignore = shelf.folder().resolve(".gitignore");
        if (shelf.kind() == Shelf.Kind.PRIVATE && !added.isEmpty() && !Files.exists(ignore)) {
            changes.addFirst(Change.creating(ignore, "*\n", ignore));
        }
        return changes;
    }

    /** None where the manifest already says all this. */
    List<Change> manifestChange() throws IOException {
        Manifest next = new Manifest(Manifest.FORMAT, sources, moved);
        if (next.equals(shelved.manifest())) {
            return List.of();
        }
        Path file = shelf.manifestFile();
        return List.of(
                shelf.isUsed()
                        ? Change.replacing(file, TextFiles.read(file), JsonFiles.text(next))
                        : Change.creating(file, JsonFiles.text(next), file));
    }

    private boolean holds(Path file, String section) {
        String content = shelved.moved().get(shelf.name(file));
        return content != null && comparable(content).contains(comparable(section));
    }

    /** In whole lines, and without what a move adds to links. */
    private static String comparable(String text) {
        return "\n" + Markdown.normalised(text).replace("](../", "](").strip() + "\n";
    }
}
