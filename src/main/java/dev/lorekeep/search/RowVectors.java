package dev.lorekeep.search;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.apache.lucene.internal.hppc.LongHashSet;
import org.apache.lucene.util.ArrayUtil;

/** Where each of a table's passages has its vectors, looked up once, so that a search only walks arrays. */
final class RowVectors {
    static final int NONE = -1;

    /** Gives the key under which a passage's vectors are kept, or zero if they are not. */
    @FunctionalInterface
    interface Keying {
        long keyOf(int row, long textHash) throws IOException;
    }

    private final Table table;
    private final Keying keying;
    private long[] keys = new long[0];
    private final BitSet lacking = new BitSet();
    private int[] offsets = new int[0];
    private int rowsSeen;
    private int recordsSeen;

    RowVectors(Table table, Keying keying) {
        this.keying = keying;
        this.table = table;
    }

    boolean isFor(Table other) {
        return table.equals(other);
    }

    /** Takes in the rows and the vectors that were added since the last call. */
    synchronized void update(int records, LongToIntFunction offsetOfKey) throws IOException {
        if (rowsSeen == table.size() && recordsSeen == records) {
            return;
        }
        long[] texts = table.column(Column.VECTOR);
        keys = ArrayUtil.grow(keys, table.size());
        for (int row = rowsSeen; row < table.size(); row++) {
            keys[row] = texts[row] == 0 ? 0 : keying.keyOf(row, texts[row]);
        }
        offsets = ArrayUtil.grow(offsets, table.size());
        int first = recordsSeen == records ? rowsSeen : 0;
        lacking.set(rowsSeen, table.size());
        for (int row = lacking.nextSetBit(first); row >= 0; row = lacking.nextSetBit(row + 1)) {
            offsets[row] = keys[row] == 0 ? NONE : offsetOfKey.applyAsInt(keys[row]);
            lacking.set(row, keys[row] != 0 && offsets[row] == NONE && table.isLive(row));
        }
        rowsSeen = table.size();
        recordsSeen = records;
    }

    int offset(int passage) {
        return offsets[passage];
    }

    int[] offsets() {
        return offsets;
    }

    long key(int passage) {
        return keys[passage];
    }

    LongHashSet liveKeys() {
        LongHashSet live = new LongHashSet();
        IntStream.range(0, rowsSeen).filter(table::isLive).forEach(row -> live.add(keys[row]));
        return live;
    }

    /** The newest, which is where other processes work first too. */
    List<Long> lackingKeys(int most) {
        BitSet rows = lacking();
        return IntStream.iterate(rows.length() - 1, row -> row >= 0, row -> rows.previousSetBit(row - 1))
                .limit(most)
                .mapToObj(this::key)
                .toList();
    }

    /** The live passages that have no vectors. */
    synchronized BitSet lacking() {
        BitSet live = (BitSet) lacking.clone();
        table.keepLive(live);
        return live;
    }

    /** How many of these notes have a passage without vectors. */
    synchronized int notesAwaiting(BitSet notes) throws IOException {
        long[] passages = table.column(Column.PASSAGES);
        int awaiting = 0;
        for (int row = lacking.nextSetBit(0); row >= 0; row = lacking.nextSetBit(row)) {
            int note = table.noteOf(row);
            awaiting += notes.get(note) ? 1 : 0;
            row = note + (int) passages[note] + 1;
        }
        return awaiting;
    }
}
