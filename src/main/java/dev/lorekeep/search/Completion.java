package dev.lorekeep.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Guesses the word that someone is still typing, from the notes being searched and no others. */
public final class Completion {
    private static final int FEWEST_LETTERS = 3;
    private static final int MOST_LETTERS = 40;
    private static final int SHORTEST_STEM = 5;
    private static final int LONGEST_ENDING = 5;

    private final Table table;
    private final BitSet notes;

    private Completion(Catalog catalog, Filter filter) throws IOException {
        table = catalog.table();
        notes = catalog.matching(filter);
    }

    /** The query, with a term added if its last word is in no note but is the start of one that is. */
    public static String of(String query, Catalog catalog, Filter filter) throws IOException {
        List<Word> words = Word.split(query);
        if (words.isEmpty() || words.getLast().end() < query.length()) {
            return query;
        }
        Word last = words.getLast();
        if (last.isUnspaced() || last.isSymbol() || last.isStopWord()) {
            return query;
        }
        String typed = last.forms().getFirst();
        if (typed.length() < FEWEST_LETTERS || typed.length() > MOST_LETTERS) {
            return query;
        }
        Completion completion = new Completion(catalog, filter);
        return completion.passagesWith(Word.term(typed)) > 0
                ? query
                : (query + " " + completion.likeliest(typed)).strip();
    }

    private String likeliest(String typed) throws IOException {
        List<String> candidates = new ArrayList<>();
        table.postings().liveAfter(Postings.TERMS, typed).keySet().forEach(ending -> candidates.add(typed + ending));
        // Terms are stems, so "deployme" has already gone past the one for "deployment".
        for (int end = Math.max(SHORTEST_STEM, typed.length() - LONGEST_ENDING); end < typed.length(); end++) {
            candidates.add(typed.substring(0, end));
        }
        String likeliest = "";
        int most = 0;
        for (String term : candidates) {
            int passages = passagesWith(term);
            if (passages > most) {
                most = passages;
                likeliest = term;
            }
        }
        return likeliest;
    }

    private int passagesWith(String term) throws IOException {
        BitSet passages = new BitSet();
        table.postings().visit(Postings.TERMS, term, (row, _) -> passages.set(row));
        int count = 0;
        for (int row = passages.nextSetBit(0); row >= 0; row = passages.nextSetBit(row + 1)) {
            count += notes.get(table.noteOf(row)) ? 1 : 0;
        }
        return count;
    }
}
