package dev.lorekeep.http;

import io.vertx.ext.web.RoutingContext;

/** Sends pages, under a policy that lets them load nothing but our own three files. */
final class PageReplies {
    static final int SEE_OTHER = 303;

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
            + "require-trusted-types-for 'script'";

    private PageReplies() {}

    static void html(RoutingContext request, int status, String page) {
        request.response()
                .putHeader("Content-Type", "text/html; charset=utf-8")
                .putHeader("Content-Security-Policy", POLICY)
                // With no referrer at all, a form's Origin would be null.
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader("Cross-Origin-Opener-Policy", "same-origin")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin")
                .putHeader("X-DNS-Prefetch-Control", "off");
        end(request, status, Corner.of(request).enclose(page));
    }

    static void redirect(RoutingContext request, String address) {
        request.response().putHeader("Location", address);
        end(request, SEE_OTHER, "");
    }

    private static void end(RoutingContext request, int status, String body) {
        if (!request.response().ended()) {
            request.response().setStatusCode(status).end(body);
            request.request().resume();
        }
    }
}
