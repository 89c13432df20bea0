package dev.lorekeep.http;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import dev.lorekeep.pages.Pages;
import dev.lorekeep.system.Settings;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The door of a server on one's own machine: one token, and nothing that a web page elsewhere could have sent. */
final class TokenDoor implements Door {

    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?::1]?");
    private static final String BEARER = "Bearer ";

    private final String token;
    private final boolean isMade;
    private final @Nullable String project;
    private final Passes passes;

    TokenDoor(Settings settings) throws IOException {
        isMade = settings.get(Settings.Key.TOKEN).isEmpty();
        token = isMade ? kept(settings) : settings.get(Settings.Key.TOKEN).orElseThrow();
        project = settings.get(Settings.Key.PROJECT).orElse(null);
        if (token.isBlank()) {
            throw ErrorCode.INVALID.because(
                    settings.home().resolve("token") + " is empty; delete it, and a new token is made");
        }
        passes = new Passes(token, settings.home(), Clock.systemUTC());
    }

    static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    /** One that the user chose is never shown. */
    Optional<String> madeToken() {
        return isMade ? Optional.of(token) : Optional.empty();
    }

    boolean accepts(String given) {
        return MessageDigest.isEqual(Text.utf8(given.strip()), Text.utf8(token));
    }

    Passes passes() {
        return passes;
    }

    @Override
    public BrowserDoor forBrowsers(Pages pages) {
        return new TicketDoor(this);
    }

    /** A name that an attacker points at 127.0.0.1 still shows in Host. */
    @Override
    public boolean isMeantForUs(HttpServerRequest request) {
        HostAndPort host = request.authority();
        String origin = request.getHeader("Origin");
        return host != null
                && isLoopback(host.host())
                && (origin == null || origin.equalsIgnoreCase("http://" + host.host() + ":" + host.port()));
    }

    @Override
    public Uni<Caller> admit(RoutingContext request) {
        String given = Objects.requireNonNullElse(request.request().getHeader("Authorization"), "");
        if (!given.regionMatches(true, 0, BEARER, 0, BEARER.length()) || !accepts(given.substring(BEARER.length()))) {
            return Uni.createFrom()
                    .failure(new Refusal(
                            401,
                            ErrorCode.FORBIDDEN,
                            "send the token that lorekeep serve printed, as Authorization: Bearer TOKEN",
                            Map.of("WWW-Authenticate", "Bearer realm=\"lorekeep\"")));
        }
        String named = Door.project(request);
        return Uni.createFrom().item(new Caller("rest", named == null ? project : named, null, false));
    }

    private static String kept(Settings settings) throws IOException {
        Path file = settings.home().resolve("token");
        if (Files.notExists(file)) {
            settings.createHome();
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            // A temporary file is its owner's alone.
            Files.move(
                    Files.writeString(
                            Files.createTempFile(settings.home(), ".", ".new"),
                            HexFormat.of().formatHex(random) + "\n"),
                    file);
        }
        return Files.readString(file).strip();
    }
}
