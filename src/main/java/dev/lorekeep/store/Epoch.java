package dev.lorekeep.store;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The purges that a commit has been through, a small file for each. They say what to erase in hashes alone, so that
 * another machine can do the same to its own history without learning what it was.
 *
 * @param purges the marks of each, by the name of its file
 */
public record Epoch(Map<String, Set<String>> purges) {
    static final String FOLDER = ".lorekeep/purged";

    /** A purge of the note with this id, which had these versions. */
    static Epoch of(String id, Collection<Version> versions, Instant now, History history) throws IOException {
        Set<String> marks = new TreeSet<>(Set.of(markOf(id)));
        for (Version version : versions) {
            marks.add(markOf(version, history));
        }
        return new Epoch(Map.of(Hashes.hex(id) + "-" + now.toEpochMilli(), marks));
    }

    /** A purge of all that was ever in a user's space. */
    public static Epoch ofSpace(Project space, Instant now) {
        return new Epoch(Map.of(Hashes.hex(space.name()) + "-" + now.toEpochMilli(), Set.of(markOf(space))));
    }

    /** The purges that any of these commits has. */
    public static Epoch in(List<String> commits, History history) throws IOException {
        Map<String, Set<String>> purges = new TreeMap<>();
        for (String commit : commits) {
            for (String name : history.namesIn(commit, FOLDER)) {
                purges.put(
                        name,
                        history.text(commit, FOLDER + "/" + name)
                                .orElse("")
                                .lines()
                                .collect(Collectors.toSet()));
            }
        }
        return new Epoch(purges);
    }

    /** Tells the ids that have been purged, which an import or a capture must not bring back. */
    public static Predicate<String> purgedIds(History history) throws IOException {
        Set<String> hashes = history.namesIn(history.head(), FOLDER).stream()
                .map(name -> name.split("-", 2)[0])
                .collect(Collectors.toSet());
        return id -> !hashes.isEmpty() && hashes.contains(Hashes.hex(id));
    }

    /** Whether any of these commits was made without knowing of one of the purges, and so may have its note. */
    public boolean postdates(List<String> commits, History history) throws IOException {
        for (String commit : purges.isEmpty() ? List.<String>of() : commits) {
            if (!history.namesIn(commit, FOLDER).containsAll(purges.keySet())) {
                return true;
            }
        }
        return false;
    }

    public boolean isEmpty() {
        return purges.isEmpty();
    }

    /** The marks of all but these purges. What was written after a purge is a new note, even if it says the same. */
    Set<String> marksBut(Set<String> known) {
        return purges.entrySet().stream()
                .filter(purge -> !known.contains(purge.getKey()))
                .flatMap(purge -> purge.getValue().stream())
                .collect(Collectors.toSet());
    }

    Map<String, byte[]> files() {
        Map<String, byte[]> files = new HashMap<>();
        purges.forEach((name, marks) ->
                files.put(FOLDER + "/" + name, Text.utf8(String.join("\n", new TreeSet<>(marks)) + "\n")));
        return files;
    }

    static String markOf(String id) {
        return "note " + Hashes.hex(id);
    }

    static String markOf(Version version, History history) throws IOException {
        return "file " + Hashes.hex(history.plainId(version) + version.path());
    }

    static String markOf(Project space) {
        return "space " + Hashes.hex(space.name());
    }
}
