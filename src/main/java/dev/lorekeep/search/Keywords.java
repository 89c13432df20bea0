package dev.lorekeep.search;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IntsRefBuilder;

/** Every passage's BM25 for one query, as a share of the most that the query could score, so from 0 to 1. */
final class Keywords {
    private static final BM25Similarity BM25 = new BM25Similarity();
    private static final float FEW_PASSAGES = 3;
    /** The rarity of this many words is looked up ahead, while the model is still at work on the query. */
    private static final int WORDS_WEIGHED = 64;

    private final Table table;
    private final Corpus corpus;
    private final float[] scores;
    private float[] exact = new float[0];
    private final Map<String, Integer> frequencies = new HashMap<>();
    private float attainable;
    private int best = -1;

    Keywords(Corpus corpus, Query query) throws IOException {
        this.corpus = corpus;
        table = corpus.table();
        scores = new float[table.size()];
        Map<String, Float> identifiers = query.identifiers();
        IntsRefBuilder postings = new IntsRefBuilder();
        for (String term : query.terms()) {
            postings.clear();
            corpus.visit(term, (row, frequency) -> {
                postings.append(row);
                postings.append(frequency);
            });
            int passages = postings.length() / 2;
            frequencies.put(term, passages);
            attainable += rarity(term);
            if (passages > 0) {
                add(term, postings);
            }
            // An identifier that many passages have identifies nothing.
            float weight = identifiers.getOrDefault(term, 0f) * Math.min(1, FEW_PASSAGES / passages);
            for (int i = 0; weight > 0.01 && i < postings.length(); i += 2) {
                exact = exact.length == 0 ? new float[table.size()] : exact;
                exact[postings.intAt(i)] = Math.max(exact[postings.intAt(i)], weight);
            }
        }
        for (Word word : query.words().stream().limit(WORDS_WEIGHED).toList()) {
            rarity(word.wholeTerm());
        }
    }

    float score(int passage) {
        return scores[passage] / attainable;
    }

    long passages() {
        return corpus.passages();
    }

    /** Negative where no passage has any of the terms. */
    int bestPassage() {
        return best;
    }

    /** How surely the passage holds an identifier from the query. */
    float exact(int passage) {
        return exact.length == 0 ? 0 : exact[passage];
    }

    /** BM25's inverse document frequency. */
    float rarity(String term) throws IOException {
        Integer counted = frequencies.get(term);
        if (counted == null) {
            counted = corpus.frequency(term);
            frequencies.put(term, counted);
        }
        double passages = (double) Math.min(counted, corpus.passages());
        return (float) Math.log(1 + (corpus.passages() - passages + 0.5) / (passages + 0.5));
    }

    private void add(String term, IntsRefBuilder postings) throws IOException {
        long all = corpus.passages();
        int passages = postings.length() / 2;
        Similarity.SimScorer scorer = BM25.scorer(
                1,
                new CollectionStatistics(Postings.TERMS, all, all, corpus.terms(), all),
                new TermStatistics(new BytesRef(term), passages, passages));
        byte[] norms = table.norms();
        int[] found = postings.ints();
        float[] sums = scores;
        // Most passages have a term once, and differ only in length.
        float[] once = new float[1 << Byte.SIZE];
        float highest = best < 0 ? 0 : sums[best];
        for (int i = 0, end = postings.length(); i < end; i += 2) {
            int row = found[i];
            int norm = norms[row] & 0xFF;
            float score = found[i + 1] == 1 ? once[norm] : scorer.score(found[i + 1], norm);
            if (score == 0) {
                score = scorer.score(1, norm);
                once[norm] = score;
            }
            sums[row] += score;
            if (sums[row] > highest) {
                highest = sums[row];
                best = row;
            }
        }
    }
}
