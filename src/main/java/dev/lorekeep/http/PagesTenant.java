package dev.lorekeep.http;

import io.quarkus.oidc.OidcRequestContext;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.TenantConfigResolver;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** Tells Quarkus to use the code flow for the requests that the {@link LoginDoor} has chosen it for. */
@Singleton
final class PagesTenant implements TenantConfigResolver {
    private static final String CHOSEN = "lorekeep.tenant";

    static void choose(RoutingContext request, OidcTenantConfig tenant) {
        request.put(CHOSEN, tenant);
    }

    @Override
    public Uni<OidcTenantConfig> resolve(RoutingContext request, OidcRequestContext<OidcTenantConfig> context) {
        return Uni.createFrom().item(request.<OidcTenantConfig>get(CHOSEN));
    }
}
