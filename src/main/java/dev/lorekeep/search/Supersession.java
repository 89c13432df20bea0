package dev.lorekeep.search;

import dev.lorekeep.note.Note;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.internal.hppc.LongHashSet;
import org.apache.lucene.internal.hppc.LongIntHashMap;

/** Which notes have been replaced by others, among those that one read covers at one time. */
final class Supersession {
    /** In the column, says that the ids are too many for it. */
    private static final long SEVERAL = 2;

    private final Table table;

    private final long[] ids;
    private final long[] created;
    private final long[] replaces;
    private final LongIntHashMap successorById;
    private final LongHashSet replacedIds;
    private final BitSet checkedRows = new BitSet();
    private final BitSet replacedRows = new BitSet();

    /** @param successors the notes that supersede any, and whose period contains the time */
    Supersession(Table table, BitSet successors) throws IOException {
        this.table = table;

        ids = table.column(Column.NOTE);
        created = table.column(Column.CREATED);
        replaces = table.column(Column.SUPERSEDES);
        successorById = new LongIntHashMap(successors.cardinality());
        for (int row = successors.nextSetBit(0); row >= 0; row = successors.nextSetBit(row + 1)) {
            successorById.put(ids[row], row);
        }
        replacedIds = new LongHashSet(successorById.size());
        for (int row = successors.nextSetBit(0); row >= 0; row = successors.nextSetBit(row + 1)) {
            for (long id : replacedBy(row)) {
                int other = successorById.getOrDefault(id, -1);
                if (other < 0 || !isNewer(other, row) || !winsCycle(other, row)) {
                    replacedIds.add(id);
                }
            }
        }
    }

    static void describe(NoteEntry entry, Note note, Row row, Set<String> keys) {
        if (note.copyOf() != null && !note.supersedes().contains(note.copyOf())) {
            row.number(Column.ORIGINAL, Keys.number(note.copyOf()));
        }
        List<String> older =
                note.supersedes().stream().filter(id -> !id.equals(entry.id())).toList();
        if (!older.isEmpty()) {
            keys.add(Keys.SUCCESSOR);
            older.forEach(id -> keys.add(Keys.supersedes(id)));
            row.value("supersedes", String.join(" ", older))
                    .number(Column.SUPERSEDES, older.size() == 1 ? Keys.number(older.getFirst()) : SEVERAL);
        }
    }

    static List<String> named(Map<String, String> values) {
        String ids = values.get("supersedes");
        return ids == null ? List.of() : List.of(ids.split(" ", -1));
    }

    synchronized void removeReplaced(BitSet notes) throws IOException {
        BitSet unchecked = (BitSet) notes.clone();
        unchecked.andNot(checkedRows);
        // The table may have grown since this was made.
        long[] own = table.column(Column.NOTE);
        long[] originals = table.column(Column.ORIGINAL);
        for (int row = unchecked.nextSetBit(0); row >= 0; row = unchecked.nextSetBit(row + 1)) {
            if (replacedIds.contains(own[row]) || (originals[row] != 0 && replacedIds.contains(originals[row]))) {
                replacedRows.set(row);
            }
        }
        checkedRows.or(unchecked);
        notes.andNot(replacedRows);
    }

    /** Two machines, or a hand, can make a cycle. Its newest note stands. */
    private boolean winsCycle(int newest, int successor) throws IOException {
        Set<Integer> seen = new HashSet<>();
        for (Deque<Integer> open = new ArrayDeque<>(List.of(newest)); !open.isEmpty() && !seen.contains(successor); ) {
            for (long id : replacedBy(open.pop())) {
                int row = successorById.getOrDefault(id, -1);
                if (row >= 0 && isNewer(newest, row) && seen.add(row)) {
                    open.push(row);
                }
            }
        }
        return seen.contains(successor);
    }

    private boolean isNewer(int one, int other) {
        return created[one] != created[other] ? created[one] > created[other] : ids[one] > ids[other];
    }

    private long[] replacedBy(int row) throws IOException {
        return replaces[row] == SEVERAL
                ? named(table.values(row)).stream().mapToLong(Keys::number).toArray()
                : new long[] {replaces[row]};
    }
}
