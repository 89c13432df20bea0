package dev.lorekeep.http;

import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.User;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.pages.Pages;
import io.quarkus.oidc.IdTokenCredential;
import io.quarkus.oidc.OidcConfigurationMetadata;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.runtime.OidcTenantConfig.ApplicationType;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.security.AuthenticationCompletionException;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.AuthenticationRedirectException;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticator;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.Cookie;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Signs a browser in to a team's server, by Quarkus's code flow. That is a tenant of its own, so that an ID token is
 * never taken as a bearer token. The session is all in encrypted cookies, which any replica can read.
 */
final class LoginDoor implements BrowserDoor {
    private static final String TENANT = "pages";
    private static final Duration LONGEST_PAUSE = Duration.ofHours(12);

    /** The pages' client at the provider. One with no secret is public. */
    record Client(String id, @Nullable String secret) {}

    private final OidcDoor oidc;
    private final Pages pages;
    private final AtomicReference<@Nullable OidcTenantConfig> tenant = new AtomicReference<>();

    LoginDoor(OidcDoor oidc, Pages pages) {
        this.oidc = oidc;
        this.pages = pages;
    }

    @Override
    public Uni<Optional<User>> admit(RoutingContext request) {
        return identity(request)
                .onFailure(AuthenticationFailedException.class)
                .recoverWithNull()
                .chain(identity ->
                        identity == null ? challenge(request) : Uni.createFrom().item(member(identity)))
                .onFailure()
                .transform(LoginDoor::explained);
    }

    /** Quarkus takes the provider's answer while it looks for an identity. */
    @Override
    public void route(Router router, int order) {}

    @Override
    public Uni<String> signOut(RoutingContext request) {
        return identity(request).onFailure().recoverWithNull().map(identity -> {
            request.request().cookies().stream()
                    .map(Cookie::getName)
                    .filter(name -> name.startsWith(OidcUtils.SESSION_COOKIE_NAME))
                    .toList()
                    .forEach(name -> request.response()
                            .addCookie(Cookie.cookie(name, "").setPath("/").setMaxAge(0)));
            return identity == null ? SIGNED_OUT : endOfSession(identity);
        });
    }

    private Uni<SecurityIdentity> identity(RoutingContext request) {
        Client client = oidc.pagesClient();
        if (client == null) {
            return Uni.createFrom()
                    .failure(
                            new Refusal(
                                    401,
                                    ErrorCode.UNAVAILABLE,
                                    "signing in to these pages is not set up; ask the operator to set LOREKEEP_OIDC_CLIENT_ID"));
        }
        return tenant(client).chain(config -> {
            PagesTenant.choose(request, config);
            return OidcDoor.identity(request);
        });
    }

    /** Made once, since Quarkus tells by its identity whether it has changed. */
    private Uni<OidcTenantConfig> tenant(Client client) {
        OidcTenantConfig known = tenant.get();
        if (known != null) {
            return Uni.createFrom().item(known);
        }
        Context loop = Objects.requireNonNull(Vertx.currentContext());
        return pages.sharedSecret()
                .emitOn(task -> loop.runOnContext(_ -> task.run()))
                .map(shared -> {
                    String secret = shared.orElseGet(() -> UUID.randomUUID().toString()) + " cookies";
                    tenant.compareAndSet(null, configure(client, secret));
                    return Objects.requireNonNull(tenant.get());
                });
    }

    private OidcTenantConfig configure(Client client, String secret) {
        var builder = OidcTenantConfig.authServerUrl(oidc.provider())
                .tenantId(TENANT)
                .applicationType(ApplicationType.WEB_APP)
                .clientId(client.id())
                .connectionTimeout(Duration.ofSeconds(3));
        if (client.secret() != null) {
            builder.credentials(client.secret());
        }
        builder.authentication()
                // In full, since behind a proxy the request's own scheme and host may be anything.
                .redirectPath(oidc.address() + SIGN_IN)
                .cookieForceSecure(oidc.address().startsWith("https:"))
                .restorePathAfterRedirect(true)
                .pkceRequired(true)
                .nonceRequired(true)
                .stateSecret(secret)
                // Each tab's unfinished sign-in would otherwise leave a cookie, until the headers are too large.
                .allowMultipleCodeFlows(false)
                .stateCookieAge(Duration.ofMinutes(30))
                .verifyAccessToken(true)
                .scopes(Stream.concat(
                                Stream.of("profile"),
                                Stream.of(Permission.values()).map(Permission::scope))
                        .toList())
                .extraParam("resource", oidc.address() + "/mcp")
                .sessionAgeExtension(LONGEST_PAUSE)
                .end();
        builder.token()
                .issuer(oidc.issuer())
                .subjectRequired(true)
                .refreshExpired(true)
                .allowJwtIntrospection(false)
                .allowOpaqueTokenIntrospection(false)
                .forcedJwkRefreshInterval(Duration.ofSeconds(30))
                .end();
        builder.tokenStateManager().encryptionSecret(secret).end();
        return builder.build();
    }

    /** From the access token, which Quarkus has verified, so that a person is the same user here and in a client. */
    private Optional<User> member(SecurityIdentity identity) {
        return Optional.of(oidc.member(OidcDoor.claimsOf(identity)));
    }

    private static Uni<Optional<User>> challenge(RoutingContext request) {
        if (PageRoutes.isForm(request)) {
            return Uni.createFrom().failure(Detour.showing(Pages.signInEnded()));
        }
        HttpAuthenticator authenticator = Objects.requireNonNull(request.get(HttpAuthenticator.class.getName()));
        return authenticator.sendChallenge(request).map(_ -> {
            String login = request.response().headers().get("Location");
            throw login == null ? new AuthenticationCompletionException() : Detour.to(login);
        });
    }

    private static Throwable explained(Throwable failure) {
        return switch (failure) {
            case Detour _, Refusal _ -> failure;
            case AuthenticationRedirectException redirect -> Detour.to(redirect.getRedirectUri());
            case AuthenticationCompletionException _ ->
                new Refusal(
                        401,
                        ErrorCode.FORBIDDEN,
                        "the sign-in could not be completed; try again, and if it goes on, the operator's log says why");
            case LorekeepException store -> new Refusal(503, store.code(), store.reason());
            default -> OidcDoor.providerIsDown();
        };
    }

    /** Ends the provider's session too where it can, or the next visit would sign the same person in unasked. */
    private String endOfSession(SecurityIdentity identity) {
        OidcConfigurationMetadata provider = identity.getAttribute(OidcUtils.CONFIG_METADATA_ATTRIBUTE);
        String address = provider.getEndSessionUri();
        if (address == null) {
            return SIGNED_OUT;
        }
        return address + (address.contains("?") ? "&" : "?") + "id_token_hint="
                + identity.getCredential(IdTokenCredential.class).getToken() + "&post_logout_redirect_uri="
                + URLEncoder.encode(oidc.address() + SIGNED_OUT, StandardCharsets.UTF_8);
    }
}
