package dev.lorekeep.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One search. Keywords and pooled vectors choose the passages; those are matched token by token; and a note scores
 * by its best passage and by how much of the query it covers. All scales are absolute, so a store of one note ranks
 * like a large one.
 */
final class Ranking {
    private static final int FIRST_PASSAGES = 70;
    private static final int SEED_NOTES = 20;
    private static final int FURTHER_PASSAGES = 40;
    private static final int FURTHER_IN_A_NOTE = 3;
    private static final int[] AROUND = {0, 1, -1, 2, -2};
    /** Other conversations may have been saved in between. */
    private static final int NEIGHBOUR_REACH = 12;

    private static final float BEST_PASSAGE = 0.25f;
    private static final float COVER = 0.75f;
    private static final float SIGNAL = 0.1f;
    private static final float DATE = 0.2f;
    private static final float LENGTH = -0.02f;
    private static final float EARLIER_NOTE = 0.8f;
    private static final float LATER_NOTE = 0.7f;
    private static final float UNRELATED_BELOW = 0.25f;

    /** @param help how clearly the note helps; see {@link Helpfulness} */
    record Ranked(int note, int passage, Signals signals, float help) {}

    private final Table table;
    private final BitSet notes;
    private final Borrowed borrowed;
    private final Query query;
    private final Keywords keywords;
    private final @Nullable Meaning meaning;
    private final long[] passageCounts;
    private final long[] sources;
    private final long[] starts;
    private final long[] creations;
    private final boolean hasDates;
    private final BitSet matchedPassages = new BitSet();
    private final Map<Integer, Candidate> candidates = new HashMap<>();

    /** @param meaning null to rank by keywords alone */
    Ranking(Table table, BitSet notes, Borrowed borrowed, Query query, Keywords keywords, @Nullable Meaning meaning)
            throws IOException {
        this.table = table;
        this.notes = notes;
        this.borrowed = borrowed;
        this.query = query;
        this.keywords = keywords;
        this.meaning = meaning;
        passageCounts = table.column(Column.PASSAGES);
        sources = table.column(Column.SOURCE);
        starts = table.column(Column.VALID_FROM);
        hasDates = !query.dates().isEmpty();
        creations = hasDates ? table.column(Column.CREATED) : starts;
    }

    /** Best first, without the notes that are plainly unrelated. */
    List<Ranked> best(int limit) throws IOException {
        match(firstPassages(limit));
        if (meaning != null && meaning.hasTokens()) {
            match(furtherPassages());
        }
        List<Ranked> best = new ArrayList<>();
        for (Candidate candidate : scored()) {
            if (best.size() < limit && candidate.isRelated()) {
                best.add(new Ranked(candidate.note, candidate.passage, candidate.signals, candidate.help()));
            }
        }
        return best;
    }

    /** A note's passages beyond its best few wait for the second round, so that one long note cannot fill the first. */
    private List<Integer> firstPassages(int limit) throws IOException {
        Shortlist best = new Shortlist(Math.max(FIRST_PASSAGES, limit * FURTHER_IN_A_NOTE));
        Sieve sieve = meaning == null || hasDates ? null : meaning.sieve(notes, passageCounts, keywords);
        IntUnaryOperator next = sieve == null ? notes::nextSetBit : from -> sieve.next(from, best.floor());
        for (int note = next.applyAsInt(0); note >= 0; note = next.applyAsInt(note + 1)) {
            if (passageCounts[note] <= FURTHER_IN_A_NOTE) {
                offerPassages(note, best);
            } else {
                Shortlist own = new Shortlist(FURTHER_IN_A_NOTE);
                offerPassages(note, own);
                own.moveTo(best);
            }
        }
        return best.takeRows();
    }

    private void offerPassages(int note, Shortlist best) throws IOException {
        float date = hasDates ? dateCloseness(note) / 2 : 0;
        for (int passage = note + 1; passage <= note + passageCounts[note]; passage++) {
            float keyword = keywords.score(passage);
            float known = keyword + keywords.exact(passage) + date;
            float pooled = meaning == null ? Float.NaN : meaning.pooledSimilarity(passage, 2 * (best.floor() - known));
            float rough = known + (Float.isNaN(pooled) ? keyword : pooled) / 2;
            if (rough >= best.floor()
                    && (keyword > 0 || !Float.isNaN(pooled))
                    && !matchedPassages.get(passage)
                    && borrowed.has(note, passage)) {
                best.offer(passage, rough);
            }
        }
    }

    /** More of the best notes, and their neighbours, which may hold the rest of the answer. */
    private List<Integer> furtherPassages() throws IOException {
        List<Integer> further = new ArrayList<>();
        BitSet visited = new BitSet();
        for (Candidate seed : scored().stream().limit(SEED_NOTES).toList()) {
            for (int offset : AROUND) {
                int note = neighbour(seed.note, offset);
                if (note >= 0 && !visited.get(note) && further.size() < FURTHER_PASSAGES) {
                    visited.set(note);
                    Shortlist best = new Shortlist(FURTHER_IN_A_NOTE);
                    offerPassages(note, best);
                    further.addAll(best.takeRows());
                }
            }
        }
        return further;
    }

    private void match(List<Integer> passages) throws IOException {
        float[][] matches = meaning == null ? new float[passages.size()][0] : meaning.tokenMatches(passages);
        for (int i = 0; i < matches.length; i++) {
            int passage = passages.get(i);
            matchedPassages.set(passage);
            candidates
                    .computeIfAbsent(borrowed.owner(notes.previousSetBit(passage)), Candidate::new)
                    .add(passage, matches[i]);
        }
    }

    private List<Candidate> scored() throws IOException {
        List<Candidate> scored = new ArrayList<>(candidates.values());
        for (Candidate candidate : scored) {
            candidate.score();
        }
        scored.sort(Comparator.<Candidate>comparingDouble(candidate -> -candidate.signals.total())
                .thenComparingInt(candidate -> -candidate.note));
        return scored;
    }

    /** The note saved that many places before or after this one from the same source, or -1. */
    private int neighbour(int note, int offset) {
        int at = note;
        int remaining = Math.abs(offset);
        for (int steps = 0; remaining > 0 && sources[note] != 0 && steps < NEIGHBOUR_REACH && at >= 0; steps++) {
            at = offset > 0 ? notes.nextSetBit(at + 1) : notes.previousSetBit(at - 1);
            remaining -= at >= 0 && sources[at] == sources[note] ? 1 : 0;
        }
        return remaining == 0 ? at : -1;
    }

    private float dateCloseness(int note) {
        return hasDates ? query.dates().closeness(starts[note] != 0 ? starts[note] : creations[note]) : 0;
    }

    /** A note, with what its matched passages have shown so far. */
    private final class Candidate {
        private final int note;
        private int passage;
        private Signals ofPassage = new Signals(Float.NEGATIVE_INFINITY, 0, 0, 0, 0, 0, 0);
        private Signals signals = ofPassage;
        private float[] matches = new float[0];
        private float cover;
        private float keyword;
        private float exact;
        private float pooled = -1;
        private boolean hasVectors;

        Candidate(int note) {
            this.note = note;
        }

        void add(int row, float[] tokenMatches) {
            float rowKeyword = keywords.score(row);
            float rowExact = keywords.exact(row);
            keyword = Math.max(keyword, rowKeyword);
            exact = Math.max(exact, rowExact);
            Signals own = meaning == null
                    ? new Signals(rowKeyword, SIGNAL * rowExact, 0, 0, 0, 0, 0)
                    : byMeaning(meaning, row, tokenMatches, rowKeyword, rowExact);
            if (own.total() > ofPassage.total()) {
                ofPassage = own;
                passage = row;
            }
        }

        /** Where a passage has no vectors yet, its keyword score stands in for what they would have shown. */
        private Signals byMeaning(Meaning meaning, int row, float[] found, float rowKeyword, float rowExact) {
            float similarity = meaning.pooledSimilarity(row, -1);
            hasVectors |= !Float.isNaN(similarity);
            float rowPooled = Float.isNaN(similarity) ? rowKeyword : similarity;
            pooled = Math.max(pooled, rowPooled);
            if (!meaning.hasTokens()) {
                cover = pooled;
                return new Signals(rowKeyword / 2, SIGNAL * rowExact, rowPooled / 2, 0, 0, 0, 0);
            }

            float[] own = found.length > 0 ? found : meaning.evenMatches(Math.min(0.85f, 0.25f + 1.4f * rowKeyword));
            matches = greater(own, matches, 1);
            return new Signals(
                    SIGNAL * rowKeyword,
                    SIGNAL * rowExact,
                    SIGNAL * rowPooled,
                    BEST_PASSAGE * meaning.weighted(own),
                    0,
                    0,
                    0);
        }

        void score() throws IOException {
            float alone = 0;
            float around = 0;
            float length = 0;
            if (meaning != null && meaning.hasTokens()) {
                alone = meaning.weighted(matches);
                cover = meaning.weighted(withNeighbours());
                around = cover - alone;
                length = LENGTH * (float) Math.log(Math.min((int) passageCounts[note], 10));
            }
            signals = new Signals(
                    ofPassage.keywords(),
                    ofPassage.identifier(),
                    ofPassage.passage(),
                    ofPassage.tokens() + COVER * alone,
                    COVER * around,
                    DATE * dateCloseness(note),
                    length);
        }

        /** In a conversation the answer follows the question, and seldom repeats its words. */
        private float[] withNeighbours() throws IOException {
            float[] covered = matches;
            for (int offset : AROUND) {
                Candidate other = offset == 0 ? null : candidates.get(neighbour(note, offset));
                if (other != null) {
                    boolean isAnswered = offset == -1 && table.column(Column.ASKS)[other.note] != 0;
                    covered = greater(covered, other.matches, isAnswered ? 1 : offset < 0 ? EARLIER_NOTE : LATER_NOTE);
                }
            }
            return covered;
        }

        boolean isRelated() {
            return keyword > 0 || signals.date() > 0 || cover + pooled >= UNRELATED_BELOW;
        }

        float help() {
            if (meaning == null || !hasVectors) {
                return Helpfulness.byKeywords(keyword, exact, query.terms().size());
            }
            float evidence = meaning.hasTokens()
                    ? meaning.evidence(matches)
                    : Helpfulness.evidence(keyword, query.terms().size());
            return Helpfulness.byMeaning(pooled, evidence, exact, meaning.vagueness(), keywords.passages());
        }
    }

    private static float[] greater(float[] matches, float[] others, float factor) {
        float[] greater = matches.clone();
        for (int i = 0; i < others.length; i++) {
            greater[i] = Math.max(greater[i], factor * others[i]);
        }
        return greater;
    }
}
