package dev.lorekeep.http;

import io.vertx.ext.web.RoutingContext;

/** What a browser gets in place of the page that it asked for, on its way to being signed in. */
final class Detour extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String content;

    private Detour(int status, String content) {
        super(null, null, false, false);
        this.status = status;
        this.content = content;
    }

    static Detour to(String address) {
        return new Detour(PageReplies.SEE_OTHER, address);
    }

    static Detour showing(String page) {
        return new Detour(401, page);
    }

    void send(RoutingContext request) {
        if (status == PageReplies.SEE_OTHER) {
            PageReplies.redirect(request, content);
        } else {
            PageReplies.html(request, status, content);
        }
    }
}
