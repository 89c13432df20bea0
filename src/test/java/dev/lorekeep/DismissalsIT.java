package dev.lorekeep;

import static dev.lorekeep.testing.WebProcess.asForm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.WebProcess;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Findings that were dismissed on the web pages. */
@CommandsInProcess
class DismissalsIT extends SyncTest {
    @Test
    void theyMergeInSyncSurviveTheIndexAndBindTheCommandAndThePrompt() throws IOException {
        environment.put("LOREKEEP_TOKEN", "for-tests");
        on("laptop");
        note("short", "The gateway times out after 30 seconds.");
        note("long", "The gateway times out after 60 seconds.");
        note("one", "Posts go out on Mondays.");
        note("other", "posts go out on mondays");
        note("dangling", "See [[The missing page]].");
        join("laptop", "desktop");

        on("laptop");
        dismiss(Map.of("contradiction", "short,long"));
        on("desktop");
        dismiss(Map.of("contradiction", "long,short", "duplicate", "one,other"));
        sync("desktop", "laptop");
        Tools.run("rm", "-rf", notes.resolveSibling("index").toString());

        assertThat(run("tidy", "--apply", "--json").json().findValuesAsText("kind"))
                .containsExactly("broken_link");
        assertThat(noteFiles()).hasSize(5);
        assertThat(filesIn(notes.resolve(".lorekeep/dismissed"))).hasSize(2);
        assertThat(git("status", "--porcelain")).isEmpty();
        assertThat(Server.await(start().request("prompts/get", Map.of("name", "tidy")))
                        .toString())
                .contains("The missing page")
                .doesNotContain("gateway", "Mondays");
    }

    private void dismiss(Map<String, String> idsByKind) throws IOException {
        try (WebProcess server = new WebProcess(command("serve"), log()).ready()) {
            soon(() ->
                    assertThat(server.as("for-tests").get("/").asString()).contains("Last synced", remote.toString()));
            idsByKind.forEach((kind, ids) -> asForm(server.as("for-tests"))
                    .formParams("finding", kind, "ids", ids)
                    .post("/tidy/dismiss")
                    .then()
                    .statusCode(303));
        }
    }

    private void note(String id, String text) throws IOException {
        drop("global/" + id + ".md", "---\nid: " + id + "\ntitle: \"" + text + "\"\n---\n" + text + "\n");
    }
}
