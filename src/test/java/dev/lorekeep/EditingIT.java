package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class EditingIT extends UserTest {
    private Server server;

    @BeforeEach
    void startWithoutTheModel() throws IOException {
        keywordsOnly();
        server = start();
    }

    @Test
    void replacementsApplyAllOrNone() {
        String id = server.save("One fish, two fish, red boat.");
        Map<String, String> fine = Map.of("old", "red ", "new", "");

        assertThat(server.refusal("edit", "id", id, "edits", List.of(fine, Map.of("old", "fish", "new", "cat"))))
                .startsWith("invalid: ")
                .contains("edit 2", "more than once");
        assertThat(server.refusal("edit", "id", id, "edits", List.of(fine, Map.of("old", "dog", "new", "cat"))))
                .contains("not in the note");
        assertThat(server.refusal("edit", "id", id, "edits", List.of(fine), "append", "More."))
                .contains("only one");
        assertThat(server.text(id)).isEqualTo("One fish, two fish, red boat.");

        server.call("edit", "id", id, "edits", List.of(fine, Map.of("old", "two fish", "new", "$1")));
        assertThat(server.text(id)).isEqualTo("One fish, $1, boat.");
    }

    @Test
    void everyRevisionCanBeReadAndRestored() {
        JsonNode first = server.call("remember", "text", "Timeout is 10s.", "title", "Timeout");
        String id = first.get("id").asText();
        server.call("edit", "id", id, "edits", List.of(Map.of("old", "10s", "new", "20s")), "title", "Gateway timeout");

        assertThat(server.call("fetch", "id", id, "revision", first.get("revision"))
                        .get("text")
                        .asText())
                .isEqualTo("Timeout is 10s.");
        JsonNode restored = server.call("edit", "id", id, "restore", first.get("revision"));

        assertThat(restored.get("revision")).isEqualTo(first.get("revision"));
        assertThat(restored.get("title").asText()).isEqualTo("Timeout");
        assertThat(server.call("history", "id", id).findValuesAsText("action"))
                .containsExactly("restore", "edit", "remember");
        assertThat(server.refusal("edit", "id", id, "restore", "000000000000")).startsWith("not_found: ");
    }

    @Test
    void aForgottenNoteStaysInTheJournalAndComesBack() throws IOException {
        String id = server.save("Use the blue cluster.", "title", "Cluster");
        assertThat(server.refusal("forget", "id", id, "revision", "000000000000"))
                .startsWith("stale: ");
        JsonNode forgotten = server.call("forget", "id", id, "reason", "retired\nLorekeep-By: someone else");

        assertThat(noteFiles()).isEmpty();
        assertThat(server.refusal("fetch", "id", id))
                .startsWith("not_found: ")
                .contains(forgotten.get("revision").asText());
        JsonNode last = server.call("history").at("/changes/0");
        assertThat(last.get("by").asText()).isEqualTo("test-client");
        assertThat(last.get("reason").asText()).isEqualTo("retired Lorekeep-By: someone else");

        String successor = server.save("Use the green cluster.", "title", "Cluster");
        assertThat(server.refusal("edit", "id", id, "restore", forgotten.get("revision")))
                .startsWith("exists: ");
        server.call("edit", "id", id, "restore", forgotten.get("revision"), "title", "Old cluster");
        assertThat(List.of(server.text(id), server.text(successor)))
                .containsExactly("Use the blue cluster.", "Use the green cluster.");
    }

    @Test
    void anEmptyFieldClearsItUnlessTheClientSendsBlanksForEverything() {
        String id = server.save("Text.", "tags", List.of("a"), "summary", "Short", "pinned", true);

        server.call("edit", "id", id, "append", "More.", "title", "", "text", "", "summary", "", "tags", List.of());
        assertThat(server.fetch(id).at("/metadata/tags/0").asText()).isEqualTo("a");

        server.call("edit", "id", id, "summary", "", "tags", List.of(), "pinned", false);
        assertThat(server.fetch(id).get("metadata").fieldNames())
                .toIterable()
                .doesNotContain("tags", "summary", "pinned");
    }

    @Test
    void anEditThatChangesNothingMakesNoCommit() {
        JsonNode saved = server.call("remember", "text", "Text.", "tags", List.of("a"));
        assertThat(server.call("edit", "id", saved.get("id"), "tags", List.of("a"))
                        .get("revision"))
                .isEqualTo(saved.get("revision"));
        assertThat(commits()).isEqualTo(1);
    }

    @Test
    void aNoteMovesBetweenProjectsWithItsHistory() {
        String id = server.save("Moves.", "project", "one");
        server.call("edit", "id", id, "project", "two");

        assertThat(server.listed("project", "one")).isEmpty();
        assertThat(server.listed("project", "two")).containsExactly(id);
        assertThat(server.call("history", "id", id).findValuesAsText("action")).containsExactly("edit", "remember");

        run("undo").succeeded();
        assertThat(server.listed("project", "one")).containsExactly(id);
    }

    @Test
    void undoReversesOneChangeAndRefusesToLoseALaterOne() {
        String kept = server.save("Kept.");
        String id = server.save("Draft.");
        String creation = server.call("history").at("/changes/0/change").asText();
        server.call("edit", "id", id, "append", "Second line.");

        Run refused = run("undo", creation);
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).startsWith("stale: ");

        run("undo").succeeded();
        assertThat(server.text(id)).isEqualTo("Draft.");
        String undo = run("undo", creation, "--json").json().get("change").asText();
        assertThat(server.listed()).containsExactly(kept);
        run("undo", undo).succeeded();
        assertThat(server.text(id)).isEqualTo("Draft.");
    }

    @Test
    void onlyNotesThatHoldAreGiven() {
        String past = server.save("The office is in Leeds.", "valid_from", "2001-01-01", "valid_to", "2010-06-01");
        String present = server.save("The office is in York.", "valid_from", "2010-06-01");
        String future = server.save("The office is in Hull.", "valid_from", "2999-01-01");

        assertThat(server.find("office")).containsExactly(present);
        assertThat(server.find("office", "valid_at", "2010-05-31")).containsExactly(past);
        assertThat(server.listed("valid_at", "any")).containsExactly(future, present, past);
        assertThat(server.text(past)).contains("Leeds");
        assertThat(server.save("The office is in Leeds.")).isNotEqualTo(past);
        assertThat(server.refusal("remember", "text", "When?", "valid_from", "01/02/2031"))
                .startsWith("invalid: ");
    }

    @Test
    void aFactIsSupersededUnderItsOwnTitle() {
        String old = server.save("Timeout is 10s.", "title", "Timeout");
        server.call("edit", "id", old, "valid_to", "2020-01-01");

        String successor = server.save("Timeout is 20s.", "title", "Timeout");

        assertThat(server.find("timeout")).containsExactly(successor);
        assertThat(server.text("Timeout")).isEqualTo("Timeout is 20s.");
        assertThat(server.call("remember", "text", "Long over.", "valid_to", "2020-01-01")
                        .get("notice")
                        .asText())
                .contains("has passed");
    }

    @Test
    void aTitleThatWasMadeFromTheTextFollowsIt() {
        List<Map<String, String>> edits = List.of(Map.of("old", "Tuesdays", "new", "Mondays"));
        String made = server.save("Deploys happen on Tuesdays.");
        String given = server.save("Reviews happen on Tuesdays.", "title", "Review day");

        assertThat(server.call("edit", "id", made, "edits", edits).get("title").asText())
                .isEqualTo("Deploys happen on Mondays");
        assertThat(server.call("edit", "id", given, "edits", edits).get("title").asText())
                .isEqualTo("Review day");
    }

    @Test
    void listsAndTheJournalPageWithoutGapsOrRepeats() {
        List<String> saved = IntStream.range(0, 7)
                .mapToObj(
                        i -> server.save("Note " + i, "kind", i < 5 ? "lesson" : "other", "tags", List.of("t" + i % 2)))
                .toList();
        for (String tool : List.of("list", "history")) {
            List<String> seen = new ArrayList<>();
            String cursor = "";
            do {
                JsonNode page = server.call(tool, "limit", 3, "cursor", cursor);
                seen.addAll(page.findValuesAsText("id"));
                cursor = page.path("next_cursor").asText();
            } while (!cursor.isEmpty());
            assertThat(seen).isEqualTo(saved.reversed());
            assertThat(server.refusal(tool, "cursor", "nonsense")).startsWith("invalid: ");
        }
        assertThat(server.listed("kind", "Lesson", "tags", List.of("T1"))).containsExactly(saved.get(3), saved.get(1));
        assertThat(server.listed("since", "2999-01-01")).isEmpty();
    }
}
