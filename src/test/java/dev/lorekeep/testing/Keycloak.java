package dev.lorekeep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Real Keycloak with the trial's realm: the one at LOREKEEP_TEST_KEYCLOAK_URL (with LOREKEEP_TEST_KEYCLOAK_USER and
 * LOREKEEP_TEST_KEYCLOAK_PASSWORD of an administrator), else one in Docker, else the distribution from Maven Central.
 *
 * <p>The users are alice (staff, leads, it), bob (staff), carol (staff, hr) and dave (no group).
 */
public final class Keycloak {
    public static final String PUBLIC_URL = "https://memory.example.test";
    public static final String CLIENT = "lorekeep-agent";
    public static final String PAGES_CLIENT = "lorekeep-pages";
    public static final String PASSWORD = "trial";

    private static final String VERSION = "26.7.3";
    private static final String ALL_SCOPES = "memory:read memory:write memory:delete";
    private static final Path REALM_FILE =
            Path.of("src/main/docker/keycloak/lorekeep-realm.json").toAbsolutePath();

    private static Keycloak shared;

    private final Map<List<String>, String> tokens = new HashMap<>();
    private final KeycloakApi api;
    private final String realm;
    private Keycloak otherRealm;

    private Keycloak(KeycloakApi api, String realm) {
        this.api = api;
        this.realm = realm;
        extendForTests();
    }

    public static synchronized Keycloak shared() {
        if (shared == null) {
            shared = Tools.variable("LOREKEEP_TEST_KEYCLOAK_URL")
                    .map(url -> inNewRealm(new KeycloakApi(
                            url.replaceFirst("/$", ""),
                            Tools.variable("LOREKEEP_TEST_KEYCLOAK_USER").orElse("admin"),
                            Tools.variable("LOREKEEP_TEST_KEYCLOAK_PASSWORD").orElse("admin"))))
                    .orElseGet(Keycloak::startOurOwn);
        }
        return shared;
    }

    public String issuer() {
        return api.issuer(realm);
    }

    /** Good for half an hour or more at {@link #PUBLIC_URL}. With no scope named, it has all three. */
    public synchronized String token(String user, String... scopes) {
        String scope = scopes.length == 0 ? ALL_SCOPES : String.join(" ", scopes);
        Instant needed = Instant.now().plus(Duration.ofMinutes(30));
        return tokens.compute(
                List.of(user, scope),
                (_, kept) -> kept != null && expiry(kept).isAfter(needed)
                        ? kept
                        : api.token(realm, CLIENT, user, PASSWORD, scope));
    }

    public String subject(String user) {
        return claims(token(user)).get("sub").asText();
    }

    public String tokenForAudience(String user, String audience) {
        return api.token(realm, newClient(audience), user, PASSWORD, ALL_SCOPES);
    }

    public String expiredToken(String user) {
        ObjectNode client = clientFor(PUBLIC_URL + "/mcp");
        client.withObjectProperty("attributes").put("access.token.lifespan", "1");
        String token = api.token(realm, register(client), user, PASSWORD, ALL_SCOPES);
        await().until(() -> Instant.now().isAfter(expiry(token).plusSeconds(1)));
        return token;
    }

    /** Has the right audience, groups and scopes, but another issuer and its keys. */
    public synchronized String tokenFromAnotherRealm(String user) {
        if (otherRealm == null) {
            otherRealm = inNewRealm(api);
        }
        return otherRealm.token(user);
    }

    /** Registers a client like {@link #CLIENT} whose tokens have this audience instead, and returns its id. */
    public String newClient(String audience) {
        return register(clientFor(audience));
    }

    /** Registers a client like {@link #PAGES_CLIENT} that has this secret and tokens that soon expire. Returns its id. */
    public String newPagesClient(String secret, Duration tokenLife) {
        ObjectNode client = (ObjectNode) realmFor("").at("/clients/1");
        client.put("publicClient", false).put("secret", secret);
        client.withObjectProperty("attributes").put("access.token.lifespan", String.valueOf(tokenLife.toSeconds()));
        return register(client);
    }

    public static JsonNode claims(String token) {
        return Server.parse(new String(Base64.getUrlDecoder().decode(token.split("\\.", 3)[1]), UTF_8));
    }

    private static Instant expiry(String token) {
        return Instant.ofEpochSecond(claims(token).get("exp").asLong());
    }

    private static Keycloak startOurOwn() {
        int port = Tools.freePort();
        KeycloakApi api =
                new KeycloakApi("http://127.0.0.1:" + port, KeycloakProcess.ADMIN, KeycloakProcess.ADMIN_PASSWORD);
        if (Container.dockerWorks()) {
            Container.run(
                    "--publish=127.0.0.1:" + port + ":8080",
                    "--volume=" + REALM_FILE + ":/opt/keycloak/data/import/lorekeep-realm.json:ro,z",
                    "--env=KC_BOOTSTRAP_ADMIN_USERNAME=" + api.admin(),
                    "--env=KC_BOOTSTRAP_ADMIN_PASSWORD=" + api.adminPassword(),
                    "--env=LOREKEEP_PUBLIC_URL=" + PUBLIC_URL,
                    "quay.io/keycloak/keycloak:" + VERSION,
                    "start-dev",
                    "--import-realm");
        } else {
            try {
                KeycloakProcess.start(VERSION, port, REALM_FILE, Map.of("LOREKEEP_PUBLIC_URL", PUBLIC_URL));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        await("Keycloak")
                .atMost(Duration.ofMinutes(5))
                .ignoreExceptions()
                .untilAsserted(() -> api.administer("GET", "/lorekeep", ""));
        return new Keycloak(api, "lorekeep");
    }

    /** Under a name of its own, as a given server may have a realm called lorekeep that must stay as it is. */
    private static Keycloak inNewRealm(KeycloakApi api) {
        String name = "lorekeep-test-" + UUID.randomUUID();
        api.administer(
                "POST", "", realmFor(PUBLIC_URL + "/mcp").put("realm", name).toString());
        if (Tools.variable("LOREKEEP_TEST_KEYCLOAK_URL").isPresent()) {
            Tools.atExit(() -> api.administer("DELETE", "/" + name, ""));
        }
        return new Keycloak(api, name);
    }

    private void extendForTests() {
        String path = "/" + realm;
        api.administer("PUT", path, "{\"accessTokenLifespan\": 3600}");
        ObjectNode client = (ObjectNode)
                api.administer("GET", path + "/clients?clientId=" + CLIENT, "").get(0);
        api.administer(
                "PUT",
                path + "/clients/" + client.get("id").asText(),
                client.put("directAccessGrantsEnabled", true).toString());
        api.administer("POST", path + "/groups", "{\"name\": \"hr\"}");
        addUser("carol", "/staff", "/hr");
        addUser("dave");
    }

    private void addUser(String name, String... groups) {
        ObjectNode user = (ObjectNode) realmFor("").at("/users/0");
        user.put("username", name).put("firstName", name).put("email", name + "@example.com");
        List.of(groups).forEach(user.putArray("groups")::add);
        api.administer("POST", "/" + realm + "/users", user.toString());
    }

    private String register(ObjectNode client) {
        String id = "agent-" + UUID.randomUUID();
        client.put("clientId", id).put("directAccessGrantsEnabled", true);
        api.administer("POST", "/" + realm + "/clients", client.toString());
        return id;
    }

    private static ObjectNode clientFor(String audience) {
        return (ObjectNode) realmFor(audience).at("/clients/0");
    }

    /** Keycloak fills in variables when it imports a file, but not through the admin API. */
    private static ObjectNode realmFor(String audience) {
        try {
            return (ObjectNode) Server.parse(Files.readString(REALM_FILE)
                    .replace("${LOREKEEP_PUBLIC_URL}/mcp", audience)
                    .replace("${LOREKEEP_PUBLIC_URL}", PUBLIC_URL));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
