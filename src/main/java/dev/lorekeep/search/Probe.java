package dev.lorekeep.search;

import dev.lorekeep.embedding.Vector;

/**
 * A query vector, ready to be compared with stored signs. Only the dimensions in which it is surest count, about half
 * of them, which ranks as well as comparing in floats.
 *
 * <p>These are search's innermost loops. They count bits by arithmetic, two longs at a time: a local process runs
 * on the JVM's quick compiler alone, where {@link Long#bitCount} is a call and not an instruction.
 */
final class Probe {
    /** The median of a normal distribution's magnitudes, as a share of their mean. */
    private static final float MEDIAN = 0.845f;

    /** How much a similarity may exceed the one that its first 128 bits suggest. */
    private static final float LEEWAY = 1 / 6f;

    private final long[] signs;
    private final long[] mask;
    private final int counted;
    private final float firstScale;

    Probe(Vector vector, Vector centre) {
        signs = Centre.signs(vector, centre);
        mask = new long[signs.length];
        float[] sureness = new float[vector.dimensions()];
        float sum = 0;
        for (int i = 0; i < sureness.length; i++) {
            sureness[i] = Math.abs(vector.get(i) - centre.get(i));
            sum += sureness[i];
        }
        float median = MEDIAN * sum / sureness.length;
        for (int i = 0; i < sureness.length; i++) {
            mask[i >> 6] |= (long) (~Float.floatToRawIntBits(sureness[i] - median) >>> 31) << i;
        }
        int count = 0;
        for (long word : mask) {
            count += Long.bitCount(word);
        }
        counted = count;
        firstScale = 2f / Math.max(1, Long.bitCount(mask[0]) + Long.bitCount(mask[1]));
    }

    /** From -1 to 1, with the stored vector at this offset; or -1 where its first bits show it far below the floor. */
    float similarity(long[] stored, int offset, float floor) {
        return ceiling(stored, offset) < floor ? -1 : 1 - 2f * distance(stored, offset, 0) / counted;
    }

    /** What the similarity is at most, but for a rare case, judged by the first 128 bits. */
    float ceiling(long[] stored, int offset) {
        int first = total(
                nibbles((signs[0] ^ stored[offset]) & mask[0]) + nibbles((signs[1] ^ stored[offset + 1]) & mask[1]));
        return 1 - first * firstScale + LEEWAY;
    }

    /**
     * With the closest of the vectors that fill the array, and never below zero. A vector whose first 128 bits are
     * clearly further than the best so far is not read to its end.
     */
    float bestSimilarity(long[] stored) {
        long firstSigns = signs[0];
        long secondSigns = signs[1];
        long firstMask = mask[0];
        long secondMask = mask[1];
        int width = signs.length;
        int least = counted / 2;
        int hopeless = hopelessAfter(least);
        for (int at = 0; at < stored.length; at += width) {
            int first = total(nibbles((firstSigns ^ stored[at]) & firstMask)
                    + nibbles((secondSigns ^ stored[at + 1]) & secondMask));
            if (first < hopeless) {
                int distance = first + distance(stored, at, 2);
                if (distance < least) {
                    least = distance;
                    hopeless = hopelessAfter(least);
                }
            }
        }
        return 1 - 2f * least / counted;
    }

    private int hopelessAfter(int least) {
        return (int) ((2f * least / counted + LEEWAY) / firstScale) + 1;
    }

    private int distance(long[] stored, int offset, int firstLong) {
        long[] own = signs;
        long[] sure = mask;
        int distance = 0;
        for (int i = firstLong; i < own.length; i += 2) {
            distance += total(nibbles((own[i] ^ stored[offset + i]) & sure[i])
                    + nibbles((own[i + 1] ^ stored[offset + i + 1]) & sure[i + 1]));
        }
        return distance;
    }

    /** The number of ones in each four bits. */
    private static long nibbles(long bits) {
        bits -= (bits >>> 1) & 0x5555555555555555L;
        return (bits & 0x3333333333333333L) + ((bits >>> 2) & 0x3333333333333333L);
    }

    private static int total(long nibbles) {
        return (int)
                ((((nibbles & 0x0F0F0F0F0F0F0F0FL) + ((nibbles >>> 4) & 0x0F0F0F0F0F0F0F0FL)) * 0x0101010101010101L)
                        >>> 56);
    }
}
