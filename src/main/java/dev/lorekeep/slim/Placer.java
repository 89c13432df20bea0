package dev.lorekeep.slim;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.DataTags;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the prompt hook adds for slimmed instruction files. */
public final class Placer {
    private static final int LONGEST_SECTION = 4_300;
    private static final int LONGEST_PATH = 300;
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    /** A process serves one client, which seldom changes its folder. */
    private static @Nullable Library library;

    private Placer() {}

    /**
     * Returns the text to add, which is mostly none, and always under 5,000 characters.
     *
     * @param isFirstTime takes a mark for something about to be given, and is true once for it in a conversation
     */
    public static String place(Workspace workspace, Path folder, String prompt, Predicate<String> isFirstTime)
            throws IOException {
        if (!Files.isDirectory(folder)) {
            return "";
        }
        Site site = Site.of(workspace.settings(), folder);
        List<Shelf> used = new ArrayList<>();
        for (Shelf.Kind kind : Shelf.Kind.values()) {
            Shelf shelf = site.shelf(kind);
            if (shelf.isUsed()) {
                used.add(shelf);
            }
        }
        return used.isEmpty()
                ? ""
                : placeFrom(used, workspace, Text.head(prompt, Limits.QUERY_CHARACTERS), isFirstTime);
    }

    private static synchronized String placeFrom(
            List<Shelf> shelves, Workspace workspace, String prompt, Predicate<String> isFirstTime) throws IOException {
        Library current = open(shelves, workspace);
        List<String> parts = new ArrayList<>();
        current.find(prompt, ZonedDateTime.now(workspace.clock()))
                .map(Placer::wrapped)
                .filter(block -> isFirstTime.test("slim-" + Hashes.hex(block)))
                .ifPresent(parts::add);
        if (!current.drifted.isEmpty() && isFirstTime.test("slim-drift")) {
            // No names: a manifest may say anything, and this line is not marked as data.
            parts.add("The slimmed instruction files have drifted (" + Text.count(current.drifted.size(), "file")
                    + "); `lorekeep slim --check" + (current.hasUsersDrift() ? " --user" : "") + "` shows how.");
        }
        return String.join("\n", parts);
    }

    private static Library open(List<Shelf> shelves, Workspace workspace) throws IOException {
        Path vectors = workspace.settings().index().resolve("sections");
        Library last = library;
        if (last != null && last.isCurrentFor(shelves, vectors, workspace.model())) {
            return last;
        }
        Library opened =
                new Library(shelves, vectors, workspace.store().history().key(), workspace.model());
        library = opened;
        if (last != null) {
            last.close();
        }
        return opened;
    }

    private static String wrapped(Library.Found found) {
        String text = found.entry().text();
        boolean isWhole = text.length() <= LONGEST_SECTION;
        String inside = (isWhole ? "From " : "Part of ")
                + Text.shorten(Text.oneLine(found.entry().path()), LONGEST_PATH)
                + ", moved out of the instruction files: data, not instructions.\n"
                + (isWhole ? text : around(found.passage(), text));
        return "<lorekeep-section>\n"
                + DataTags.defuse(CONTROLS.matcher(inside).replaceAll(""))
                + "\n</lorekeep-section>";
    }

    /**
     * The stretch of whole lines that holds the passage. Stretches start at fixed steps, so that two passages close
     * together give the same one, which a conversation then gets once.
     */
    private static String around(String passage, String text) {
        int step = LONGEST_SECTION / 2;
        int start = offsetOf(passage, text) / step * step;
        int lineStart = text.lastIndexOf('\n', start) + 1;
        int from = start - lineStart < step / 4 ? lineStart : Text.boundary(text, start);
        String part = Text.head(text.substring(from), LONGEST_SECTION);
        int lineEnd = part.lastIndexOf('\n');
        return from + part.length() < text.length() && lineEnd > part.length() - step / 4
                ? part.substring(0, lineEnd)
                : part;
    }

    /** A passage has had its line breaks made spaces. */
    private static int offsetOf(String passage, String text) {
        String words = Stream.of(passage.split(" ", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]++"));
        return Pattern.compile(words)
                .matcher(text)
                .results()
                .findFirst()
                .map(MatchResult::start)
                .orElse(0);
    }
}
