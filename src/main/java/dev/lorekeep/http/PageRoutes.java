package dev.lorekeep.http;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.User;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.pages.Asset;
import dev.lorekeep.pages.Pages;
import dev.lorekeep.pages.Route;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/** Joins the web pages to HTTP. */
final class PageRoutes {
    private static final Logger LOG = Logger.getLogger(PageRoutes.class);
    private static final String CLIENT = "web";
    private static final Pattern FOR_PROGRAMS = Pattern.compile("/(api|mcp)([/;].*)?");
    private static final Pattern FOR_PEOPLE =
            Pattern.compile("/((in|search|journal|notes|tidy|sign-in|sign-out)(/.*)?)?");

    private final Pages pages;
    private final Site site;
    private final BrowserDoor door;

    PageRoutes(Pages pages, Site site) {
        this.pages = pages;
        this.site = site;
        door = site.door().forBrowsers(pages);
    }

    /** Whether a person is asking. If so, these routes answer it, and no other does. */
    static boolean cover(RoutingContext request) {
        String path = request.normalizedPath();
        String accepted = request.request().getHeader("Accept");
        return !FOR_PROGRAMS.matcher(path).matches()
                && (FOR_PEOPLE.matcher(path).matches() || (accepted != null && accepted.contains("text/html")));
    }

    static boolean isForm(RoutingContext request) {
        return HttpMethod.POST.equals(request.request().method());
    }

    /** A browser names the origin of every form, and the door has refused any that is not ours. */
    static void refuseForgery(RoutingContext request) {
        if (isForm(request) && request.request().getHeader("Origin") == null) {
            throw new Refusal(403, ErrorCode.FORBIDDEN, "this form was not sent from one of these pages");
        }
    }

    /** A bearer token opens the pages as it does the tools. The pages have no current project. */
    Uni<Caller> admit(RoutingContext request) {
        Uni<Optional<User>> user = request.request().getHeader("Authorization") != null
                ? site.door().admit(request).map(caller -> Optional.ofNullable(caller.user()))
                : Uni.createFrom()
                        .voidItem()
                        .invoke(() -> refuseForgery(request))
                        .chain(() -> door.admit(request));
        return user.map(admitted -> new Caller(CLIENT, null, null, false, admitted.orElse(null)));
    }

    /** What needs no caller. */
    void routeOpen(Router router, int order) {
        router.get("/assets/:name").order(order).handler(PageRoutes::serveAsset);
        router.get(BrowserDoor.SIGNED_OUT)
                .order(order)
                .handler(request -> PageReplies.html(request, 200, Pages.signedOut()));
        router.post(BrowserDoor.SIGN_OUT).order(order).handler(this::signOut);
        router.post(Corner.ROUTE + BrowserDoor.SIGN_OUT).order(order).handler(this::signOut);
        door.route(router, order);
        router.route().order(order).failureHandler(PageRoutes::reportFailure);
    }

    void route(Router router, int order) {
        for (Route route : Route.values()) {
            mount(route, route.path(), router, order);
            mount(route, Corner.ROUTE + route.path(), router, order);
        }
        router.get(BrowserDoor.SIGN_IN).order(order).handler(request -> PageReplies.redirect(request, "/"));
        router.route().order(order).handler(request -> {
            if (cover(request)) {
                new Refusal(404, ErrorCode.NOT_FOUND, "there is no such page").send(request);
            } else {
                request.next();
            }
        });
    }

    private void mount(Route route, String path, Router router, int order) {
        io.vertx.ext.web.Route mounted = route.isForm()
                ? router.post(path)
                        .order(order)
                        .handler(BodyHandler.create(false).setBodyLimit(Limits.HTTP_BODY_BYTES))
                : router.get(path).order(order);
        mounted.blockingHandler(request -> answer(route, request), false);
    }

    private void answer(Route route, RoutingContext request) {
        Metrics.name(request, route.label());
        Caller caller = Gate.callerOf(request);
        Map<String, String> parameters = new HashMap<>();
        (route.isForm() ? request.request().formAttributes() : request.queryParams())
                .forEach(parameter -> parameters.put(parameter.getKey(), parameter.getValue()));
        parameters.putAll(request.pathParams());
        try {
            site.allowances().write(caller, route.isForm() ? request.request().bytesRead() : 0);
        } catch (Refusal refusal) {
            refusal.send(request);
            return;
        }
        switch (pages.answer(route, caller, parameters)) {
            case Pages.Html html ->
                PageReplies.html(request, html.failure() == null ? 200 : Refusal.statusOf(html.failure()), html.text());
            case Pages.Redirect redirect ->
                PageReplies.redirect(request, Corner.of(request).path() + redirect.address());
        }
    }

    /** Not by a redirect, which the policy on forms would stop on its way to the provider. */
    private void signOut(RoutingContext request) {
        Uni.createFrom()
                .voidItem()
                .invoke(() -> refuseForgery(request))
                .chain(() -> door.signOut(request))
                .subscribe()
                .with(
                        next -> PageReplies.html(request, 200, Pages.leadingTo(next)),
                        failure -> Gate.turnAway(request, failure));
    }

    /** Quarkus would log the address and the failure's message, and either may quote a note or a query. */
    private static void reportFailure(RoutingContext request) {
        Throwable failure = request.failure();
        int status = failure instanceof IllegalArgumentException ? 400 : request.statusCode();
        if (!cover(request)) {
            request.next();
        } else if (status >= 400 && status < 500) {
            new Refusal(status, ErrorCode.INVALID, "the address or the form is garbled, or too large").send(request);
        } else {
            LOG.errorf(
                    "A page failed: %s",
                    failure == null ? status : failure.getClass().getName() + Arrays.toString(failure.getStackTrace()));
            new Refusal(500, ErrorCode.UNAVAILABLE, "Lorekeep failed to make this page; its log says where")
                    .send(request);
        }
    }

    private static void serveAsset(RoutingContext request) {
        Asset asset = Asset.named(request.pathParams().getOrDefault("name", "")).orElse(null);
        if (asset == null) {
            new Refusal(404, ErrorCode.NOT_FOUND, "there is no such file").send(request);
            return;
        }
        // During an upgrade, a replica of another version may be asked for it.
        if (asset.address().equals(request.request().uri())) {
            request.response().putHeader("Cache-Control", "public, max-age=31536000, immutable");
        }
        request.response().putHeader("Content-Type", asset.mediaType()).end(asset.content());
    }
}
