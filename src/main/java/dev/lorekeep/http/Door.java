package dev.lorekeep.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.pages.Pages;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Decides who is knocking. */
interface Door {
    /** Fails with a {@link Refusal}. The body has not been read yet. */
    Uni<Caller> admit(RoutingContext request);

    /** Whether a page from this origin, or a request for this host, may be served at all. */
    boolean isMeantForUs(HttpServerRequest request);

    BrowserDoor forBrowsers(Pages pages);

    static @Nullable String project(RoutingContext request) {
        String named = request.request().getHeader("Lorekeep-Project");
        // Netty gives a header's bytes as Latin-1.
        if (named == null || named.isBlank()) {
            return null;
        }
        String text = new String(named.getBytes(StandardCharsets.ISO_8859_1), UTF_8).strip();
        // For clients that send only ASCII. No project's name has a percent sign.
        return text.matches("(?:[\\w.-]|%\\p{XDigit}{2})++") ? URLDecoder.decode(text, UTF_8) : text;
    }
}
