package dev.lorekeep.search;

import dev.lorekeep.embedding.Embedding;
import dev.lorekeep.embedding.Model;
import dev.lorekeep.embedding.Vector;
import dev.lorekeep.system.Resources;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The model's average outputs, which are subtracted before signs are kept: without that, most bits would be the same
 * in every vector. They come from a fixed text, never from the notes, so stored bits stay valid as the store grows.
 *
 * @param token has no dimensions for a model without token outputs
 */
record Centre(Vector pooled, Vector token) {
    static Centre measure(Model model) throws IOException {
        List<Embedding> lines = model.embedPassages(
                Resources.text(Centre.class, "calibration.txt").lines().toList());
        return new Centre(
                Vector.mean(lines.stream().map(Embedding::pooled).toList()),
                Vector.mean(lines.stream()
                        .flatMap(line -> line.tokens().stream())
                        .map(Embedding.Token::direction)
                        .toList()));
    }

    /** How many longs hold one vector's signs: an even number, since they are compared in pairs. */
    int width() {
        return widthOf(pooled);
    }

    private static int widthOf(Vector vector) {
        return 2 * Math.ceilDiv(vector.dimensions(), 2 * Long.SIZE);
    }

    void check(Embedding embedding) throws IOException {
        if (embedding.pooled().dimensions() != pooled.dimensions()) {
            throw new IOException("the model now gives vectors of another size; run lorekeep reindex");
        }
    }

    static long[] signs(Vector vector, Vector centre) {
        long[] signs = new long[widthOf(vector)];
        for (int i = 0; i < vector.dimensions(); i++) {
            signs[i >> 6] |= (long) (Float.floatToRawIntBits(centre.get(i) - vector.get(i)) >>> 31) << i;
        }
        return signs;
    }

    /** A token that is used again in much the same sense adds nothing but size. */
    long[] tokenSigns(List<Embedding.Token> all) {
        Map<Integer, List<long[]>> uses = new HashMap<>();
        LongBuffer kept = LongBuffer.allocate(all.size() * width());
        for (Embedding.Token piece : all) {
            long[] signs = signs(piece.direction(), token);
            List<long[]> earlier = uses.computeIfAbsent(piece.id(), _ -> new ArrayList<>());
            if (earlier.stream().allMatch(other -> differs(signs, other))) {
                earlier.add(signs);
                kept.put(signs);
            }
        }
        return Arrays.copyOf(kept.array(), kept.position());
    }

    /** In more than an eighth of their bits. */
    private static boolean differs(long[] signs, long[] other) {
        int distance = 0;
        for (int i = 0; i < signs.length; i++) {
            distance += Long.bitCount(signs[i] ^ other[i]);
        }
        return 8 * distance > signs.length * Long.SIZE;
    }
}
