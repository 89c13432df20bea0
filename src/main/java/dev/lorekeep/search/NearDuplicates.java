package dev.lorekeep.search;

import dev.lorekeep.note.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds notes that share most of a text's words. It follows only rare words, so its cost does not grow with the store. */
final class NearDuplicates {
    private static final int COMPARED_CHARACTERS = 2_000;
    private static final int LONG_TERMS_TRIED = 8;
    private static final int RARE_TERMS_FOLLOWED = 5;
    private static final int TOO_COMMON = 1_000;
    private static final int MOST_FOUND = 3;
    private static final double LEAST_OVERLAP = 0.6;

    private record Counted(String term, int passages) {}

    private final Catalog catalog;
    private final Table table;
    private final Set<String> terms;

    NearDuplicates(Catalog catalog, String text) {
        this.catalog = catalog;
        this.table = catalog.table();
        this.terms = termsOf(text);
    }

    List<NoteEntry> among(Filter filter) throws IOException {
        List<NoteEntry> found = new ArrayList<>();
        for (int row : candidates(catalog.matching(filter.written()))) {
            if (overlap(row) >= LEAST_OVERLAP) {
                found.add(catalog.note(row));
            }
        }
        return found.subList(0, Math.min(found.size(), MOST_FOUND));
    }

    /** The notes that have most of the text's rarest words, best and newest first. */
    private List<Integer> candidates(BitSet notes) throws IOException {
        List<Counted> counted = new ArrayList<>();
        for (String term : terms.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .limit(LONG_TERMS_TRIED)
                .toList()) {
            counted.add(new Counted(term, table.postings().roughFrequency(term)));
        }
        List<Counted> rare = counted.stream()
                .filter(term -> term.passages() > 0 && term.passages() < TOO_COMMON)
                .sorted(Comparator.comparingInt(Counted::passages))
                .limit(RARE_TERMS_FOLLOWED)
                .toList();
        Map<Integer, Integer> termsHeld = new HashMap<>();
        for (int i = 0; i < rare.size(); i++) {
            List<Integer> passages = new ArrayList<>();
            table.postings().visit(Postings.TERMS, rare.get(i).term(), (row, _) -> passages.add(row));
            for (int passage : passages) {
                termsHeld.merge(table.noteOf(passage), 1 << i, (held, more) -> held | more);
            }
        }
        return termsHeld.entrySet().stream()
                .filter(note -> notes.get(note.getKey()) && 2 * Integer.bitCount(note.getValue()) >= rare.size())
                .sorted(Comparator.<Map.Entry<Integer, Integer>>comparingInt(note -> Integer.bitCount(note.getValue()))
                        .thenComparing(Map.Entry::getKey)
                        .reversed())
                .limit(MOST_FOUND + 1)
                .map(Map.Entry::getKey)
                .toList();
    }

    private double overlap(int note) throws IOException {
        StringBuilder text = new StringBuilder();
        long last = note + table.column(Column.PASSAGES)[note];
        for (int row = note + 1; row <= last && text.length() < COMPARED_CHARACTERS; row++) {
            text.append(catalog.passage(row).text()).append(' ');
        }
        Set<String> other = termsOf(text.toString());
        long shared = other.stream().filter(terms::contains).count();
        return 2.0 * shared / (terms.size() + other.size());
    }

    private static Set<String> termsOf(String text) {
        Set<String> terms = new HashSet<>();
        for (Word word : Word.split(Text.head(text, COMPARED_CHARACTERS))) {
            if (!word.isStopWord() && !word.isSymbol()) {
                terms.addAll(word.terms());
            }
        }
        return terms;
    }
}
