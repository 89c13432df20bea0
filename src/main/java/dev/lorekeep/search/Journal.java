package dev.lorekeep.search;

import dev.lorekeep.note.Project;
import dev.lorekeep.store.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Look-ups among past changes, newest first, whichever machine made them. Valid only inside {@link NoteIndex#read}. */
public final class Journal {
    /** As a bound, lets the newest change through. */
    public static final Place END = Place.TOP;

    private final Table table;

    Journal(Table table) {
        this.table = table;
    }

    /** Changes to one note, to any with a null id, in these projects, or in all with null. */
    public List<JournalEntry> changes(@Nullable String id, @Nullable Set<Project> projects, Place after, int limit)
            throws IOException {
        BitSet rows = id == null ? rowsIn(projects) : table.rows(Keys.changeTo(id));
        if (id != null && projects != null) {
            rows.and(rowsIn(projects));
        }
        return entries(rows, after, limit);
    }

    public Optional<JournalEntry> latest(String id) throws IOException {
        return changes(id, null, END, 1).stream().findFirst();
    }

    public Optional<JournalEntry> giving(String id, String revision) throws IOException {
        return keyed(Keys.changeGiving(id, revision)).stream().findFirst();
    }

    public Optional<JournalEntry> making(Version version) throws IOException {
        return keyed(Keys.version(version)).stream().findFirst();
    }

    /** Everything that one named change did. */
    public List<JournalEntry> named(String change) throws IOException {
        return keyed(Keys.changeNamed(change));
    }

    /** Every project that has ever had a note, users' spaces aside. */
    public List<Project> projects() throws IOException {
        return table.keyed().after(Keys.CHANGE_IN_PROJECT).stream()
                .map(Project::new)
                .toList();
    }

    public List<Project> spaces() throws IOException {
        return table.keyed().after(Keys.CHANGE_IN_SPACE).stream()
                .map(Project::new)
                .toList();
    }

    public int count() throws IOException {
        return table.rows(Keys.CHANGE).cardinality();
    }

    BitSet rowsIn(@Nullable Set<Project> projects) throws IOException {
        return projects == null
                ? table.rows(Keys.CHANGE)
                : table.keyed().withAny(projects.stream().map(Keys::changeIn).collect(Collectors.toSet()));
    }

    List<JournalEntry> keyed(String key) throws IOException {
        return entries(table.rows(key), END, Integer.MAX_VALUE);
    }

    private List<JournalEntry> entries(BitSet rows, Place after, int limit) throws IOException {
        int last = rows.length() - 1;
        if (last >= 0 && rows.nextSetBit(0) == last && after.equals(END)) {
            return List.of(JournalEntry.of(table.values(last))); // without loading the columns
        }
        List<JournalEntry> entries = new ArrayList<>();
        for (int row : after.next(table, rows, Column.AT, Long.MIN_VALUE, limit)) {
            entries.add(JournalEntry.of(table.values(row)));
        }
        return List.copyOf(entries);
    }
}
