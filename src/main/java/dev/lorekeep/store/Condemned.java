package dev.lorekeep.store;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Project;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells which versions go with a purge: those that it names, and what any machine made of them. An id alone is not
 * enough, since a copy made by hand keeps the id line, and two machines' files at one path have the same id.
 */
final class Condemned {
    /** Stands for the id of a file that goes with its space. A note that was moved out of the space stays. */
    private static final String IN_SPACE = "/";
    /** Stands for the id of a copy that goes only for as long as it is byte for byte the same. */
    private static final String EXACT_COPY = "=";

    // These bring a note back, or in again from its source, with no file before it.
    private static final Set<String> RETURNS = Set.of("restore", "undo", "import", "capture");

    private final History history;
    private final Epoch epoch;
    private final Map<Set<String>, Set<String>> marksByKnown = new HashMap<>();
    private final Set<Version> versions = new HashSet<>();
    private final Set<String> blobsWithIds = new HashSet<>();
    private final Set<String> ids = new HashSet<>();

    Condemned(History history, Epoch epoch) {
        this.history = history;
        this.epoch = epoch;
    }

    /** These versions, and what their files were before, also while they could not be read as notes. */
    static Set<Version> withOrigins(Set<Version> known, History history) throws IOException {
        Set<Version> all = new HashSet<>(known);
        for (String name : history.ancestry().only(history.head(), List.of()).reversed()) {
            for (FileChange change : history.parents(name).size() > 1
                    ? List.<FileChange>of()
                    : history.commit(name).changes()) {
                if (change.before() != null && change.after() != null && all.contains(change.after())) {
                    String id = idOf(read(change.before(), history));
                    String next = idOf(read(change.after(), history));
                    if (id.isEmpty() || next.isEmpty() || id.equals(next)) {
                        all.add(change.before());
                    }
                }
            }
        }
        return all;
    }

    int count() {
        return versions.size();
    }

    /**
     * The paths of this commit's new versions that go, each with the id that its file states. Parents must come first.
     *
     * @param before the same for its parents' trees
     * @param left the ids of those of them that it changes or removes
     */
    Map<String, String> in(Commit commit, Map<String, String> before, Set<String> left) throws IOException {
        Set<String> marks = marksByKnown.computeIfAbsent(history.namesIn(commit.id(), Epoch.FOLDER), epoch::marksBut);
        Map<String, String> found = new HashMap<>();
        for (FileChange change : marks.isEmpty() && left.isEmpty() ? List.<FileChange>of() : commit.changes()) {
            Version after = change.after();
            String was =
                    change.before() == null ? null : before.get(change.before().path());
            String id = after == null ? null : judge(after, was, commit, marks, left);
            if (after != null && id != null) {
                found.put(after.path(), id);
                versions.add(after);
            }
        }
        return found;
    }

    /** Null if the version stays. */
    private @Nullable String judge(
            Version version, @Nullable String was, Commit commit, Set<String> marks, Set<String> left)
            throws IOException {
        if (marks.contains(Epoch.markOf(Project.ofPath(version.path())))) {
            return IN_SPACE;
        }
        Note note = read(version, history);
        String id = idOf(note);
        Predicate<String> isPurged = other -> ids.contains(other) || marks.contains(Epoch.markOf(other));
        // A new note may take the file name of one that was forgotten, but then it has an id of its own.
        boolean continues = was != null
                && !was.equals(IN_SPACE)
                && !was.equals(EXACT_COPY)
                && (id.isEmpty() || was.equals(id) || (was.isEmpty() && isPurged.test(id)));
        boolean moves = !id.isEmpty() && left.contains(id);
        String action = Objects.requireNonNullElse(commit.attribution().action(), "");
        boolean returns = !marks.isEmpty()
                && isPurged.test(id)
                && (RETURNS.contains(action) || FileNames.isKeptHandEdit(version.path()));
        boolean isCopy = commit.isMerge()
                && !left.isEmpty()
                && note != null
                && note.copyOf() != null
                && isPurged.test(note.copyOf());
        if (marks.contains(Epoch.markOf(version, history)) || continues || moves || returns || isCopy) {
            if (!id.isEmpty()) {
                ids.add(id);
                blobsWithIds.add(version.blob());
            }
            return id;
        }
        return !marks.isEmpty() && blobsWithIds.contains(version.blob()) ? EXACT_COPY : null;
    }

    private static @Nullable Note read(Version version, History history) throws IOException {
        try {
            return Note.read(version.path(), NoteFile.parse(history.read(version)), ZoneOffset.UTC);
        } catch (LorekeepException e) {
            return null;
        }
    }

    private static String idOf(@Nullable Note note) {
        return note == null ? "" : Objects.requireNonNullElse(note.declaredId(), "");
    }
}
