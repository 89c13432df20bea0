package dev.lorekeep.pages;

import dev.lorekeep.note.ErrorCode;
import org.jspecify.annotations.Nullable;

/** What a visit leads to. */
sealed interface Outcome {
    /** A page, and the failure that it reports if there was one. */
    record Show(String template, View view, @Nullable ErrorCode failure) implements Outcome {
        Show(String template, View view) {
            this(template, view, null);
        }
    }

    record Go(String address) implements Outcome {}
}
