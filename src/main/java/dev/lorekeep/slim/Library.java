package dev.lorekeep.slim;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.embedding.Model;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.search.LooseTexts;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The moved sections that an agent in one folder may be given, read once and ready to rank. Not thread-safe. */
final class Library implements Closeable {
    /** For score and help together. It asks less than of notes, since the agent used to have every section. */
    private static final float CLEARLY = 0.5f;

    private static final Pattern PREAMBLE = Pattern.compile("(?s)\\A(?:---\\n.*?\\n---\\n)?(?:<!--[^\\n]*+\\n)?");

    /** @param passage the part that matched best, on one line */
    record Found(Entry entry, String passage) {}

    record Entry(String path, String text) {}

    private record Stamp(File file, long length, long modified) {
        static Stamp of(Path path) {
            File file = path.toFile();
            return new Stamp(file, file.length(), file.lastModified());
        }
    }

    /** The files that differ from what slim left. */
    final List<String> drifted = new ArrayList<>();

    private final List<Shelf> shelves;
    private final Path vectors;
    private final @Nullable Model model;
    private final List<Stamp> stamps = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();
    private final LooseTexts texts;
    private boolean hasUsersDrift;

    Library(List<Shelf> shelves, Path vectors, @Nullable StoreKey key, @Nullable Model model) throws IOException {
        this.shelves = shelves;
        this.vectors = vectors;
        this.model = model;
        for (Shelf shelf : shelves) {
            stamps.add(Stamp.of(shelf.manifestFile()));
            try {
                add(shelf);
            } catch (LorekeepException e) {
                noteDrift(shelf, shelf.name(shelf.manifestFile()));
            }
        }
        texts = new LooseTexts(entries.stream().map(Library::titled).toList(), vectors, key, model);
    }

    boolean isCurrentFor(List<Shelf> used, Path folder, @Nullable Model inUse) {
        return shelves.equals(used)
                && vectors.equals(folder)
                && Objects.equals(model, inUse)
                && stamps.stream()
                        .allMatch(stamp -> stamp.equals(Stamp.of(stamp.file().toPath())));
    }

    boolean hasUsersDrift() {
        return hasUsersDrift;
    }

    /** The one section that clearly matches, if any does. */
    Optional<Found> find(String prompt, ZonedDateTime now) throws IOException {
        return texts.find(prompt, now, 1).stream()
                .filter(match -> match.score() + match.help() >= CLEARLY)
                .findFirst()
                .map(match -> new Found(entries.get(match.text()), match.passage()));
    }

    @Override
    public void close() throws IOException {
        texts.close();
    }

    private void add(Shelf shelf) throws IOException {
        Manifest manifest = shelf.manifest();
        // Before they are read, so that an edit in between shows next time.
        manifest.sources().keySet().forEach(name -> watch(shelf, name));
        manifest.moved().forEach(entry -> watch(shelf, entry.path()));
        Shelved shelved = Shelved.read(shelf);
        shelved.drift().forEach(finding -> noteDrift(shelf, finding.path()));
        shelved.moved().forEach((name, text) -> {
            if (Secrets.find(name + "\n" + text).isEmpty()) {
                String section = PREAMBLE.matcher(Markdown.normalised(text)).replaceFirst("");
                entries.add(new Entry(
                        shelf.kind().isUsers()
                                ? shelf.base().resolve(name).normalize().toString()
                                : name,
                        section.strip()));
            }
        });
    }

    private void watch(Shelf shelf, String name) {
        TextFiles.resolve(shelf.base(), name).map(Stamp::of).ifPresent(stamps::add);
    }

    private void noteDrift(Shelf shelf, String path) {
        drifted.add(path);
        hasUsersDrift |= shelf.kind().isUsers();
    }

    private static LooseTexts.Text titled(Entry entry) {
        return new LooseTexts.Text(FileNames.stem(entry.path()).replace('-', ' '), entry.text());
    }
}
