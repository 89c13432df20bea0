package dev.lorekeep.http;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Json;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.TeamRules;
import dev.lorekeep.memory.User;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.pages.Pages;
import dev.lorekeep.system.Settings;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.common.runtime.OidcCommonUtils;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The door of a server that people sign in to. Quarkus checks the token; who may come in is the team's rule. */
final class OidcDoor implements Door {
    private static final String METADATA = "/.well-known/oauth-protected-resource";
    private static final String SCOPES =
            Stream.of(Permission.values()).map(Permission::scope).collect(Collectors.joining(" "));

    /** RFC 9728. */
    record Metadata(
            String resource,
            List<String> authorizationServers,
            List<String> scopesSupported,
            List<String> bearerMethodsSupported,
            String resourceName) {}

    private final String address;
    private final String issuer;
    private final String provider;
    private final String groupsClaim;
    private final LoginDoor.@Nullable Client pagesClient;
    private final TeamRules rules;

    OidcDoor(Settings settings, TeamRules rules, BiConsumer<String, String> configure) {
        this.rules = rules;
        address = url(settings, Settings.Key.PUBLIC_URL, "where clients reach this server")
                .replaceFirst("(/mcp)?/*$", "");
        issuer = url(settings, Settings.Key.OIDC_ISSUER, "the issuer of your users' tokens");
        provider = (settings.get(Settings.Key.OIDC_URL).isPresent()
                        ? url(settings, Settings.Key.OIDC_URL, "where this server reaches the issuer")
                        : issuer)
                .replaceFirst("/+$", "");
        groupsClaim = settings.get(Settings.Key.OIDC_GROUPS_CLAIM).orElse("groups");
        pagesClient = settings.get(Settings.Key.OIDC_CLIENT_ID)
                .map(id -> new LoginDoor.Client(
                        id, settings.get(Settings.Key.OIDC_CLIENT_SECRET).orElse(null)))
                .orElse(null);
        if (!URI.create(address).getPath().isEmpty()) {
            throw ErrorCode.INVALID.because("LOREKEEP_PUBLIC_URL has a path; give the server a host name of its own");
        }
        configure.accept("quarkus.oidc.tenant-enabled", "true");
        configure.accept("quarkus.oidc.auth-server-url", provider);
        configure.accept("quarkus.oidc.token.issuer", issuer);
        configure.accept(
                "quarkus.oidc.token.audience",
                settings.get(Settings.Key.OIDC_AUDIENCE).orElse(address + "/mcp"));
    }

    String address() {
        return address;
    }

    String issuer() {
        return issuer;
    }

    /** Where this server reaches the issuer. */
    String provider() {
        return provider;
    }

    /** Null where the operator has not set the pages up. */
    LoginDoor.@Nullable Client pagesClient() {
        return pagesClient;
    }

    @Override
    public BrowserDoor forBrowsers(Pages pages) {
        return new LoginDoor(this, pages);
    }

    void serveMetadata(Router router, int order) {
        String metadata = Json.write(new Metadata(
                address + "/mcp", List.of(issuer), List.of(SCOPES.split(" ", -1)), List.of("header"), "Lorekeep"));
        for (String path : List.of(METADATA, METADATA + "/mcp")) {
            router.get(path)
                    .order(order)
                    .handler(request -> request.response()
                            .putHeader("Content-Type", "application/json")
                            .putHeader("Access-Control-Allow-Origin", "*")
                            .end(metadata));
        }
    }

    /** It asks for every scope, so that a client keeps those that it has. */
    String challenge(@Nullable String error) {
        return "Bearer "
                + (error == null ? "" : "error=\"" + error + "\", error_description=\"Sign in to Lorekeep again\", ")
                + "resource_metadata=\"" + address + METADATA + "/mcp\", scope=\"" + SCOPES + "\"";
    }

    /** Behind a proxy the host may be anything, and no browser adds a bearer token by itself. */
    @Override
    public boolean isMeantForUs(HttpServerRequest request) {
        String origin = request.getHeader("Origin");
        return origin == null || origin.equalsIgnoreCase(address);
    }

    @Override
    public Uni<Caller> admit(RoutingContext request) {
        // Otherwise a cookie of the pages would choose their tenant, and so get in here.
        request.put(OidcUtils.TENANT_ID_ATTRIBUTE, OidcUtils.DEFAULT_TENANT_ID);
        return identity(request)
                .onFailure()
                .transform(failure -> failure instanceof AuthenticationFailedException
                        ? unauthorized(
                                "the token has expired, or is not one for this server; sign in again", "invalid_token")
                        : providerIsDown())
                .map(identity -> {
                    if (identity == null) {
                        throw unauthorized("sign in first", null);
                    }
                    Map<String, Object> token = claimsOf(identity);
                    return new Caller(
                            first(token, "azp", "client_id").orElse("a client"),
                            Door.project(request),
                            null,
                            false,
                            member(token));
                });
    }

    /** Gives null for a request that names nobody. */
    static Uni<SecurityIdentity> identity(RoutingContext request) {
        // Otherwise Quarkus answers a failure itself, before it gets here.
        request.remove(QuarkusHttpUser.AUTH_FAILURE_HANDLER);
        return QuarkusHttpUser.getSecurityIdentity(request, null)
                .map(identity -> identity == null || identity.isAnonymous() ? null : identity);
    }

    /** As the verified access token has them. Quarkus's principal would drop a lone group that is not in a list. */
    static Map<String, Object> claimsOf(SecurityIdentity identity) {
        return OidcCommonUtils.decodeJwtContent(
                        identity.getCredential(AccessTokenCredential.class).getToken())
                .getMap();
    }

    static Refusal providerIsDown() {
        return new Refusal(503, ErrorCode.UNAVAILABLE, "the sign-in provider cannot be reached; try again");
    }

    /** The user of a verified access token. Fails with a {@link Refusal} unless they are let in. */
    User member(Map<String, Object> token) {
        User user = userOf(token);
        if (!rules.admits(user)) {
            throw new Refusal(
                    403,
                    ErrorCode.FORBIDDEN,
                    "you are signed in, but not a member here; ask the operator to add your group, or the subject "
                            + user.subject());
        }
        return user;
    }

    private User userOf(Map<String, Object> token) {
        Set<String> scopes = Stream.of("scope", "scp")
                .flatMap(claim -> texts(token.get(claim)))
                .flatMap(list -> Stream.of(list.split(" ", -1)))
                .collect(Collectors.toSet());
        String subject = first(token, "sub").orElseThrow();
        return new User(
                User.keyOf(issuer, subject),
                subject,
                first(token, "preferred_username", "email").orElse(subject),
                texts(groups(token)).collect(Collectors.toSet()),
                Stream.of(Permission.values())
                        .filter(permission -> scopes.contains(permission.scope()))
                        .collect(Collectors.toSet()));
    }

    /** A claim's own name may be a URL, so it is tried whole before it is read as a path. */
    private @Nullable Object groups(Map<String, Object> token) {
        List<String> path = token.containsKey(groupsClaim) ? List.of(groupsClaim) : List.of(groupsClaim.split("/", -1));
        Object value = token.get(path.getFirst());
        for (String name : path.subList(1, path.size())) {
            value = value instanceof Map<?, ?> object ? object.get(name) : null;
        }
        return value;
    }

    private static Optional<String> first(Map<String, Object> token, String... claims) {
        return Stream.of(claims).flatMap(claim -> texts(token.get(claim))).findFirst();
    }

    private static Stream<String> texts(@Nullable Object claim) {
        return switch (claim) {
            case String text -> Stream.of(text);
            case Collection<?> items -> items.stream().flatMap(OidcDoor::texts);
            case null, default -> Stream.of();
        };
    }

    private Refusal unauthorized(String detail, @Nullable String error) {
        return new Refusal(401, ErrorCode.FORBIDDEN, detail, Map.of("WWW-Authenticate", challenge(error)));
    }

    private static String url(Settings settings, Settings.Key key, String meaning) {
        String url = settings.get(key).orElse("");
        if (!url.matches("https?://[\\w.\\-\\[\\]:]+(/[\\w.~%/-]*)?")) {
            throw ErrorCode.INVALID.because(
                    "set LOREKEEP_" + key.name() + " to " + meaning + ", like https://host.example.com");
        }
        return url;
    }
}
