package dev.lorekeep.search;

import dev.lorekeep.system.Caches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.Bits;

/**
 * The rows of a Lucene index followed by the rows added since, which are only in memory, under one numbering that
 * is the order in which they were added. A write thus needs no index writer, of which Lucene allows only one. Many
 * threads may read at once; adding and deleting need the table to themselves.
 */
final class Table {

    private static final int SUPERSESSIONS_KEPT = 16;

    /** What the Lucene index lacks: keys whose rows are to be deleted from it, and then rows to add. */
    record Unsaved(List<String> deletedKeys, List<Row> rows, Position position) {}

    private final IndexReader saved;
    private final int savedRows;
    private final BitSet deleted = new BitSet();
    private final List<Row> recent = new ArrayList<>();
    private final List<String> deletedKeys = new ArrayList<>();
    private final Postings postings;
    private final Ordinals noteOrdinals = new Ordinals();
    private final Norms norms = new Norms();
    private final Map<Column, long[]> columns = new ConcurrentHashMap<>();
    private final Map<Column, Peaks> peaks = new ConcurrentHashMap<>();
    private final Map<BitSet, Supersession> supersessions = Caches.leastRecentlyUsed(SUPERSESSIONS_KEPT);
    private final KeyedRows keyed = new KeyedRows(this);
    private long passages;
    private long passageTerms;
    private Position position;

    Table(IndexReader saved, Position position) throws IOException {
        this.saved = saved;
        this.savedRows = saved.maxDoc();
        this.position = position;
        postings = new Postings(saved, deleted);
        passages = saved.getDocCount(Postings.TERMS);
        passageTerms = saved.getSumTotalTermFreq(Postings.TERMS);
        for (LeafReaderContext leaf : saved.leaves()) {
            Bits live = leaf.reader().getLiveDocs();
            for (int row = 0; live != null && row < live.length(); row++) {
                if (!live.get(row)) {
                    markDeleted(leaf.docBase + row);
                }
            }
        }
    }

    Position position() {
        return position;
    }

    void advance(Position next) {
        position = next;
    }

    int size() {
        return savedRows + recent.size();
    }

    int unsavedRows() {
        return recent.size();
    }

    long passages() {
        return passages;
    }

    long passageTerms() {
        return passageTerms;
    }

    boolean isLive(int row) {
        return !deleted.get(row);
    }

    void add(Row row) {
        int number = size();
        recent.add(row);
        postings.add(number, row);
        keyed.added(number, row.keys);

        columns.replaceAll((column, loaded) -> {
            long[] grown = ArrayUtil.grow(loaded, number + 1);
            grown[number] = row.number(column);
            return grown;
        });
        count(row.number(Column.LENGTH), 1);
    }

    void delete(String key) throws IOException {
        BitSet rows = rows(key);
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            markDeleted(row);
        }
        if (!rows.isEmpty()) {
            deletedKeys.add(key);
        }
    }

    /** The live rows that have this key. */
    BitSet rows(String key) throws IOException {
        return keyed.with(key);
    }

    Postings postings() {
        return postings;
    }

    KeyedRows keyed() {
        return keyed;
    }

    void keepLive(BitSet rows) {
        rows.andNot(deleted);
    }

    /** The row of the note that a passage belongs to. */
    int noteOf(int passage) throws IOException {
        long[] passageCounts = column(Column.PASSAGES);
        int note = passage;
        while (passageCounts[note] == 0) {
            note--;
        }
        return note;
    }

    /** Whether any live row has this key, however many do. */
    boolean has(String key) throws IOException {
        return postings.anyRow(key) >= 0;
    }

    /** The column's number for each row, loaded on first use. The array may be longer than the table. */
    long[] column(Column column) throws IOException {
        long[] numbers = columns.get(column);
        if (numbers == null) {
            numbers = load(column);
            columns.put(column, numbers);
        }
        return numbers;
    }

    /** The notes, numbered densely, for the rows of their revisions and changes. */
    Ordinals noteOrdinals() throws IOException {
        noteOrdinals.extend(column(Column.NOTE), size());
        return noteOrdinals;
    }

    byte[] norms() throws IOException {
        return norms.of(column(Column.LENGTH), size());
    }

    Peaks peaks(Column byTime) throws IOException {
        Peaks known = peaks.computeIfAbsent(byTime, _ -> new Peaks());
        known.extend(column(byTime), column(Column.SEQUENCE), size());
        return known;
    }

    /** What these successors replace. Rows never change, so that is worked out once for each set of them. */
    Supersession supersession(BitSet successors) throws IOException {
        Supersession known = supersessions.get(successors);
        if (known == null) {
            BitSet kept = (BitSet) successors.clone();
            known = new Supersession(this, kept);
            supersessions.put(kept, known);
        }
        return known;
    }

    /** Loads what another table has needed, so that this one can take its place without a slow first read. */
    void warmLike(Table other) throws IOException {
        for (Column column : other.columns.keySet()) {
            column(column);
        }
        for (Column column : other.peaks.keySet()) {
            peaks(column);
        }
        keyed.warmLike(other.keyed);
    }

    Map<String, String> values(int row) throws IOException {
        if (row >= savedRows) {
            return recent.get(row - savedRows).values;
        }
        Map<String, String> values = new HashMap<>();
        for (IndexableField field : saved.storedFields().document(row)) {
            values.put(field.name(), field.stringValue());
        }
        return values;
    }

    Unsaved unsaved() {
        List<Row> live = new ArrayList<>();
        for (int row = deleted.nextClearBit(savedRows); row < size(); row = deleted.nextClearBit(row + 1)) {
            live.add(recent.get(row - savedRows));
        }
        return new Unsaved(List.copyOf(deletedKeys), live, position);
    }

    private long[] load(Column column) throws IOException {
        long[] numbers = new long[size()];
        for (LeafReaderContext leaf : saved.leaves()) {
            NumericDocValues values = leaf.reader().getNumericDocValues(column.name());
            while (values != null && values.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                numbers[leaf.docBase + values.docID()] = values.longValue();
            }
        }
        for (int i = 0; i < recent.size(); i++) {
            numbers[savedRows + i] = recent.get(i).number(column);
        }
        return numbers;
    }

    private void markDeleted(int row) throws IOException {
        deleted.set(row);
        count(column(Column.LENGTH)[row], -1);
    }

    private void count(long length, int sign) {
        passages += length > 0 ? sign : 0;
        passageTerms += sign * Math.max(0, length);
    }
}
