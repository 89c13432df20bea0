package dev.lorekeep.hooks;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The moments of a conversation at which a client runs a hook. */
public enum Event {
    START,
    PROMPT,
    END;

    public static Optional<Event> named(String label) {
        return Stream.of(values())
                .filter(event -> event.label().equalsIgnoreCase(label))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
