package dev.lorekeep;

import static dev.lorekeep.testing.WebProcess.asForm;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.Node;
import dev.lorekeep.testing.UserTest;
import dev.lorekeep.testing.WebProcess;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The web pages of a server on one's own machine, in real Chromium and over plain HTTP. */
class PagesIT extends UserTest {
    private static final String TOKEN = "a-token-for-tests";

    private WebProcess server;

    @BeforeEach
    void chooseToken() {
        keywordsOnly();
        environment.put("LOREKEEP_TOKEN", TOKEN);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aPersonSearchesAsTheyTypeAndFollowsLinks() throws IOException {
        note("billing", "oracle", "title: Ledger on Oracle\nvalid_from: 2020-01-01\n", "The ledger is on Oracle.");
        note(
                "billing",
                "current",
                "title: Ledger on Postgres\nvalid_from: 2021-01-01\nsupersedes: [oracle]\ntags: [database]\nsource: design review\n",
                "The ledger is on **Postgres**. See [[Refund flow|how refunds go]].\n\n- [x] Moved\n\n| a | b |\n|-|-|\n| 1 | 2 |");
        note("billing", "refunds", "title: Refund flow\nkind: lesson\n", "A refund is a negative entry.");
        note(
                "shop",
                "returns",
                "title: Returns\n",
                "A return leads to a refund, in [the books](../billing/current.md).");
        note("shop", "odd", "pinned: perhaps\n", "The cart holds forty lines.");

        visit("search");

        assertThat(server.as(TOKEN).get("/api/notes/refunds").path("url").toString())
                .isEqualTo(server.url() + "/notes/refunds");
    }

    @Test
    void aPersonEditsMeetsAStaleEditAndRestores() throws IOException {
        note(
                "shop",
                "deploys",
                "title: Deploys\nvalid_from: 2020-03-04T09:30:00Z\nowner: ops # stays\n",
                "We deploy on Tuesdays at noon.");

        visit("edit");

        JsonNode changes = run("history", "deploys", "--json").json().get("changes");
        assertThat(changes.findValuesAsText("action").reversed())
                .endsWith("edit", "restore", "edit", "edit", "edit", "edit", "forget", "restore", "forget");
        assertThat(git("show", "HEAD~2:projects/infra/deploys.md"))
                .contains("pinned: true", "owner: ops # stays", "source: stand-up", "Mondays at noon. Ask");
        assertThat(run("search", "tests", "--project", "infra").succeeded()).contains("Deploys (my version)");
    }

    @Test
    void aPersonWorksTheTidyQueue() throws IOException {
        note("books", "ours", "", "Invoices are numbered without gaps.");
        note("books", "theirs", "conflict_of: ours\ntags: [tax]\n", "They restart each year.");
        note("shop", "short", "created_at: 2026-01-01\n", "The gateway times out after 30 seconds.");
        note("shop", "long", "", "The gateway times out after 60 seconds.");
        note("blog", "kept", "created_at: 2026-01-01\n", "Posts go out on Mondays.");
        note("blog", "copy", "", "posts go out on mondays");
        note("wiki", "dangling", "", "See [[The missing page]].");
        note("attic", "old", "created_at: 2019-01-01\nupdated_at: 2019-01-01\n", "The office has a fax machine.");

        visit("tidy");

        assertThat(run("list", "--project", "*", "--json").json().findValuesAsText("id"))
                .containsExactlyInAnyOrder("ours", "long", "kept", "dangling");
        assertThat(Files.readString(notes.resolve("projects/books/ours.md")))
                .contains("tags: [tax]", "and restart each year.")
                .doesNotContain("conflict_of");
        assertThat(run("tidy", "--json").json().get("findings")).isEmpty();
    }

    @Test
    void aNoteFullOfHostileMarkupStaysInert() throws IOException {
        String bait = "'</title></textarea>\"><img src=x onerror=attack()>'";
        String keys =
                "title: BAIT\nsummary: BAIT\nkind: BAIT\ntags: [BAIT]\nsource: 'javascript:attack()'\nBAIT: BAIT\n";
        String text = """
                <script>attack()</script> </textarea><iframe src="https://attack.example/"></iframe>

                <style>@import "https://attack.example/";</style><svg onload=attack()><form action="/sign-out">
                <meta http-equiv="refresh" content="0; url=https://attack.example/"><base href="//attack.example">

                ![pixel](https://attack.example/pixel.png) ![inline](data:image/svg+xml,<svg/onload=attack()>)
                [a](javascript:attack()) [b](JaVa&#83;cript:attack()) [c](data:text/html,attack) [d](//attack.example)
                [e](/sign-out) [f](/notes/../api/notes) <javascript:attack()> [g][ref] {note.id} {#include layout /}
                [[twin|<img src=x onerror=attack()>)(javascript:attack())]] [[" onmouseover="attack()]]

                [ref]: vbscript:attack '" onclick="attack()'

                ```"><script>attack()</script>
                </code></pre><script>attack()</script>
                ```""";
        note("shop", "hostile", keys.replace("BAIT", bait), text);
        note("shop", "twin", "conflict_of: hostile\nsupersedes: [nothing]\n", text);

        visit("hostile");
    }

    @Test
    void aCookieOpensOnlyThePagesAndOnlyForOurOwnForms() throws IOException {
        note("shop", "deploys", "", "We deploy on Tuesdays.");
        serve();
        asForm(server.anonymous())
                .formParam("token", "not-" + TOKEN)
                .post("/sign-in")
                .then()
                .statusCode(401);
        Response signedIn = asForm(server.anonymous())
                .formParams("token", TOKEN, "next", "//elsewhere.example")
                .post("/sign-in");
        Map<String, String> cookies = signedIn.cookies();
        String corner = signedIn.header("Location");
        assertThat(corner).matches("/in/\\w+/");
        assertThat(signedIn.header("Set-Cookie"))
                .containsIgnoringCase("HttpOnly")
                .doesNotContain(TOKEN);

        assertThat(server.anonymous()
                        .cookies(cookies)
                        .get(corner + "notes/deploys")
                        .header("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        for (String path :
                List.of("/api/notes", "/mcp", "/notes/../api/notes", corner + "../../api/notes", "/notes/deploys")) {
            server.anonymous()
                    .cookies(cookies)
                    .accept("text/html")
                    .get(path)
                    .then()
                    .statusCode(401);
        }
        String name = cookies.keySet().iterator().next();
        server.anonymous()
                .cookie(name, "9" + cookies.get(name))
                .get(corner + "notes/deploys")
                .then()
                .statusCode(401);

        int commits = commits();
        for (Map<String, String> forged :
                List.of(Map.<String, String>of(), Map.of("Origin", "null"), Map.of("Origin", "http://127.0.0.1:1"))) {
            asForm(server.anonymous())
                    .cookies(cookies)
                    .headers(forged)
                    .formParam("pinned", "true")
                    .post(corner + "notes/deploys/pin")
                    .then()
                    .statusCode(403);
        }
        server.anonymous()
                .cookies(cookies)
                .get(corner + "notes/deploys/pin?pinned=true")
                .then()
                .statusCode(404);
        assertThat(commits()).isEqualTo(commits);
        asForm(server.anonymous())
                .cookies(cookies)
                .header("Origin", server.url())
                .formParam("pinned", "true")
                .post(corner + "notes/deploys/pin")
                .then()
                .statusCode(303);
        assertThat(commits()).isEqualTo(commits + 1);
    }

    @Test
    void anotherPortIsNotSentTheCookieAndAnAgentsLinkStillOpens() throws IOException {
        note("shop", "deploys", "", "We deploy on Tuesdays.");

        visit("neighbour");
    }

    @Test
    @Timeout(120)
    void hugeAndIntricateNotesAreShownAndBadInputIsExplained() throws IOException {
        String huge = IntStream.range(0, 120_000).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
        Map<String, String> texts = Map.of(
                "huge", huge,
                "nested", "> ".repeat(20_000) + "deep\n\n" + "[*".repeat(20_000) + "x" + "*](a)".repeat(20_000),
                "table", "|a".repeat(5_000) + "\n" + "|-".repeat(5_000) + "\n" + "|\n".repeat(50_000),
                "echo", "[a] ".repeat(40_000) + "\n\n[a]: https://example.com/" + "x".repeat(1_900));
        for (Map.Entry<String, String> text : texts.entrySet()) {
            note("shop", text.getKey(), "title: " + text.getKey() + "\n", text.getValue());
        }
        serve();

        String revision = server.as(TOKEN).get("/api/notes/huge").path("revision");
        String edited = huge.replace("w7", "é7");
        assertThat(save("huge", revision, edited).statusCode()).isEqualTo(303);
        assertThat(Files.readString(notes.resolve("projects/shop/huge.md"))).contains(edited);
        assertThat(save("huge", revision, huge + " mine").asString())
                .contains("Their version", "w119999 mine</textarea>");
        for (String id : texts.keySet()) {
            for (String page : List.of("", "/history", "/edit")) {
                Response answer = server.as(TOKEN).get("/notes/" + id + page);
                assertThat(answer.statusCode()).as(id + page).isEqualTo(200);
                assertThat(answer.asByteArray().length).as(id + page).isLessThan(2 << 20);
            }
        }

        String current = server.as(TOKEN).get("/api/notes/echo").path("revision");
        assertThat(save("echo", current, "Keep this. " + Examples.token()).asString())
                .contains("Not saved.", "Keep this.");
        assertThat(server.as(TOKEN).get("/search?valid_at=soon").asString()).contains("is not a clear date");
        assertThat(server.as(TOKEN).get("/notes/nothing").statusCode()).isEqualTo(404);
        assertThat(server.as(TOKEN).get("/tidy/merge?notes=x").statusCode()).isEqualTo(400);
        asForm(server.as(TOKEN))
                .body("text=Keep this%zz")
                .post("/notes/echo/edit")
                .then()
                .statusCode(400);
        assertThat(server.log()).doesNotContain("Exception", "Keep this");
    }

    @Test
    void aLargeStoresReportIsMadeInTheBackgroundAndSaysWhenItIsBehind() throws IOException {
        for (int i = 0; i < 320; i++) {
            note("project" + i % 40, "note" + i, "", "Item" + i + " is kept in room" + i + ".");
        }
        note("wiki", "first", "", "See [[The missing page]].");
        note("wiki", "second", "", "Compare [[Another missing page]].");
        serve();

        assertThat(server.as(TOKEN).get("/tidy").asString()).contains("Looking through the notes");
        soon(() -> assertThat(server.as(TOKEN).get("/tidy").asString()).contains("322 notes", "1 of 2"));
        server.as(TOKEN).delete("/api/notes/first").then().statusCode(200);
        server.as(TOKEN).delete("/api/notes/second").then().statusCode(200);

        assertThat(server.as(TOKEN).get("/tidy").asString())
                .contains("Notes have changed since")
                .doesNotContain("missing page");
        soon(() -> assertThat(server.as(TOKEN).get("/tidy").asString()).contains("320 notes", "Nothing to tidy"));
    }

    private Response save(String id, String revision, String text) {
        return asForm(server.as(TOKEN))
                .formParams("revision", revision, "title", id, "text", text)
                .post("/notes/" + id + "/edit");
    }

    private void note(String project, String id, String keys, String text) throws IOException {
        drop("projects/" + project + "/" + id + ".md", "---\nid: " + id + "\n" + keys + "---\n" + text + "\n");
    }

    private void serve() throws IOException {
        server = new WebProcess(command("serve"), log()).ready();
    }

    private void visit(String name) throws IOException {
        serve();
        Node.run("pages.mjs", name, server.url(), TOKEN).succeeded();
    }
}
