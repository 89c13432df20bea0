package dev.lorekeep.http;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.User;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.pages.Pages;
import io.quarkiverse.mcp.server.ToolManager;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Stands before every route: what is not named here as open needs a caller. */
@Singleton
final class Gate {
    /** After Quarkus has made ready to check a token, and before anything is served. */
    private static final int ORDER = -50;

    private static final String CALLER = "lorekeep.caller";

    static Caller callerOf(RoutingContext request) {
        return Objects.requireNonNull(request.get(CALLER));
    }

    static Optional<User> userOf(RoutingContext request) {
        return Optional.ofNullable(request.<Caller>get(CALLER)).map(Caller::user);
    }

    void route(
            @Observes Router router,
            Vertx vertx,
            Instance<Probes> allProbes,
            Instance<ToolManager> tools,
            Instance<Memory> memory) {
        Site site = WebServer.site().orElse(null);
        if (site == null) {
            return;
        }
        Probes probes = allProbes.get();
        Metrics metrics = new Metrics(probes);
        router.route().order(Integer.MIN_VALUE + 1).handler(metrics::observe);
        McpGuard.route(router, ORDER + 1);
        OidcDoor oidc = site.oidc();
        if (oidc != null) {
            oidc.serveMetadata(router, ORDER - 2);
            new StatelessMcp(tools.get(), site.allowances()).route(router, ORDER + 2);
        }
        router.route().order(ORDER - 1).handler(request -> checkAddress(request, site));
        probes.route(router, ORDER);
        router.get(OpenApi.PATH)
                .order(ORDER)
                .handler(request -> request.response()
                        .putHeader("Content-Type", "application/json")
                        .end(OpenApi.document(oidc)));
        PageRoutes pages = new PageRoutes(new Pages(memory.get()), site);
        pages.routeOpen(router, ORDER);
        router.route()
                .order(ORDER)
                .handler(request -> drain(request, probes))
                .handler(request -> admit(request, site, pages));
        pages.route(router, ORDER + 1);
        if (site.managementPort() > 0) {
            Router management = Router.router(vertx);
            probes.route(management, 0);
            metrics.route(management);
            vertx.createHttpServer()
                    .requestHandler(management)
                    .listen(site.managementPort(), site.host())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    private static void checkAddress(RoutingContext request, Site site) {
        request.response().putHeader("Cache-Control", "no-store").putHeader("X-Content-Type-Options", "nosniff");
        if (site.door().isMeantForUs(request.request())) {
            request.next();
        } else {
            new Refusal(403, ErrorCode.FORBIDDEN, "this server does not answer that Host or Origin").send(request);
        }
    }

    /** Clients that keep their connections would otherwise keep a stopping server busy until it is cut off. */
    private static void drain(RoutingContext request, Probes probes) {
        if (probes.isStopping() && request.request().version() != HttpVersion.HTTP_2) {
            request.response().putHeader("Connection", "close");
        }
        if (probes.isClosed()) {
            new Refusal(503, ErrorCode.UNAVAILABLE, "the server is stopping; try again", Map.of("Retry-After", "1"))
                    .send(request);
        } else {
            request.next();
        }
    }

    private static void admit(RoutingContext request, Site site, PageRoutes pages) {
        request.request().pause();
        Context loop = Objects.requireNonNull(Vertx.currentContext());
        (PageRoutes.cover(request) ? pages.admit(request) : site.door().admit(request))
                .emitOn(task -> {
                    if (Objects.equals(Vertx.currentContext(), loop) && Context.isOnEventLoopThread()) {
                        task.run();
                    } else {
                        loop.runOnContext(_ -> task.run());
                    }
                })
                .invoke(_ -> refuseLargeBody(request))
                .invoke(caller -> site.allowances().begin(request.put(CALLER, caller), caller))
                .subscribe()
                .with(_ -> request.next(), failure -> turnAway(request, failure));
    }

    static void turnAway(RoutingContext request, Throwable failure) {
        switch (failure) {
            case Refusal refusal -> refusal.send(request);
            case Detour detour -> detour.send(request);
            default -> request.fail(failure);
        }
    }

    /** Quarkus would refuse it too, but without saying why. It still does for a body of no stated length. */
    private static void refuseLargeBody(RoutingContext request) {
        String length = request.request().getHeader("Content-Length");
        if (length != null && Long.parseLong(length.strip()) > Limits.HTTP_BODY_BYTES) {
            throw new Refusal(413, ErrorCode.TOO_LARGE, "a request holds at most 4 MiB, and a note 1 MiB; send less");
        }
    }
}
