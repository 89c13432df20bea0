package dev.lorekeep.memory;

import dev.lorekeep.search.VectorDatabase;
import dev.lorekeep.sync.Beacon;
import org.jspecify.annotations.Nullable;

/**
 * What a server over HTTP adds to a memory: an address, and the rest if people sign in to it.
 *
 * @param address where clients reach it
 */
public record Hosting(
        @Nullable String address,
        @Nullable TeamRules rules,
        @Nullable VectorDatabase vectors,
        @Nullable Beacon beacon) {
    public static final Hosting LOCAL = new Hosting(null, null, null, null);

    /** Null unless several people share the memory. */
    @Nullable
    TeamRules team() {
        return rules == null || rules.hasOneOwner() ? null : rules;
    }
}
