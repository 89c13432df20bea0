package dev.lorekeep.search;

import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** A place in a list that runs from newest to oldest. Of two things at one time, the one indexed later is newer. */
public record Place(long time, long sequence) implements Comparable<Place> {
    public static final Place TOP = new Place(Long.MAX_VALUE, Long.MAX_VALUE);

    @Override
    public int compareTo(Place other) {
        return time != other.time ? Long.compare(time, other.time) : Long.compare(sequence, other.sequence);
    }

    /** The newest of the rows that come after this place and are not older than {@code earliest}, newest first. */
    List<Integer> next(Table table, BitSet rows, Column byTime, long earliest, int limit) throws IOException {
        if (rows.isEmpty()) {
            return List.of();
        }
        long[] times = table.column(byTime);
        long[] sequences = table.column(Column.SEQUENCE);
        Comparator<Integer> oldestFirst =
                Comparator.<Integer>comparingLong(row -> times[row]).thenComparingLong(row -> sequences[row]);
        PriorityQueue<Integer> newest = new PriorityQueue<>(oldestFirst);
        Peaks peaks = table.peaks(byTime);
        int floor = -1;
        // Later rows are nearly always newer, so the queue seldom changes once it is full.
        for (int row = rows.length() - 1; row >= 0; row = rows.previousSetBit(row - 1)) {
            int peak = peaks.around(row);
            if (times[peak] < earliest || (floor >= 0 && !Peaks.isNewer(peak, floor, times, sequences))) {
                row -= row % Peaks.BLOCK;
                continue;
            }
            boolean isAfter = times[row] < time || (times[row] == time && sequences[row] < sequence);
            boolean beatsFloor = floor < 0 || Peaks.isNewer(row, floor, times, sequences);
            if (isAfter && beatsFloor && times[row] >= earliest) {
                newest.add(row);
                if (newest.size() > limit) {
                    newest.remove();
                }
                floor = newest.size() == limit ? newest.element() : -1;
            }
        }
        return newest.stream().sorted(oldestFirst.reversed()).toList();
    }
}
