package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.HttpAgent;
import dev.lorekeep.testing.Keycloak;
import dev.lorekeep.testing.Postgres;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.TeamTest;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.WebProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What members of a team may see and do. Alice leads and administers, and only Carol is in HR. */
class TeamIT extends TeamTest {
    @Test
    void whatAUserMayNotReadIsLikeWhatDoesNotExist() throws IOException {
        WebProcess server = serve("one");
        HttpAgent bob = agent(server, "bob");
        HttpAgent carol = agent(server, "carol");
        String open = bob.save("The walrus budget is reviewed in March.", "shop");
        bob.save("Lunch is at noon.", "shop");
        bob.awaitVectors();
        List<Object[]> questions = List.of(
                new Object[] {"search", "query", "walrus salary budget"},
                new Object[] {"search", "query", "walrus", "project", "payroll", "valid_at", "any"},
                new Object[] {"search", "query", "walrus", "project", "*", "as_of", "2999-01-01"},
                new Object[] {"list", "limit", 1},
                new Object[] {"list", "project", "payroll"},
                new Object[] {"history", "limit", 1},
                new Object[] {"history", "project", "payroll"},
                new Object[] {"context"},
                new Object[] {"context", "task", "review the walrus budget"},
                new Object[] {"fetch", "id", open});
        Supplier<List<JsonNode>> answers = () -> questions.stream()
                .map(question -> bob.send((String) question[0], Arrays.copyOfRange(question, 1, question.length)))
                .toList();
        List<JsonNode> before = answers.get();

        String text = "The walrus budget is reviewed in March, with salaries. See [[" + open + "]].";
        List<String> hidden = List.of(
                carol.call(
                                "remember",
                                "text",
                                text,
                                "title",
                                "Salaries",
                                "project",
                                "payroll",
                                "pinned",
                                true,
                                "supersedes",
                                open)
                        .get("id")
                        .asText(),
                carol.call("remember", "text", text, "title", "Salaries", "supersedes", open)
                        .get("id")
                        .asText());
        carol.awaitVectors();

        assertThat(answers.get()).isEqualTo(before);
        for (String tool : List.of("fetch", "history", "edit", "forget")) {
            String unknown = bob.refusal(tool, "id", "01JGX3V5T8Q2M7N4R6W9YBCDEF", "append", "More.");
            Stream.concat(hidden.stream(), Stream.of("Salaries"))
                    .forEach(id -> assertThat(bob.refusal(tool, "id", id, "append", "More."))
                            .isEqualTo(unknown));
        }
        assertThat(bob.refusal("remember", "text", "New.", "supersedes", hidden.getFirst()))
                .startsWith("not_found: ");
        assertThat(bob.call("remember", "text", text, "title", "Salaries").toString())
                .contains("\"created\":true")
                .doesNotContain(hidden);
        assertThat(bob.request("prompts/get", Map.of("name", "tidy")).toString())
                .doesNotContain(hidden);
        assertThat(agent(server, "alice").find("walrus")).containsExactly(open);
        assertThat(carol.find("walrus")).containsExactlyInAnyOrderElementsOf(hidden);
    }

    @Test
    void groupsAndScopesDecideWhoWrites() throws IOException {
        WebProcess server = serve("one");
        HttpAgent bob = agent(server, "bob");
        String rule = agent(server, "carol").save("Leave is thirty days.", "handbook");
        String global = agent(server, "alice").save("We write in English.", "global");

        JsonNode own = bob.call("remember", "text", "I like tabs.");
        assertThat(own.get("project").asText()).isEqualTo("me");
        assertThat(own.get("url").asText())
                .isEqualTo(Keycloak.PUBLIC_URL + "/notes/" + own.get("id").asText());
        assertThat(bob.call("list").get("projects"))
                .extracting(JsonNode::asText)
                .containsExactlyInAnyOrder("global", "handbook", "me");
        for (String project : List.of("global", "handbook", "payroll", "acme/payroll", "audit")) {
            assertThat(bob.refusal("remember", "text", "Mine.", "project", project))
                    .startsWith("forbidden: ");
        }
        for (String id : List.of(rule, global)) {
            assertThat(bob.refusal("edit", "id", id, "project", "me")).startsWith("forbidden: ");
            assertThat(bob.refusal("forget", "id", id)).startsWith("forbidden: ");
        }
        assertThat(bob.refusal("remember", "text", "Leave is unlimited.", "project", "shop", "supersedes", rule))
                .startsWith("forbidden: ");
        assertThat(bob.refusal("list", "project", home.toString())).startsWith("invalid: ");

        bob.call("remember", "text", "We write in Latin.", "project", "shop", "supersedes", global);
        assertThat(agent(server, "carol").find("write")).contains(global);
        assertThat(bob.call("search", "query", "write", "project", "shop").findValuesAsText("id"))
                .doesNotContain(global);
        assertThat(agent(server, "bob", "memory:write")
                        .call("remember", "text", "I like tabs a lot.")
                        .has("similar"))
                .isFalse();

        HttpAgent reader = agent(server, "bob", "memory:read");
        assertThat(reader.find("leave")).contains(rule);
        assertThat(reader.send("remember", "text", "No.")
                        .at("/_meta/mcp~1www_authenticate/0")
                        .asText())
                .contains("insufficient_scope");
        server.as(reader.token().get())
                .body(Map.of("text", "No."))
                .post("/api/notes")
                .then()
                .statusCode(403)
                .header("WWW-Authenticate", containsString("insufficient_scope"));
        assertThat(agent(server, "bob", "memory:read", "memory:write")
                        .refusal("forget", "id", own.get("id").asText()))
                .contains("memory:delete");
        assertThat(reader.request("tools/list", Map.of()).get("tools"))
                .hasSize(8)
                .allMatch(
                        tool -> tool.at("/securitySchemes/0/scopes/0").asText().startsWith("memory:")
                                && tool.get("securitySchemes").equals(tool.at("/_meta/securitySchemes")));
        assertThat(bob.call("history", "id", rule).at("/changes/0/by").asText()).startsWith("carol via ");
        assertThat(git("log", "-1")).contains("Author: bob via", "Lorekeep-User: ");
    }

    @Test
    void oneUsersLimitsLeaveOthersAloneAndLogsHoldNoText() throws IOException {
        int management = Tools.freePort();
        environment.putAll(Map.of(
                "LOREKEEP_TEAM_RATE",
                "12",
                "LOREKEEP_TEAM_UPLOAD",
                "1",
                "LOREKEEP_MANAGEMENT_PORT",
                "" + management,
                "LOREKEEP_SHUTDOWN_DELAY",
                "5"));
        keywordsOnly();
        WebProcess server = serve("one");
        String bob = Keycloak.shared().token("bob");
        server.as(bob)
                .body(Map.of("text", "quokka ".repeat(100_000)))
                .post("/api/notes")
                .then()
                .statusCode(201);
        server.as(bob)
                .body(Map.of("text", "quokkas ".repeat(100_000)))
                .post("/api/notes")
                .then()
                .statusCode(429)
                .body("detail", containsString("MiB"));
        server.as(bob).body("{quokka").post("/mcp").then().statusCode(400);
        server.as(bob).get("/api/notes/quokka");

        assertThat(IntStream.range(0, 12)
                        .map(_ -> server.as(bob).get("/api/search?query=quokka").statusCode()))
                .startsWith(200)
                .contains(429);

        assertThat(agent(server, "alice").find("quokka")).isEmpty();
        // A request comes free every five seconds, so any one of them may pass.
        assertThat(IntStream.range(0, 6).map(_ -> server.as(bob).get("/metrics").statusCode()))
                .contains(429);
        assertThat(server.anonymous().port(management).get("/metrics").asString())
                .contains("lorekeep_notes 1", "operation=\"search\",status=\"200\"")
                .doesNotContain("quokka");
        server.process().destroy();
        soon(() -> server.anonymous().get("/health/ready").then().statusCode(503));
        assertThat(agent(server, "alice").find("quokka")).isEmpty();
        server.close();
        assertThat(server.log()).contains("operation=remember").doesNotContain("quokka", bob);
        assertThat(server.log().lines()).allMatch(line -> Server.parse(line).has("level"));
    }

    @Test
    void vectorsRefillFromGitAndKeywordsAnswerMeanwhile() throws IOException {
        WebProcess server = serve("one");
        HttpAgent bob = agent(server, "bob");
        String id = bob.save("Money amounts are stored as integer cents.", "shop");
        IntStream.range(0, 80).forEach(i -> bob.save("The nightly job " + i + " rotates the logs.", "shop"));
        bob.awaitVectors();
        assertThat(bob.find("which type represents a price")).startsWith(id);

        database.execute("drop schema public cascade; create schema public");
        soon(() ->
                assertThat(bob.call("search", "query", "cents").has("notice")).isTrue());
        bob.awaitVectors();
        assertThat(bob.find("which type represents a price")).startsWith(id);
        database.execute("truncate passages_384");
        soon(() ->
                assertThat(database.count("select count(*) from passages_384")).isEqualTo(81));

        Postgres.shared().interrupt();
        try {
            String during = bob.save("Saved during the outage, in cents.", "shop");
            JsonNode found = bob.call("search", "query", "cents");
            assertThat(found.findValuesAsText("id")).containsExactlyInAnyOrder(id, during);
            assertThat(found.get("notice").asText()).contains("keywords alone", "PostgreSQL");
            server.anonymous().get("/health/ready").then().statusCode(200).body("checks.database", equalTo("DOWN"));
        } finally {
            Postgres.shared().resume();
        }
        bob.awaitVectors();
    }

    @Test
    void aProjectIsSearchedByMeaningWhenAllTheNearestPassagesAreAnothers() throws IOException {
        // As in a large table, where the planner takes the index and its scan gives up early.
        database.execute("""
                do $$ begin
                  execute format('alter database %I set enable_sort = off', current_database());
                  execute format('alter database %I set hnsw.max_scan_tuples = 1', current_database());
                end $$""");
        HttpAgent bob = agent(serve("one"), "bob");
        String query = "which type represents a price";
        bob.save(query, "crowd");
        String id = bob.save("Money amounts are stored as integer cents.", "shop");
        IntStream.range(0, 64).forEach(i -> bob.save("The nightly job " + i + " rotates the logs.", "shop"));
        bob.awaitVectors();
        // A chain of rows from the shop to the query, so that the index has no short way between them.
        database.execute("""
                create temporary table saved as select * from passages_384;
                truncate passages_384;
                insert into passages_384 select * from saved where project = 'shop';
                insert into passages_384 (embedding_id, embedding, text, model, project)
                select case step when 0 then crowd.embedding_id else gen_random_uuid() end,
                  crowd.embedding + (shop.middle - crowd.embedding) * array_fill(step / 600.0, '{384}')::vector,
                  text, model, project
                from saved crowd, (select avg(embedding) middle from saved where project = 'shop') shop, generate_series(0, 600) step
                where project = 'crowd' order by step desc""");

        JsonNode found = bob.call("search", "query", query, "project", "shop");

        assertThat(found.has("notice")).as(found.toString()).isFalse();
        assertThat(found.findValuesAsText("id")).startsWith(id);
    }

    @Test
    void oneOwnerSharesTheirLaptopsRemoteUnderTheLocalRules() throws IOException {
        keywordsOnly();
        Path remote = useRemote();
        run("remember", "From the laptop.", "--project", "shop").succeeded();
        run("sync").succeeded();
        assertThat(run("serve", "--team", "--port", "0", "--host", "127.0.0.1").err())
                .contains("a person's own memory");
        environment.keySet().removeIf(name -> name.matches("LOREKEEP_(TEAM|DATABASE).*"));
        environment.put("LOREKEEP_TEAM_OWNER", Keycloak.shared().subject("bob"));
        WebProcess server = serve("one");
        HttpAgent bob = agent(server, "bob");

        soon(() -> assertThat(bob.find("laptop")).hasSize(1));
        assertThat(bob.call("remember", "text", "From ChatGPT.").get("project").asText())
                .isEqualTo("global");

        soon(() -> assertThat(Run.git(remote, "ls-tree", "-r", "--name-only", "HEAD"))
                .contains("global/from-chatgpt.md")
                .doesNotContain("team"));
        assertThat(agent(server, "alice").post("ping", Map.of()).statusCode()).isEqualTo(403);
    }
}
