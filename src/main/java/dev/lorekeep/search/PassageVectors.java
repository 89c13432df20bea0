package dev.lorekeep.search;

import dev.lorekeep.embedding.Vector;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The vectors of one table's passages, by row. Valid only inside {@link Vectors#read}. */
interface PassageVectors {
    /** Pooled signs in memory, and where each row's start. */
    @SuppressWarnings("ArrayRecordComponent") // a view of a cache, never compared
    record Held(long[] signs, int[] offsets) {}

    RowVectors rows();

    /** Null where they are kept elsewhere. */
    default @Nullable Held held() {
        return null;
    }

    /** Null until the first vectors are stored. */
    @Nullable
    Centre centre();

    /** Says which notes a query is about to be compared with. */
    default void approach(Vector query, BitSet notes, Catalog catalog, Filter filter) throws IOException {}

    /** Says that these passages are about to be read. */
    default void prepare(List<Integer> passages) throws IOException {}

    /** NaN for a passage that has no vectors yet. It is only an estimate for one that was not prepared. */
    float pooledSimilarity(int passage, Probe probe, float floor);

    /** Null for a passage that has no vectors yet. */
    long @Nullable [] pooledSigns(int passage);

    /** Null where there are none, or they are lost, in which case the passage awaits its vectors again. */
    long @Nullable [] tokenSigns(int passage) throws IOException;
}
