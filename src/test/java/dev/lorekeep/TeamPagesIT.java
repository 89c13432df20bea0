package dev.lorekeep;

import static dev.lorekeep.testing.WebProcess.asForm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.HttpAgent;
import dev.lorekeep.testing.Keycloak;
import dev.lorekeep.testing.Node;
import dev.lorekeep.testing.TeamTest;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.WebProcess;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The web pages of a team's server. */
class TeamPagesIT extends TeamTest {
    private final Keycloak keycloak = Keycloak.shared();

    @BeforeEach
    void loadNoModel() {
        keywordsOnly();
    }

    @Test
    void aResultsUrlLeadsThroughTheLoginToItsNoteOnAnyReplicaBehindTls() throws IOException {
        environment.put("LOREKEEP_OIDC_CLIENT_ID", keycloak.newPagesClient("for-tests", Duration.ofSeconds(10)));
        environment.put("LOREKEEP_OIDC_CLIENT_SECRET", "for-tests");
        useRemote();
        WebProcess one = serve("one");
        WebProcess two = serve("two");
        HttpAgent alice = agent(one, "alice");
        String id = alice.save("Deploys are on Tuesdays.", "shop");
        String url =
                alice.call("search", "query", "deploys").at("/results/0/url").asText();

        Node.run("team-pages.mjs", url, Keycloak.PASSWORD, keyStore(), one.url(), two.url())
                .succeeded();

        assertThat(alice.call("history", "id", id).findValuesAsText("by"))
                .containsExactly("bob via web", "bob via web", "alice via " + Keycloak.CLIENT);
        assertThat(one.log() + two.log()).contains("api=pages operation=save").doesNotContain("Deploys", "Exception");
    }

    @Test
    void theTrialsPublicClientIsSentToTheLoginForm() throws IOException {
        environment.put("LOREKEEP_OIDC_CLIENT_ID", Keycloak.PAGES_CLIENT);
        WebProcess server = serve("team");

        String login = server.anonymous().redirects().follow(false).get("/").header("Location");

        assertThat(RestAssured.given().urlEncodingEnabled(false).get(login).asString())
                .contains("name=\"password\"");
        assertThat(server.anonymous().accept("text/html").get("/mcp").header("WWW-Authenticate"))
                .startsWith("Bearer ");
        assertThat(server.as(keycloak.token("bob")).get("/").asString())
                .contains("lorekeep install --url " + Keycloak.PUBLIC_URL + "/mcp");
    }

    @Test
    void aMemberSeesAndChangesOnlyWhatTheToolsWouldAllow() throws IOException {
        WebProcess server = serve("team");
        Response unset = server.anonymous().get("/");
        assertThat(unset.statusCode()).isEqualTo(401);
        assertThat(unset.asString()).contains("LOREKEEP_OIDC_CLIENT_ID");

        HttpAgent carol = agent(server, "carol");
        String shared = carol.call(
                        "remember", "title", "Lunch", "text", "Lunch is at noon. [[Zebra plan]]", "project", "shop")
                .get("id")
                .asText();
        String hidden = carol.call(
                        "remember",
                        "title",
                        "Zebracorn",
                        "text",
                        "Zebracorn raises are 3 percent. [[Lunch]]",
                        "project",
                        "payroll",
                        "tags",
                        List.of("zebracorn"))
                .get("id")
                .asText();
        carol.save("Zebracorn raises are 5 percent. [[Lunch]]", "payroll");
        carol.call("remember", "text", "Zebracorn lunch is mine.", "project", "me", "supersedes", List.of(shared));
        String moved = carol.call("remember", "title", "Parking", "text", "Parking is zebracorn.", "project", "me")
                .get("id")
                .asText();
        carol.call("edit", "id", moved, "project", "shop", "edits", List.of(Map.of("old", "zebracorn", "new", "free")));
        String rule = carol.save("Leave is booked in [[The leave tool]].", "handbook");
        drop("projects/payroll/zebracorn-odd.md", "---\npinned: perhaps\n---\nZebracorn by hand.\n");

        List<String> pages = List.of(
                "/",
                "/search",
                "/search?any=on",
                "/search?q=zebrac",
                "/search?q=raises",
                "/journal",
                "/tidy",
                "/tidy?at=2",
                "/notes/" + shared,
                "/notes/" + moved,
                "/notes/" + moved + "/history");
        soon(() -> assertThat(page(server, "carol", "/")).contains("zebracorn-odd.md", "payroll"));
        assertThat(page(server, "carol", "/notes/" + moved + "/history")).contains("zebracorn");
        for (String path : pages) {
            assertThat(page(server, "bob", path).toLowerCase(Locale.ROOT))
                    .as(path)
                    .doesNotContain("zebracorn", "payroll", hidden.toLowerCase(Locale.ROOT), home.toString());
        }
        assertThat(page(server, "bob", "/")).contains("3 notes in 2 projects", "3 changes in", "no problems");
        assertThat(page(server, "bob", "/notes/" + shared)).contains("Holds").doesNotContain("Superseded");
        for (String view : List.of("", "/history", "/edit")) {
            assertThat(as(server, "bob").get("/notes/" + hidden + view).asString())
                    .isEqualTo(as(server, "bob").get("/notes/nothing" + view).asString());
        }

        int commits = commits();
        assertThat(page(server, "bob", "/notes/" + rule)).doesNotContain("/edit", "/forget");
        String both = seen(carol, shared) + "," + seen(carol, rule);
        asForm(as(server, "bob"))
                .formParam("pinned", "true")
                .post("/notes/" + rule + "/pin")
                .then()
                .statusCode(403);
        asForm(as(server, "bob"))
                .formParam("notes", both)
                .post("/tidy/merge")
                .then()
                .statusCode(403);
        asForm(as(server, "bob"))
                .formParams("finding", "stale", "ids", rule)
                .post("/tidy/dismiss")
                .then()
                .statusCode(403);
        asForm(as(server, "bob"))
                .formParams("finding", "stale", "ids", hidden)
                .post("/tidy/dismiss")
                .then()
                .statusCode(404);
        asForm(server.as(keycloak.token("carol", "memory:read", "memory:write")))
                .formParam("notes", both)
                .post("/tidy/merge")
                .then()
                .statusCode(403);
        assertThat(commits()).isEqualTo(commits);
    }

    private RequestSpecification as(WebProcess server, String user) {
        return server.as(keycloak.token(user));
    }

    private String page(WebProcess server, String user, String path) {
        return as(server, user).get(path).then().statusCode(200).extract().asString();
    }

    private static String seen(HttpAgent agent, String id) {
        return id + ":" + agent.call("fetch", "id", id).get("revision").asText();
    }

    private String keyStore() {
        String file = home.resolve("proxy.p12").toString();
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Tools.run(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=proxy",
                "-keystore",
                file,
                "-storepass",
                "for-tests");
        return file;
    }
}
