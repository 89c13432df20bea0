package dev.lorekeep.search;

import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.SmallFloat;

/** Each passage's length in the one byte that BM25 takes, which stays in the processor's cache. It grows with the table. */
final class Norms {
    private byte[] norms = new byte[0];
    private int rows;

    synchronized byte[] of(long[] lengths, int size) {
        norms = ArrayUtil.grow(norms, size);
        for (; rows < size; rows++) {
            norms[rows] = SmallFloat.intToByte4((int) Math.abs(lengths[rows]));
        }
        return norms;
    }
}
