package dev.lorekeep;

import static dev.lorekeep.testing.Keycloak.PUBLIC_URL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Keycloak;
import dev.lorekeep.testing.Node;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.StandInProvider;
import dev.lorekeep.testing.TeamTest;
import dev.lorekeep.testing.WebProcess;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SignInIT extends TeamTest {
    private static final String METADATA = "/.well-known/oauth-protected-resource";
    private static final String POINTER = "resource_metadata=\"" + PUBLIC_URL + METADATA + "/mcp\"";

    private final Keycloak keycloak = Keycloak.shared();

    @BeforeEach
    void loadNoModel() {
        keywordsOnly();
    }

    @Test
    void aClientWithNoTokenOrAnExpiredOneIsToldWhereToSignIn() throws IOException {
        WebProcess server = serve("team");

        assertChallenged(server.anonymous());
        assertThat(listTools(server.anonymous()).header("WWW-Authenticate")).doesNotContain("error=", "offline_access");
        assertTokenRefused(server, keycloak.expiredToken("alice"));
        assertMetadata(server, Map.of(), keycloak.issuer());
    }

    @Test
    void onlyAMembersTokenForThisServerGetsIn() throws IOException {
        WebProcess server = serve("team");

        assertTokenRefused(server, keycloak.tokenForAudience("alice", "https://other.example.test/mcp"));
        assertTokenRefused(server, keycloak.tokenFromAnotherRealm("alice"));
        assertTokenRefused(server, "not-a-token");
        assertTokenAccepted(server, keycloak.token("alice"));

        // A challenge would send dave round the login for ever.
        assertThat(bothApis(server, keycloak.token("dave"))).allSatisfy(answer -> {
            assertThat(answer.statusCode()).isEqualTo(403);
            assertThat(answer.header("WWW-Authenticate")).isNull();
            assertThat(answer.asString()).contains("not a member", keycloak.subject("dave"));
        });
    }

    @Test
    void thePublicAddressAndTheIssuerAreRepeatedExactlyBehindAProxy() throws IOException, GeneralSecurityException {
        try (StandInProvider provider = new StandInProvider()) {
            provider.start();
            environment.put("LOREKEEP_OIDC_ISSUER", provider.issuer());
            WebProcess server = serve("team");
            Map<String, String> proxied = Map.of(
                    "Host", "lorekeep.internal:8080",
                    "X-Forwarded-Host", "edge.internal",
                    "X-Forwarded-Proto", "http");

            assertChallenged(server.anonymous().headers(proxied));
            assertMetadata(server, proxied, provider.issuer());
            assertTokenAccepted(server, provider.tokenNaming(provider.issuer()));
            assertTokenRefused(server, provider.tokenNaming(provider.issuer().replaceFirst("/$", "")));
            // Some providers leave the list out around a lone group.
            assertTokenAccepted(server, provider.tokenNaming(provider.issuer(), "\"staff\""));
        }
    }

    @Test
    void theProviderMayHaveAnotherAddressInside() throws IOException, GeneralSecurityException {
        try (StandInProvider provider = new StandInProvider()) {
            provider.start();
            String outside = "https://login.example.test/tenant";
            environment.putAll(Map.of("LOREKEEP_OIDC_ISSUER", outside, "LOREKEEP_OIDC_URL", provider.issuer()));
            WebProcess server = serve("team");

            assertMetadata(server, Map.of(), outside);
            assertTokenAccepted(server, provider.tokenNaming(outside));
            assertTokenRefused(server, provider.tokenNaming(provider.issuer()));
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theServerDoesNotStartUntilItIsToldWhoIsLetIn() {
        environment.remove("LOREKEEP_TEAM_MEMBERS");

        Run refused = run("serve", "--team", "--host", "127.0.0.1", "--port", "0");

        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("LOREKEEP_TEAM_MEMBERS");
    }

    @Test
    void theServerIsNotReadyUntilTheProviderIsBack() throws IOException, GeneralSecurityException {
        try (StandInProvider provider = new StandInProvider();
                WebProcess server = serveWhileDown(provider)) {
            String token = provider.tokenNaming(provider.issuer());
            soon(() -> assertThat(
                            server.anonymous().get("/health/ready").jsonPath().getMap("checks"))
                    .containsEntry("store", "UP")
                    .containsEntry("provider", "DOWN"));
            assertThat(server.anonymous().get("/health/ready").statusCode()).isEqualTo(503);
            assertMetadata(server, Map.of(), provider.issuer());
            // Not 401, on which a client would throw a good token away.
            assertThat(bothApis(server, token)).extracting(Response::statusCode).containsOnly(503);

            provider.start();

            assertTokenAccepted(server.ready(), token);
            provider.stop();
            assertTokenAccepted(server.ready(), token);
        }
    }

    @Test
    void readyMeansThatTheProvidersKeysHaveBeenFetched() throws IOException, GeneralSecurityException {
        try (StandInProvider provider = new StandInProvider();
                WebProcess server = serveWhileDown(provider)) {
            provider.start();
            server.ready();
            provider.stop();

            assertTokenAccepted(server, provider.tokenNaming(provider.issuer()));
        }
    }

    @Test
    void theOfficialClientGoesFromThe401ThroughALoginToItsTools() throws IOException {
        JsonNode visit = signInWithTheOfficialClient("alice", serve("team"));

        assertThat(visit.get("by").asText()).isEqualTo("alice via " + Keycloak.CLIENT);
    }

    @Test
    void theOfficialClientsCallsMayAlternateBetweenReplicas() throws IOException {
        useRemote();
        WebProcess one = serve("one");
        WebProcess two = serve("two");

        JsonNode visit = signInWithTheOfficialClient("bob", one, two);

        assertThat(List.of(visit.get("writers"), visit.get("readers")))
                .allSatisfy(replicas -> assertThat(replicas)
                        .extracting(JsonNode::asText)
                        .containsExactlyInAnyOrder(one.url(), two.url()));
    }

    private WebProcess serveWhileDown(StandInProvider provider) throws IOException {
        environment.put("LOREKEEP_OIDC_ISSUER", provider.issuer());
        return new WebProcess(command("serve", "--team"), log());
    }

    private static JsonNode signInWithTheOfficialClient(String user, WebProcess... replicas) {
        Stream<String> login = Stream.of(PUBLIC_URL, Keycloak.CLIENT, user, Keycloak.PASSWORD);
        return Node.run(
                        "sign-in.mjs",
                        Stream.concat(login, Stream.of(replicas).map(WebProcess::url))
                                .toArray(String[]::new))
                .json();
    }

    private static void assertMetadata(WebProcess server, Map<String, String> headers, String issuer) {
        for (String path : List.of(METADATA, METADATA + "/mcp")) {
            Response answer = server.anonymous().headers(headers).get(path);
            assertThat(answer.statusCode()).as(path).isEqualTo(200);
            assertThat(answer.contentType()).startsWith("application/json");
            JsonNode metadata = Server.parse(answer.asString());
            assertThat(metadata.get("resource").asText()).isEqualTo(PUBLIC_URL + "/mcp");
            assertThat(metadata.get("authorization_servers"))
                    .extracting(JsonNode::asText)
                    .containsExactly(issuer);
            assertThat(metadata.get("scopes_supported"))
                    .extracting(JsonNode::asText)
                    .containsExactlyInAnyOrder("memory:read", "memory:write", "memory:delete");
        }
    }

    private static void assertChallenged(RequestSpecification request) {
        Response answer = listTools(request);
        assertThat(answer.statusCode()).isEqualTo(401);
        assertThat(answer.header("WWW-Authenticate")).startsWith("Bearer ").contains(POINTER);
    }

    private static void assertTokenRefused(WebProcess server, String token) {
        assertThat(bothApis(server, token)).allSatisfy(answer -> {
            assertThat(answer.statusCode()).as(answer.asString()).isEqualTo(401);
            assertThat(answer.header("WWW-Authenticate"))
                    .startsWith("Bearer ")
                    .contains("error=\"invalid_token\"", POINTER);
        });
    }

    private static void assertTokenAccepted(WebProcess server, String token) {
        assertThat(bothApis(server, token))
                .allSatisfy(answer ->
                        assertThat(answer.statusCode()).as(answer.asString()).isEqualTo(200));
    }

    private static List<Response> bothApis(WebProcess server, String token) {
        return List.of(listTools(server.as(token)), server.as(token).get("/api/notes"));
    }

    private static Response listTools(RequestSpecification request) {
        return request.accept("application/json, text/event-stream")
                .body("{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}")
                .post("/mcp");
    }
}
