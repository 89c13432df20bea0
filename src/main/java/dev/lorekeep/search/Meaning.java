package dev.lorekeep.search;

import dev.lorekeep.embedding.Embedding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as the model sees it, compared with passages as a whole and token by token. */
final class Meaning {
    private static final int MOST_TOKENS = 64;
    // Before this id, the vocabulary has single characters; after it come words, the most frequent first.
    private static final int FIRST_WORD_ID = 1900;

    /** @param telling how much a match on it says, by its frequency in English rather than in this store */
    private record Token(Embedding.Token token, float weight, float telling) {}

    private final PassageVectors vectors;
    private final Probe whole;
    private final Probe[] probes;
    private final float[] weights;
    private final float[] telling;
    private final float vagueness;

    Meaning(Query query, Embedding embedding, int offset, Keywords keywords, PassageVectors vectors, Centre centre)
            throws IOException {
        this.vectors = vectors;
        whole = new Probe(embedding.pooled(), centre.pooled());
        vagueness = embedding.pooled().dot(centre.pooled().unit());
        List<Token> tokens = weigh(query, embedding, offset, keywords);
        tokens.sort(Comparator.comparingDouble(token -> -token.weight()));
        probes = new Probe[Math.min(tokens.size(), MOST_TOKENS)];
        weights = new float[probes.length];
        telling = new float[probes.length];
        float total = 0;
        for (int i = 0; i < probes.length; i++) {
            total += tokens.get(i).weight();
        }
        for (int i = 0; i < probes.length; i++) {
            probes[i] = new Probe(tokens.get(i).token().direction(), centre.token());
            weights[i] = tokens.get(i).weight() / total;
            telling[i] = tokens.get(i).telling();
        }
    }

    /** Null where the vectors are not in memory. */
    @Nullable
    Sieve sieve(BitSet notes, long[] passageCounts, Keywords keywords) {
        PassageVectors.Held held = vectors.held();
        return held == null ? null : new Sieve(notes, passageCounts, keywords, whole, held);
    }

    boolean hasTokens() {
        return probes.length > 0;
    }

    /** How near the query is to the average of all text: "try again" is, a real question is not. */
    float vagueness() {
        return vagueness;
    }

    /** NaN for a passage that has no vectors yet. One that is far below the floor may be given as -1. */
    float pooledSimilarity(int passage, float floor) {
        return vectors.pooledSimilarity(passage, whole, floor);
    }

    /**
     * For each passage and each of the query's tokens, its similarity to the passage's closest; none without the
     * passage's vectors. This is a quarter of a search, so a free core shares it.
     */
    float[][] tokenMatches(List<Integer> passages) throws IOException {
        vectors.prepare(passages);
        try {
            return passages.parallelStream().map(this::tokenMatches).toArray(float[][]::new);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private float[] tokenMatches(int passage) {
        long[] signs;
        try {
            signs = hasTokens() ? vectors.tokenSigns(passage) : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (signs == null) {
            return new float[0];
        }
        float[] matches = new float[probes.length];
        for (int i = 0; i < probes.length; i++) {
            matches[i] = probes[i].bestSimilarity(signs);
        }
        return matches;
    }

    float[] evenMatches(float similarity) {
        float[] matches = new float[probes.length];
        Arrays.fill(matches, similarity);
        return matches;
    }

    float weighted(float[] matches) {
        float sum = 0;
        for (int i = 0; i < matches.length; i++) {
            sum += weights[i] * matches[i];
        }
        return sum;
    }

    /** Grows with the number of telling words that match closely, so a short or common prompt has little. */
    float evidence(float[] matches) {
        float sum = 0;
        for (int i = 0; i < matches.length; i++) {
            sum += telling[i] * Math.max(0, matches[i] - 0.5f);
        }
        return (float) Math.log1p(sum);
    }

    /** A word weighs by its rarity in the store, shared among the pieces that the model cut it into. */
    private static List<Token> weigh(Query query, Embedding embedding, int offset, Keywords keywords)
            throws IOException {
        Map<Word, List<Embedding.Token>> pieces = new LinkedHashMap<>();
        List<Word> words = query.words();
        int at = 0;
        for (Embedding.Token token : embedding.tokens()) {
            int start = token.offset() - offset;
            while (at < words.size() && words.get(at).end() <= start) {
                at++;
            }
            if (at < words.size() && words.get(at).start() <= start) {
                pieces.computeIfAbsent(words.get(at), _ -> new ArrayList<>()).add(token);
            }
        }
        List<Token> tokens = new ArrayList<>();
        for (Map.Entry<Word, List<Embedding.Token>> word : pieces.entrySet()) {
            float share =
                    keywords.rarity(word.getKey().wholeTerm()) / word.getValue().size();
            boolean saysLittle = word.getKey().isStopWord() || word.getKey().isSymbol();
            for (Embedding.Token token : word.getValue()) {
                double telling = saysLittle ? 0 : Math.log(Math.max(token.id() - FIRST_WORD_ID, 100) / 30.0);
                tokens.add(new Token(token, (float) Math.sqrt(share * token.strength()), (float) telling));
            }
        }
        return tokens;
    }
}
