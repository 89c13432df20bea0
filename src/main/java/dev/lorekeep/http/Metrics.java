package dev.lorekeep.http;

import dev.lorekeep.memory.Operation;
import dev.lorekeep.memory.User;
import dev.lorekeep.search.Filter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;

/** Counts and logs requests by operation. A path or a query may hold a title, so neither is ever recorded. */
final class Metrics {
    private static final Logger LOG = Logger.getLogger("dev.lorekeep.http.requests");
    private static final String OPERATION = "lorekeep.operation";
    private static final Duration[] BUCKETS = IntStream.of(5, 10, 25, 50, 100, 250, 1_000, 5_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    Metrics(Probes probes) {
        new JvmMemoryMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        gauge(
                "notes",
                "Notes that are not forgotten",
                () -> probes.measure(open -> open.index().read(catalog -> catalog.count(Filter.everything()))));
        gauge(
                "notes.pending",
                "Notes that await their vectors",
                () -> probes.measure(open -> open.search().pending(Filter.everything())));
        gauge("database.up", "Whether PostgreSQL answers", () -> probes.reachesDatabase() ? 1 : 0);
        gauge("remote.up", "Whether the Git remote answers", () -> probes.reachesRemote() ? 1 : 0);
    }

    static void name(RoutingContext request, Operation operation) {
        name(request, operation.label());
    }

    static void name(RoutingContext request, String operation) {
        request.put(OPERATION, operation);
    }

    void observe(RoutingContext request) {
        long start = System.nanoTime();
        if (!request.normalizedPath().startsWith("/health/")) {
            request.addEndHandler(_ -> record(request, System.nanoTime() - start));
        }
        request.next();
    }

    void route(Router router) {
        router.get("/metrics")
                .blockingHandler(
                        request -> request.response()
                                .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                                .end(registry.scrape()),
                        false);
    }

    private void record(RoutingContext request, long nanos) {
        String api = request.normalizedPath().startsWith("/mcp") ? "mcp" : PageRoutes.cover(request) ? "pages" : "rest";
        String operation = request.get(OPERATION, "other");
        int status = request.response().getStatusCode();
        Timer.builder("lorekeep.requests")
                .tags("api", api, "operation", operation, "status", String.valueOf(status))
                .serviceLevelObjectives(BUCKETS)
                .register(registry)
                .record(nanos, TimeUnit.NANOSECONDS);
        LOG.infof(
                "api=%s operation=%s status=%d ms=%d user=%s",
                api,
                operation,
                status,
                nanos / 1_000_000,
                Gate.userOf(request).map(User::key).orElse("-"));
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder("lorekeep." + name, value).description(description).register(registry);
    }
}
