package dev.lorekeep.search;

import org.apache.lucene.util.ArrayUtil;

/** The newest row of each block of rows, so that a list can pass over a block unseen. It grows with the table. */
final class Peaks {
    static final int BLOCK = 256;

    private int[] newest = new int[0];
    private int rows;

    synchronized void extend(long[] times, long[] sequences, int size) {
        newest = ArrayUtil.grow(newest, Math.ceilDiv(size, BLOCK));
        for (; rows < size; rows++) {
            int peak = newest[rows / BLOCK];
            if (rows % BLOCK == 0 || isNewer(rows, peak, times, sequences)) {
                newest[rows / BLOCK] = rows;
            }
        }
    }

    int around(int row) {
        return newest[row / BLOCK];
    }

    static boolean isNewer(int row, int other, long[] times, long[] sequences) {
        return times[row] > times[other] || (times[row] == times[other] && sequences[row] > sequences[other]);
    }
}
