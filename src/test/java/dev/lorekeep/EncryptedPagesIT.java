package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.OnEncryptedStore;
import dev.lorekeep.testing.UserTest;
import dev.lorekeep.testing.WebProcess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The web pages of an encrypted store, with no browser. */
@OnEncryptedStore
class EncryptedPagesIT extends UserTest {
    private static final String TOKEN = "a-token-for-tests";

    @Test
    void notesAreEditedShownAndTidied() throws IOException {
        keywordsOnly();
        environment.put("LOREKEEP_TOKEN", TOKEN);
        drop("projects/wiki/ours.md", "---\r\nid: ours\r\n---\r\nFirst.\r\n");
        drop("projects/wiki/theirs.md", "---\nid: theirs\nconflict_of: ours\n---\nOnly here.\n");
        try (WebProcess server = new WebProcess(command("serve"), log()).ready()) {
            Map<String, String> edit =
                    Map.of("revision", revision(server, "ours"), "title", "Ours", "text", "One zebra.\r\nTwo.");
            assertThat(send(server, "/notes/ours/edit", edit)).isEqualTo(303);
            for (String page : List.of("/notes/ours", "/notes/ours/history", "/notes/ours/edit", "/search?q=zebra")) {
                assertThat(server.as(TOKEN).get(page).asString()).as(page).contains("zebra");
            }
            assertThat(server.as(TOKEN).get("/journal").asString()).contains("Ours");
            assertThat(server.as(TOKEN).get("/").asString()).contains("2 notes");

            String both = "ours:" + revision(server, "ours") + ",theirs:" + revision(server, "theirs");
            assertThat(send(server, "/tidy/merge", Map.of("notes", both)))
                    .as("one press drops no words")
                    .isEqualTo(409);

            soon(() -> assertThat(server.as(TOKEN).get("/tidy").asString()).contains("Two machines wrote this"));
            assertThat(send(server, "/tidy/dismiss", Map.of("finding", "conflict", "ids", "ours,theirs")))
                    .isEqualTo(303);
            assertThat(server.as(TOKEN).get("/tidy").asString()).doesNotContain("Two machines wrote this");
        }
    }

    private static String revision(WebProcess server, String id) {
        return server.as(TOKEN).get("/api/notes/" + id).path("revision");
    }

    private static int send(WebProcess server, String path, Map<String, String> form) {
        return WebProcess.asForm(server.as(TOKEN)).formParams(form).post(path).statusCode();
    }
}
