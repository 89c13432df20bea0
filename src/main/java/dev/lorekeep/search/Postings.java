package dev.lorekeep.search;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IntsRefBuilder;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** Which rows have a key or a term: those of the Lucene index, and then those added since. */
final class Postings {
    static final String KEYS = "keys";
    static final String TERMS = "terms";
    static final String PAST_TERMS = "past terms";

    @FunctionalInterface
    interface Visitor {
        void visit(int row, int frequency);
    }

    private final IndexReader saved;
    private final BitSet deleted;
    // Row numbers and frequencies, in turn.
    private final Map<String, IntsRefBuilder> recentKeys = new HashMap<>();
    private final Map<String, IntsRefBuilder> recentTerms = new HashMap<>();
    private final Map<String, IntsRefBuilder> recentPastTerms = new HashMap<>();

    /** @param deleted the table's own set, which grows as rows are deleted */
    Postings(IndexReader saved, BitSet deleted) {
        this.saved = saved;
        this.deleted = deleted;
    }

    void add(int number, Row row) {
        row.keys.forEach(key -> post(recentKeys, key, number, 1));
        row.terms.forEach((term, frequency) -> post(recent(row.termsField()), term, number, frequency));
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
        FixedBitSet rows = new FixedBitSet(among.length());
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

    private Map<String, IntsRefBuilder> recent(String field) {
        return field.equals(KEYS) ? recentKeys : field.equals(TERMS) ? recentTerms : recentPastTerms;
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

    private boolean isLive(int row) {
        return !deleted.get(row);
    }

    private static void post(Map<String, IntsRefBuilder> postings, String term, int row, int frequency) {
        IntsRefBuilder list = postings.computeIfAbsent(term, _ -> new IntsRefBuilder());
        list.append(row);
        list.append(frequency);
    }
}
