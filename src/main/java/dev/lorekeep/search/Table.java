package dev.lorekeep.search;

import dev.lorekeep.system.Caches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IntsRefBuilder;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a Lucene index followed by the rows added since, which are only in memory, under one numbering that
 * is the order in which they were added. A write thus needs no index writer, of which Lucene allows only one. Many
 * threads may read at once; adding and deleting need the table to themselves.
 */
final class Table {
    static final String KEYS = "keys";
    static final String TERMS = "terms";
    static final String PAST_TERMS = "past terms";

    private static final int SUPERSESSIONS_KEPT = 16;

    @FunctionalInterface
    interface Visitor {
        void visit(int row, int frequency);
    }

    /** What the Lucene index lacks: keys whose rows are to be deleted from it, and then rows to add. */
    record Unsaved(List<String> deletedKeys, List<Row> rows, Position position) {}

    private final IndexReader saved;
    private final int savedRows;
    private final BitSet deleted = new BitSet();
    private final List<Row> recent = new ArrayList<>();
    private final List<String> deletedKeys = new ArrayList<>();
    // Row numbers and frequencies, in turn.
    private final Map<String, IntsRefBuilder> recentKeys = new HashMap<>();
    private final Map<String, IntsRefBuilder> recentTerms = new HashMap<>();
    private final Map<String, IntsRefBuilder> recentPastTerms = new HashMap<>();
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
        passages = saved.getDocCount(TERMS);
        passageTerms = saved.getSumTotalTermFreq(TERMS);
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
        for (String key : row.keys) {
            post(recentKeys, key, number, 1);
        }
        keyed.added(number, row.keys);
        row.terms.forEach((term, frequency) -> post(recent(row.termsField()), term, number, frequency));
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
        return anyRow(key) >= 0;
    }

    /** A live row that has this key, or -1. */
    int anyRow(String key) throws IOException {
        int row = firstLive(recentKeys.get(key));
        for (LeafReaderContext leaf : saved.leaves()) {
            PostingsEnum postings = row >= 0 ? null : leaf.reader().postings(new Term(KEYS, key), PostingsEnum.NONE);
            row = postings == null ? row : firstLive(postings, leaf.docBase);
        }
        return row;
    }

    /** Visits the live rows that have this key or term, in order. Returns about how many there are. */
    long visit(String field, String text, Visitor visitor) throws IOException {
        long count = 0;
        Term term = new Term(field, text);
        for (LeafReaderContext leaf : saved.leaves()) {
            PostingsEnum postings = leaf.reader().postings(term, PostingsEnum.FREQS);
            if (postings != null) {
                visitSaved(postings, leaf.docBase, visitor);
                count += postings.cost();
            }
        }
        IntsRefBuilder postings = recent(field).get(text);
        for (int i = 0; postings != null && i < postings.length(); i += 2) {
            if (isLive(postings.intAt(i))) {
                visitor.visit(postings.intAt(i), postings.intAt(i + 1));
                count++;
            }
        }
        return count;
    }

    /** How many of these rows have the term. Lucene copies a common term's rows in blocks. */
    int frequency(String field, String term, FixedBitSet among) throws IOException {
        FixedBitSet rows = new FixedBitSet(size());
        for (LeafReaderContext leaf : saved.leaves()) {
            PostingsEnum postings = leaf.reader().postings(new Term(field, term), PostingsEnum.NONE);
            if (postings != null) {
                postings.nextDoc();
                postings.intoBitSet(leaf.reader().maxDoc(), rows, -leaf.docBase);
            }
        }
        IntsRefBuilder postings = recent(field).get(term);
        for (int i = 0; postings != null && i < postings.length(); i += 2) {
            rows.set(postings.intAt(i));
        }
        return (int) FixedBitSet.intersectionCount(rows, among);
    }

    /** How many passages have the term, deleted ones included, without visiting them. */
    int roughFrequency(String term) throws IOException {
        IntsRefBuilder postings = recentTerms.get(term);
        return saved.docFreq(new Term(TERMS, term)) + (postings == null ? 0 : postings.length() / 2);
    }

    /** What follows the prefix in the keys or terms of live rows, each with one such row. */
    SortedMap<String, Integer> liveAfter(String field, String prefix) throws IOException {
        SortedMap<String, Integer> found = new TreeMap<>();
        BytesRef start = new BytesRef(prefix);
        for (LeafReaderContext leaf : saved.leaves()) {
            TermsEnum keys = Terms.getTerms(leaf.reader(), field).iterator();
            BytesRef key = keys.seekCeil(start) == TermsEnum.SeekStatus.END ? null : keys.term();
            for (; key != null && StringHelper.startsWith(key, start); key = keys.next()) {
                String rest = key.utf8ToString().substring(prefix.length());
                int row =
                        found.containsKey(rest) ? -1 : firstLive(keys.postings(null, PostingsEnum.NONE), leaf.docBase);
                if (row >= 0) {
                    found.put(rest, row);
                }
            }
        }
        recent(field).forEach((key, postings) -> {
            int row = key.startsWith(prefix) ? firstLive(postings) : -1;
            if (row >= 0) {
                found.put(key.substring(prefix.length()), row);
            }
        });
        return found;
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

    private Map<String, IntsRefBuilder> recent(String field) {
        return field.equals(KEYS) ? recentKeys : field.equals(TERMS) ? recentTerms : recentPastTerms;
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

    private void visitSaved(PostingsEnum postings, int base, Visitor visitor) throws IOException {
        for (int row = postings.nextDoc(); row != DocIdSetIterator.NO_MORE_DOCS; row = postings.nextDoc()) {
            if (isLive(base + row)) {
                visitor.visit(base + row, postings.freq());
            }
        }
    }

    private int firstLive(PostingsEnum postings, int base) throws IOException {
        while (postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
            if (isLive(base + postings.docID())) {
                return base + postings.docID();
            }
        }
        return -1;
    }

    private int firstLive(@Nullable IntsRefBuilder postings) {
        for (int i = 0; postings != null && i < postings.length(); i += 2) {
            if (isLive(postings.intAt(i))) {
                return postings.intAt(i);
            }
        }
        return -1;
    }

    private void markDeleted(int row) throws IOException {
        deleted.set(row);
        count(column(Column.LENGTH)[row], -1);
    }

    private void count(long length, int sign) {
        passages += length > 0 ? sign : 0;
        passageTerms += sign * Math.max(0, length);
    }

    private static void post(Map<String, IntsRefBuilder> postings, String term, int row, int frequency) {
        IntsRefBuilder list = postings.computeIfAbsent(term, _ -> new IntsRefBuilder());
        list.append(row);
        list.append(frequency);
    }
}
