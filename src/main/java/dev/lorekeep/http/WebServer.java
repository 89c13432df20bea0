package dev.lorekeep.http;

import dev.lorekeep.mcp.Served;
import dev.lorekeep.memory.Hosting;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.TeamRules;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.postgres.Database;
import dev.lorekeep.postgres.PostgresBeacon;
import dev.lorekeep.postgres.PostgresVectors;
import dev.lorekeep.system.Settings;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.enterprise.context.Dependent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** MCP, REST and the web pages over HTTP. It starts Quarkus, and returns when that has stopped. */
@Dependent
@Unremovable
public final class WebServer implements QuarkusApplication {
    private static final Logger LOG = Logger.getLogger(WebServer.class);

    private static @Nullable Site site;
    private static @Nullable Consumer<String> greeting;

    private final Memory memory;

    WebServer(Memory memory) {
        this.memory = memory;
    }

    public static void start(Settings settings, boolean isTeam, @Nullable String chosenHost, @Nullable Integer port)
            throws IOException {
        start(settings, isTeam, chosenHost, port == null ? usualPort(settings, isTeam) : port, null);
    }

    static int usualPort(Settings settings, boolean isTeam) {
        return settings.number(Settings.Key.HTTP_PORT, isTeam ? 8080 : 7437, 0, 65_535);
    }

    /** @param whenServing is given the address, and speaks in place of the usual greeting */
    static void start(
            Settings settings,
            boolean isTeam,
            @Nullable String chosenHost,
            int port,
            @Nullable Consumer<String> whenServing)
            throws IOException {
        String host = Objects.requireNonNullElse(
                chosenHost, settings.get(Settings.Key.HTTP_HOST).orElse(isTeam ? "0.0.0.0" : "127.0.0.1"));
        if (!isTeam && !TokenDoor.isLoopback(host)) {
            throw ErrorCode.INVALID.because(
                    "only loopback is served with a token; any other address needs --team and OIDC");
        }
        configure("quarkus.http.host-enabled", "true");
        configure("quarkus.http.host", host);
        configure("quarkus.http.port", String.valueOf(port));
        configure("quarkus.shutdown.timeout", isTeam ? "20s" : "3s");
        Duration shutdownDelay = Duration.ofSeconds(settings.number(Settings.Key.SHUTDOWN_DELAY, 0, 0, 600));
        configure("quarkus.shutdown.delay", shutdownDelay.toString());
        configure("quarkus.log.level", settings.logLevel());
        TeamRules rules = isTeam ? new TeamRules(settings) : null;
        OidcDoor oidc = rules == null ? null : new OidcDoor(settings, rules, WebServer::configure);
        boolean hasDatabase = rules != null
                && (!rules.hasOneOwner()
                        || settings.get(Settings.Key.DATABASE_URL).isPresent());
        Database database = hasDatabase ? new Database(settings, WebServer::configure) : null;
        if (isTeam) {
            configure("quarkus.profile", "team");
        }
        requireFree(host, port);
        Site chosen = new Site(
                host,
                settings.number(Settings.Key.MANAGEMENT_PORT, 0, 0, 65_535),
                shutdownDelay,
                oidc == null ? new TokenDoor(settings) : oidc,
                new Allowances(settings),
                database);
        site = chosen;
        greeting = whenServing;
        Served.choose(
                () -> new Memory(
                        settings,
                        Clock.system(ZoneId.systemDefault()),
                        Workspace.Mode.SERVER,
                        oidc == null ? localHosting(host, port) : teamHosting(oidc, rules, database)),
                new HttpCallers(chosen));
        Quarkus.run(WebServer.class);
    }

    /** Quarkus would advise killing whatever has the port. */
    private static void requireFree(String host, int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(host, port));
        } catch (IOException e) {
            throw ErrorCode.UNAVAILABLE.because(
                    "port " + port + " on " + host + " is taken or not allowed; choose another with --port", e);
        }
    }

    /** Empty in a process that serves stdio. */
    static Optional<Site> site() {
        return Optional.ofNullable(site);
    }

    @Override
    public int run(String... arguments) {
        Site running = site().orElseThrow();
        memory.warmUp();
        try {
            memory.upkeep(_ -> true).await().indefinitely();
        } catch (LorekeepException e) {
            LOG.error(e.getMessage());
            // A remote that is down may come back, and the server is not ready until then.
            if (e.code() != ErrorCode.UNAVAILABLE || running.oidc() == null) {
                return 1;
            }
        }
        String address =
                address(running.host(), ConfigProvider.getConfig().getValue("quarkus.http.port", Integer.class));
        if (greeting != null) {
            greeting.accept(address);
        } else if (running.door() instanceof TokenDoor door) {
            System.out.println("Lorekeep is serving MCP at " + address + "/mcp, REST at " + address
                    + "/api and its pages at " + address
                    + door.madeToken().map(token -> "\nToken: " + token).orElse(""));
        } else {
            LOG.infof("Serving at %s", address);
        }
        Quarkus.waitForExit();
        return 0;
    }

    private static String address(String host, int port) {
        return "http://" + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Port zero is not chosen yet, so results name files there. */
    private static Hosting localHosting(String host, int port) {
        return port == 0 ? Hosting.LOCAL : new Hosting(address(host, port), null, null, null);
    }

    private static Hosting teamHosting(OidcDoor oidc, @Nullable TeamRules rules, @Nullable Database database) {
        return new Hosting(
                oidc.address(),
                rules,
                database == null ? null : new PostgresVectors(database),
                database == null ? null : new PostgresBeacon(database));
    }

    /** Quarkus would read a dollar and braces in a password as an expression. */
    private static void configure(String property, String value) {
        System.setProperty(property, value.replace("$", "\\$"));
    }
}
