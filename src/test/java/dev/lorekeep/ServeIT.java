package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.startsWith;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.HttpAgent;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import dev.lorekeep.testing.WebProcess;
import io.restassured.response.ValidatableResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code lorekeep serve} on one's own machine, and its REST API. */
class ServeIT extends UserTest {
    private WebProcess server;
    private String token;

    @BeforeEach
    void serve() throws IOException {
        keywordsOnly();
        server = new WebProcess(command("serve"), log()).ready();
        token = Files.readString(home.resolve(".lorekeep/token")).strip();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aNoteLivesItsLifeOverRest() {
        var saved = server.as(token)
                .header("Lorekeep-Project", "shop")
                .body(Map.of("text", "Prices are in cents.", "tags", List.of("money")))
                .post("/api/notes");
        saved.then().statusCode(201).body("project", equalTo("shop"));
        String note = saved.header("Location");
        String first = saved.header("ETag");
        server.as(token)
                .body(Map.of("text", "Prices are in cents.", "project", "shop"))
                .post("/api/notes")
                .then()
                .statusCode(200);
        server.as(token).get(note).then().header("ETag", first).body("text", equalTo("Prices are in cents."));
        server.as(token).header("If-None-Match", first).get(note).then().statusCode(304);

        String second = server.as(token)
                .header("If-Match", first)
                .body(Map.of("text", "Größen are in cents."))
                .patch(note)
                .then()
                .statusCode(200)
                .extract()
                .header("ETag");

        server.as(token)
                .header("If-Match", first)
                .body(Map.of("append", "Late."))
                .patch(note)
                .then()
                .statusCode(412)
                .contentType("application/problem+json")
                .body("code", equalTo("stale"));
        server.as(token)
                .get("/api/search?query=größen&tags=money&limit=3")
                .then()
                .body("results", hasSize(1));
        server.as(token)
                .body(Map.of("query", "cents"))
                .post("/api/search")
                .then()
                .body("results", hasSize(1));
        server.as(token).get("/api/notes?project=shop").then().body("notes", hasSize(1));
        server.as(token).get("/api/context").then().body("text", containsString("Größen"));
        server.as(token)
                .header("If-Match", second)
                .delete(note + "?reason=wrong")
                .then()
                .statusCode(200);
        server.as(token).get(note).then().statusCode(404).body("code", equalTo("not_found"));
        server.as(token)
                .get("/api/history")
                .then()
                .body("changes.action", equalTo(List.of("forget", "edit", "remember")))
                .body("changes[0].reason", equalTo("wrong"));
        server.close();
        assertThat(git("status", "--porcelain")).isEmpty();
    }

    @Test
    void badRequestsGetProblemDetails() {
        server.as(token).body("{oops").post("/api/notes").then().statusCode(400).body("code", equalTo("invalid"));
        server.as(token).body("[1]").post("/api/notes").then().statusCode(400);
        server.as(token).get("/api/search").then().statusCode(400).body("detail", startsWith("query is required"));
        server.as(token)
                .body(Map.of("text", Examples.token()))
                .post("/api/notes")
                .then()
                .statusCode(422)
                .body("code", equalTo("secret"));
        server.as(token)
                .body(Map.of("text", "x".repeat(2 << 20)))
                .post("/api/notes")
                .then()
                .statusCode(413)
                .body("code", equalTo("too_large"));
        server.as(token).get("/api/nothing").then().statusCode(404).contentType("application/problem+json");
        server.as(token).put("/api/notes").then().statusCode(405).contentType("application/problem+json");
        server.as(token).get("/api/admin/users").then().statusCode(403);
    }

    @Test
    void everyRequestThatOpenApiDescribesIsServed() {
        JsonNode paths = Server.parse(
                        server.anonymous().get("/api/openapi.json").asString())
                .get("paths");

        assertThat(paths.findValuesAsText("operationId")).hasSize(10).doesNotHaveDuplicates();
        paths.properties()
                .forEach(path -> path.getValue()
                        .fieldNames()
                        .forEachRemaining(method -> assertThat(server.as(token)
                                        .request(method, path.getKey().replace("{id}", "none"))
                                        .asString())
                                .doesNotContain("no such request")));
        assertThat(paths.at("/~1api~1notes/post/responses/201/content/application~1json/schema/required"))
                .extracting(JsonNode::asText)
                .contains("id", "created")
                .doesNotContain("notice");
    }

    @Test
    void nothingIsServedWithoutTheTokenOrToAnotherSite() throws IOException {
        soon(() -> assertThat(server.log()).contains("Token: " + token, server.url() + "/mcp"));
        for (String path : List.of("/mcp", "/mcp/sse", "/api/notes", "//api/notes", "/health/../api/notes")) {
            server.anonymous().get(path).then().statusCode(401);
            server.as("not-" + token).post(path).then().statusCode(401);
        }
        server.as(token)
                .header("Origin", "https://elsewhere.example")
                .get("/api/notes")
                .then()
                .statusCode(403);
        server.as(token)
                .header("Origin", "http://127.0.0.1:1")
                .get("/api/notes")
                .then()
                .statusCode(403);
        server.as(token).header("Origin", server.url()).get("/api/notes").then().statusCode(200);
        server.as(token)
                .headers("Host", "rebound.example", "Origin", "http://rebound.example")
                .get("/api/notes")
                .then()
                .statusCode(403);
        assertThat(run("serve", "--host", "0.0.0.0").err()).contains("needs --team and OIDC");
        assertThat(Files.getPosixFilePermissions(home.resolve(".lorekeep/token")))
                .hasSize(2);
    }

    @Test
    void bothMcpTransportsServeTheTools() {
        HttpAgent agent = new HttpAgent(server, () -> token);
        agent.save("Over streamable HTTP.", "global");
        assertThat(agent.request("tools/list", Map.of()).get("tools")).hasSize(8);

        HttpRequest events = HttpRequest.newBuilder(URI.create(server.url() + "/mcp/sse"))
                .header("Authorization", "Bearer " + token)
                .build();
        try (Stream<String> lines = HttpClient.newHttpClient()
                .sendAsync(events, HttpResponse.BodyHandlers.ofLines())
                .join()
                .body()) {
            Iterator<String> data = lines.filter(line -> line.startsWith("data:"))
                    .map(line -> line.substring(5).strip())
                    .iterator();
            String endpoint = data.next();
            Map<String, Object> hello = Map.of(
                    "protocolVersion",
                    "2024-11-05",
                    "capabilities",
                    Map.of(),
                    "clientInfo",
                    Map.of("name", "old-client", "version", "1"));
            server.as(token)
                    .body(Map.of("jsonrpc", "2.0", "id", 1, "method", "initialize", "params", hello))
                    .post(endpoint);
            assertThat(data.next()).contains("serverInfo");
            server.as(token)
                    .body(Map.of("jsonrpc", "2.0", "method", "notifications/initialized"))
                    .post(endpoint);
            server.as(token)
                    .body(Map.of(
                            "jsonrpc",
                            "2.0",
                            "id",
                            2,
                            "method",
                            "tools/call",
                            "params",
                            Map.of("name", "remember", "arguments", Map.of("text", "Over SSE."))))
                    .post(endpoint);
            assertThat(data.next()).contains("\"created\":true");
        }
        server.as(token).get("/api/history").then().body("changes.by", hasItems("old-client", "unknown client"));
    }

    @Test
    void aClientOfANewerProtocolIsSentBackToTheHandshake() {
        Function<Map<String, Object>, ValidatableResponse> send = message -> server.as(token)
                .header("Accept", "application/json, text/event-stream")
                .header("MCP-Protocol-Version", "2026-07-28")
                .body(message)
                .post("/mcp")
                .then();
        Map<String, Object> hello =
                Map.of("protocolVersion", "2026-07-28", "clientInfo", Map.of("name", "new-client", "version", "1"));

        send.apply(Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/list"))
                .statusCode(400)
                .body("error.code", equalTo(-32000));
        send.apply(Map.of("jsonrpc", "2.0", "id", 2, "method", "initialize", "params", hello))
                .statusCode(200)
                .body("result.protocolVersion", equalTo("2025-11-25"));
        assertThat(new HttpAgent(server, () -> token)
                        .post("tools/call", Map.of())
                        .body())
                .contains("-32602", "name");
    }
}
