package dev.lorekeep.pages;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The address of a page, which leaves blank parameters out. */
record Address(String text) {
    static Address of(Route route) {
        return new Address(route.path());
    }

    static Address of(Route route, String id) {
        return new Address(route.path().replace(":id", encode(id).replace("+", "%20")));
    }

    static Address ofNote(String id) {
        return of(Route.NOTE, id);
    }

    Address with(String name, @Nullable Object value) {
        return value == null || value.toString().isBlank()
                ? this
                : new Address(text + (text.contains("?") ? "&" : "?") + name + "=" + encode(value.toString()));
    }

    /** Leads here, where the page then says what was done. */
    Outcome after(Done done) {
        return new Outcome.Go(with("done", done.label()).text());
    }

    @Override
    public String toString() {
        return text;
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, StandardCharsets.UTF_8);
    }
}
