package dev.lorekeep.search;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The passages against which a word counts as rare or common.
 *
 * @param only null for all of today's
 */
record Corpus(Table table, @Nullable FixedBitSet only, boolean hasPast, long passages, long terms) {
    static Corpus ofToday(Table table) {
        return new Corpus(table, null, false, table.passages(), table.passageTerms());
    }

    static Corpus of(Table table, BitSet notes, boolean hasPast) throws IOException {
        long[] counts = table.column(Column.PASSAGES);
        long[] lengths = table.column(Column.LENGTH);
        FixedBitSet passages = new FixedBitSet(table.size());
        long terms = 0;
        long withTerms = 0;
        for (int note = notes.nextSetBit(0); note >= 0; note = notes.nextSetBit(note + 1)) {
            int end = note + 1 + (int) counts[note];

            for (int row = note + 1; row < end; row++) {
                passages.set(row);
                terms += Math.abs(lengths[row]);
                withTerms += lengths[row] == 0 ? 0 : 1;
            }
        }
        return new Corpus(table, passages, hasPast, withTerms, terms);
    }

    /** How many of its passages have the term. Of all of today's, deleted ones may count too. */
    int frequency(String term) throws IOException {
        if (only == null) {
            return table.postings().roughFrequency(term);
        }
        return table.postings().frequency(Postings.TERMS, term, only)
                + (hasPast ? table.postings().frequency(Postings.PAST_TERMS, term, only) : 0);
    }

    void visit(String term, Postings.Visitor visitor) throws IOException {
        FixedBitSet only = this.only;
        if (only == null) {
            table.postings().visit(Postings.TERMS, term, visitor);
            return;
        }
        for (String field : hasPast ? List.of(Postings.TERMS, Postings.PAST_TERMS) : List.of(Postings.TERMS)) {
            table.postings().visit(field, term, (row, frequency) -> {
                if (only.get(row)) {
                    visitor.visit(row, frequency);
                }
            });
        }
    }
}
