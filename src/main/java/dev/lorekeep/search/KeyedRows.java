package dev.lorekeep.search;

import dev.lorekeep.system.Caches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** A table's rows by key. What is slow to gather is gathered once, and then follows the rows that are added. */
final class KeyedRows {
    /** The rows of a key that this many have, such as a large project, are kept. */
    private static final int COMMON = 500;

    /** So are those of this many keys together, such as the projects that a member may read. */
    private static final int MANY_KEYS = 8;

    private static final int UNIONS_KEPT = 32;

    private final Table table;
    private final Map<String, BitSet> common = new ConcurrentHashMap<>();
    private final Map<Set<String>, BitSet> unions = Caches.leastRecentlyUsed(UNIONS_KEPT);

    /** For a prefix, what follows it in each key, with a row that had that key when it was last asked for, or -1. */
    private final Map<String, Map<String, Integer>> families = new ConcurrentHashMap<>();

    KeyedRows(Table table) {
        this.table = table;
    }

    void added(int row, List<String> keys) {
        for (String key : keys) {
            families.forEach((prefix, family) -> {
                if (key.startsWith(prefix)) {
                    family.put(key.substring(prefix.length()), row);
                }
            });
            BitSet known = common.get(key);
            if (known != null) {
                known.set(row);
            }
        }
        unions.forEach((wanted, rows) -> rows.set(row, !Collections.disjoint(wanted, keys)));
    }

    /** The live rows that have this key. */
    BitSet with(String key) throws IOException {
        BitSet known = common.get(key);
        if (known != null) {
            return liveAmong(known);
        }
        BitSet rows = new BitSet();
        if (table.postings().visit(Postings.KEYS, key, (row, _) -> rows.set(row)) >= COMMON) {
            common.put(key, (BitSet) rows.clone());
        }
        return rows;
    }

    BitSet withAny(Set<String> keys) throws IOException {
        BitSet known = keys.size() < MANY_KEYS ? null : unions.get(keys);
        if (known != null) {
            return liveAmong(known);
        }
        BitSet rows = new BitSet();
        for (String key : keys) {
            rows.or(with(key));
        }
        if (keys.size() >= MANY_KEYS) {
            unions.put(Set.copyOf(keys), (BitSet) rows.clone());
        }
        return rows;
    }

    /** What follows the prefix in the keys of live rows, in order. */
    List<String> after(String prefix) throws IOException {
        Map<String, Integer> family = families.get(prefix);
        if (family == null) {
            family = new ConcurrentSkipListMap<>(table.postings().liveAfter(Postings.KEYS, prefix));
            families.put(prefix, family);
        }
        List<String> found = new ArrayList<>();
        for (Map.Entry<String, Integer> member : List.copyOf(family.entrySet())) {
            int row = member.getValue();
            if (row >= 0 && !table.isLive(row)) {
                row = table.postings().anyRow(prefix + member.getKey());
                family.put(member.getKey(), row);
            }
            if (row >= 0) {
                found.add(member.getKey());
            }
        }
        return found;
    }

    void warmLike(KeyedRows other) throws IOException {
        for (String key : other.common.keySet()) {
            with(key);
        }
        for (String prefix : other.families.keySet()) {
            after(prefix);
        }
    }

    private BitSet liveAmong(BitSet known) {
        // A clone would trim the original, which other threads are reading.
        BitSet rows = new BitSet();
        rows.or(known);
        table.keepLive(rows);
        return rows;
    }
}
