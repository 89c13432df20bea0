package dev.lorekeep.search;

import dev.lorekeep.note.Project;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.internal.hppc.LongIntHashMap;

/** Counts the notes and changes in a filter's projects without reading any. Valid only inside {@link NoteIndex#read}. */
public final class Activity {
    private final Catalog catalog;
    private final Filter filter;
    private final BitSet changes;

    public Activity(Catalog catalog, Filter filter) throws IOException {
        this.catalog = catalog;
        this.filter = filter;
        changes = catalog.journal().rowsIn(filter.projects());
    }

    public int changes() {
        return changes.cardinality();
    }

    /** How many changes fall in each period, from its start to the next one's. The last has no end. */
    public int[] changesFrom(List<Instant> starts) throws IOException {
        long[] bounds = starts.stream().mapToLong(Instant::toEpochMilli).toArray();
        long[] times = catalog.table().column(Column.AT);
        int[] counts = new int[bounds.length];
        for (int row = changes.nextSetBit(0); row >= 0; row = changes.nextSetBit(row + 1)) {
            int found = Arrays.binarySearch(bounds, times[row]);
            int period = found >= 0 ? found : -found - 2;
            if (period >= 0) {
                counts[period]++;
            }
        }
        return counts;
    }

    public Map<Project, Integer> notesIn(List<Project> projects) throws IOException {
        BitSet covered = catalog.matching(filter);
        Map<Project, Integer> counts = new LinkedHashMap<>();
        long[] owners = catalog.table().column(Column.PROJECT);
        LongIntHashMap byOwner = new LongIntHashMap();
        for (int row = covered.nextSetBit(0); row >= 0; row = covered.nextSetBit(row + 1)) {
            byOwner.addTo(owners[row], 1);
        }
        projects.forEach(project -> counts.put(project, byOwner.get(Keys.number(project))));
        return counts;
    }
}
