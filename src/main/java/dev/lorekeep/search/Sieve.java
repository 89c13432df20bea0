package dev.lorekeep.search;

import java.util.BitSet;

/**
 * Passes over the notes that cannot reach a score, by their keywords and the first bits of their vectors. This is the
 * one loop that a search runs over every note, so it only reads arrays.
 */
final class Sieve {
    private final long[] notes;
    private final long[] passageCounts;
    private final Keywords keywords;
    private final Probe probe;
    private final PassageVectors.Held vectors;

    Sieve(BitSet notes, long[] passageCounts, Keywords keywords, Probe probe, PassageVectors.Held vectors) {
        this.notes = notes.toLongArray();
        this.passageCounts = passageCounts;
        this.keywords = keywords;
        this.probe = probe;
        this.vectors = vectors;
    }

    /** The first note from this row on with a passage that might reach the floor, or -1. */
    int next(int from, float floor) {
        long[] words = notes;
        long[] counts = passageCounts;
        long[] signs = vectors.signs();
        int[] offsets = vectors.offsets();
        for (int note = from; note >> 6 < words.length; note++) {
            long ahead = words[note >> 6] >>> note;
            if (ahead == 0) {
                note |= 63;
            } else if ((ahead & 1) != 0) {
                int last = note + (int) counts[note];
                for (int passage = note + 1; passage <= last; passage++) {
                    float known = keywords.score(passage) + keywords.exact(passage);
                    int offset = offsets[passage];
                    if (offset == RowVectors.NONE || probe.ceiling(signs, offset) >= 2 * (floor - known)) {
                        return note;
                    }
                }
                note = last;
            }
        }
        return -1;
    }
}
