package dev.lorekeep.pages;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a page may say was just done. An address names one of these, so no link can put other words there. */
enum Done {
    SAVED("Saved."),
    SAVED_APART("Your version is saved as a note of its own."),
    PINNED("Pinned. Agents get this note when a conversation starts."),
    UNPINNED("Unpinned."),
    MOVED("Moved."),
    FORGOTTEN("Forgotten. Agents no longer find it."),
    RESTORED("Restored."),
    MERGED("Merged. The journal can bring back what was merged away."),
    SUPERSEDED("Superseded. The other note is kept as history."),
    ENDED("Ended. The note is kept as history."),
    DISMISSED("Dismissed for good."),
    REOPENED("The finding is back in the queue.");

    private final String message;

    Done(String message) {
        this.message = message;
    }

    static @Nullable String messageOf(String label) {
        return Stream.of(values())
                .filter(done -> done.label().equals(label))
                .map(done -> done.message)
                .findFirst()
                .orElse(null);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
