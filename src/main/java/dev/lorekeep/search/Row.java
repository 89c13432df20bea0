package dev.lorekeep.search;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of the index: a note, a passage or a change. Not changed once it is in a {@link Table}. */
final class Row {
    final List<String> keys = new ArrayList<>();
    final Map<String, Integer> terms = new HashMap<>();
    final Map<String, String> values = new HashMap<>();
    final Map<Column, Long> numbers = new EnumMap<>(Column.class);

    /** Makes the row findable by an exact key. */
    Row key(String key) {
        keys.add(key);
        return this;
    }

    Row value(String name, @Nullable Object value) {
        if (value != null) {
            values.put(name, value.toString());
        }
        return this;
    }

    Row number(Column column, long number) {
        if (number != 0) {
            numbers.put(column, number);
        }
        return this;
    }

    String termsField() {
        return number(Column.LENGTH) < 0 ? Postings.PAST_TERMS : Postings.TERMS;
    }

    long number(Column column) {
        return numbers.getOrDefault(column, 0L);
    }

    Row time(Column column, @Nullable Instant time) {
        return time == null ? this : number(column, time.toEpochMilli() == 0 ? 1 : time.toEpochMilli());
    }
}
