package dev.lorekeep.slim;

import java.util.List;
import java.util.Map;

/**
 * What slim left on a shelf, kept beside it so that every clone can tell drift.
 *
 * @param sources the hash of each instruction file, by its path from the shelf's base
 */
record Manifest(int format, Map<String, String> sources, List<Moved> moved) {
    static final String NAME = "slim.json";
    static final int FORMAT = 1;
    static final Manifest EMPTY = new Manifest(FORMAT, Map.of(), List.of());

    /** @param topics what the index says of it */
    record Moved(String path, String from, String topics, String hash) {}
}
