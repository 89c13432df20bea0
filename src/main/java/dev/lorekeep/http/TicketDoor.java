package dev.lorekeep.http;

import dev.lorekeep.memory.User;
import dev.lorekeep.pages.Pages;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Signs a browser in on one's own machine, by the link that {@code lorekeep ui} opens or by the token itself. */
final class TicketDoor implements BrowserDoor {
    static final String PROOF = SIGN_IN + "/proof";

    private static final String COOKIE = "lorekeep";
    private static final int FORM_BYTES = 16 << 10;
    private static final Pattern OWN_PAGE = Pattern.compile("/(?!/)[!-~&&[^\\\\]]*");

    private final TokenDoor tokens;
    private final Passes passes;
    private final Instant started;
    private final Set<String> spent = ConcurrentHashMap.newKeySet();

    TicketDoor(TokenDoor tokens) {
        this.tokens = tokens;
        passes = tokens.passes();
        started = passes.now().truncatedTo(ChronoUnit.MILLIS);
    }

    @Override
    public Uni<Optional<User>> admit(RoutingContext request) {
        if (isSignedIn(request)) {
            return Uni.createFrom().item(Optional.empty());
        }
        String asked =
                request.request().uri().substring(Corner.of(request).path().length());
        String page = PageRoutes.isForm(request) ? Pages.signInEnded() : Pages.tokenForm(asked, null);
        return Uni.createFrom().failure(Detour.showing(page));
    }

    @Override
    public void route(Router router, int order) {
        router.get(PROOF)
                .order(order)
                .handler(request -> request.response()
                        .putHeader("Content-Type", "text/plain")
                        .end(passes.proof(port(request), request.request().getParam("challenge", ""))));
        router.get(SIGN_IN).order(order).handler(this::takeTicket);
        router.get(Corner.ROUTE + SIGN_IN).order(order).handler(this::takeTicket);
        router.post(SIGN_IN)
                .order(order)
                .handler(BodyHandler.create(false).setBodyLimit(FORM_BYTES))
                .handler(this::takeToken);
    }

    @Override
    public Uni<String> signOut(RoutingContext request) {
        request.response().addCookie(cookie(Corner.of(request), "").setMaxAge(0));
        return Uni.createFrom().item(SIGNED_OUT);
    }

    private void takeTicket(RoutingContext request) {
        String ticket = request.request().getParam("ticket", "");
        if (isGood(Passes.Kind.TICKET, ticket) && spent.add(ticket)) {
            signIn(request, "/");
        } else if (ticket.isEmpty() || isSignedIn(request)) {
            PageReplies.redirect(request, Corner.of(request).path() + "/");
        } else {
            String page = Pages.tokenForm("/", "That link has been used, or is over ten minutes old.");
            // A browser's cookie is not sent to the link. The mark has its script ask again in the corner that it
            // knows.
            PageReplies.html(request, 401, page.replace("<form ", "<form data-outside "));
        }
    }

    private void takeToken(RoutingContext request) {
        String asked = request.request().getParam("next", "");
        String next = OWN_PAGE.matcher(asked).matches() ? asked : "/";
        if (tokens.accepts(Objects.requireNonNullElse(request.request().getFormAttribute("token"), ""))) {
            signIn(request, next);
        } else {
            PageReplies.html(request, 401, Pages.tokenForm(next, "That is not this server's token."));
        }
    }

    private void signIn(RoutingContext request, String next) {
        Corner corner = passes.corner(port(request));
        request.response()
                .addCookie(cookie(corner, passes.make(Passes.Kind.SESSION)).setMaxAge(Passes.Kind.SESSION.seconds));
        PageReplies.redirect(request, corner.path() + next);
    }

    private boolean isSignedIn(RoutingContext request) {
        Cookie cookie = request.request().getCookie(COOKIE);
        return cookie != null
                && isGood(Passes.Kind.SESSION, cookie.getValue())
                && Corner.of(request).equals(passes.corner(port(request)));
    }

    /** One from before the start may have been spent, or sent to whoever had the port meanwhile. */
    private boolean isGood(Passes.Kind kind, String pass) {
        return passes.madeAt(kind, pass).filter(made -> !made.isBefore(started)).isPresent();
    }

    /** Lax, so that a link to a note works from elsewhere. No link changes anything. */
    private static Cookie cookie(Corner corner, String value) {
        return Cookie.cookie(COOKIE, value)
                .setPath(corner.path() + "/")
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.LAX);
    }

    private static int port(RoutingContext request) {
        return request.request().localAddress().port();
    }
}
