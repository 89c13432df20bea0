package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.PlainOnly;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class TimeAndLinksIT extends UserTest {
    private Server server;

    @BeforeEach
    void startServer() throws IOException {
        keywordsOnly();
        server = start();
    }

    @Test
    void aSuccessorTakesTheTitleAndCanBeBackdatedOrDatedAhead() {
        String first = server.save("The office is in Oslo.", "title", "Office", "valid_from", "2019-01-01");
        String second = server.save(
                "The office is in Bergen.",
                "title",
                "Office",
                "valid_from",
                "2022-06-01",
                "supersedes",
                List.of(first));
        String third = server.save(
                "The office is in Bodø.", "title", "Office", "valid_from", "2999-01-01", "supersedes", second);

        assertThat(server.find("office")).containsExactly(second);
        assertThat(server.find("office", "valid_at", "2022-05-31")).containsExactly(first);
        assertThat(server.find("office", "valid_at", "2999-01-01")).containsExactly(third);
        assertThat(server.listed("valid_at", "any")).hasSize(3);
        assertThat(server.call("context").get("ids"))
                .extracting(JsonNode::asText)
                .containsExactly(second);
        assertThat(server.text("Office")).endsWith("Bergen.");
        assertThat(server.fetch(first).at("/metadata/superseded_by/0").asText()).isEqualTo(second);
        assertThat(server.refusal("edit", "id", first, "supersedes", third))
                .startsWith("invalid: ")
                .contains("already supersedes");
        assertThat(server.refusal("remember", "text", "Elsewhere.", "supersedes", "nothing"))
                .startsWith("not_found: ");
    }

    @Test
    void aSupersededFactStatedAgainIsNewAndARetryIsNot() {
        String first = server.save("Deploys are on Tuesdays.");
        String second = server.save("Deploys are on Fridays.", "supersedes", first);

        assertThat(server.save("Deploys are on Fridays.", "supersedes", first)).isEqualTo(second);
        String again = server.save("Deploys are on Tuesdays.");
        assertThat(again).isNotEqualTo(first);
        assertThat(server.save("Deploys are on Tuesdays.")).isEqualTo(again);
    }

    @Test
    void aProjectOverridesAGlobalNoteOnlyForItself() {
        String global = server.save("Indent with tabs.");
        String own = server.save("Indent with spaces.", "project", "shop", "supersedes", global);

        assertThat(server.find("indent", "project", "shop")).containsExactly(own);
        assertThat(server.find("indent", "project", "blog")).containsExactly(global);
    }

    @Test
    void thePastOfALongNoteIsFoundPassageByPassage() throws IOException {
        String filler = IntStream.range(0, 14)
                .mapToObj(i -> ("filler" + i + " ").repeat(80))
                .collect(Collectors.joining("\n\n"));
        String id = server.save(filler + "\n\nThe mascot is an otter.", "title", "Long");
        List<String> moments = new ArrayList<>(List.of(now()));
        for (String[] change : List.of(new String[] {"otter", "heron"}, new String[] {"heron", "badger"})) {
            server.call("edit", "id", id, "edits", List.of(Map.of("old", change[0], "new", change[1])));
            moments.add(now());
        }
        server.call("forget", "id", id);
        stopServers();
        run("reindex").succeeded();
        server = start();

        List<String> animals = List.of("otter", "heron", "badger");
        for (int then = 0; then < 3; then++) {
            for (String animal : animals) {
                assertThat(server.find(animal, "as_of", moments.get(then)))
                        .hasSize(animal.equals(animals.get(then)) ? 1 : 0);
            }
            assertThat(server.find("filler7", "as_of", moments.get(then))).containsExactly(id);
            assertThat(server.call("fetch", "id", id, "as_of", moments.get(then))
                            .get("text")
                            .asText())
                    .endsWith(animals.get(then) + ".");
        }
        assertThat(server.find("filler7")).isEmpty();
        assertThat(server.call("context", "as_of", moments.getFirst()).get("ids"))
                .hasSize(1);
        assertThat(server.refusal("fetch", "id", id, "as_of", "2020-01-01")).startsWith("not_found: ");
    }

    @Test
    void linksSurviveNewTitlesAndMoves() throws IOException {
        String flow = server.save("Refunds are whole.", "title", "Refund flow");
        drop("global/people.md", "---\naliases: [The team]\n---\nAll of us.\n");
        soon(() -> assertThat(server.find("people")).hasSize(1));
        String people = server.find("people").getFirst();
        List<String> sources = Stream.of(
                        "[[refund FLOW]]", "[[Refund flow|how]]", "[[Refund flow#Steps]]", "[this](refund-flow.md)")
                .map(link -> server.save("See " + link + " and [[the team]], not `[[Code]]` or [[Missing]]."))
                .toList();

        server.call("edit", "id", flow, "title", "Returns", "project", "shop");
        server.call("edit", "id", sources.getLast(), "project", "blog");

        for (String source : sources) {
            JsonNode metadata = server.fetch(source).get("metadata");
            assertThat(metadata.get("links").findValuesAsText("id")).containsExactly(flow, people);
            assertThat(metadata.get("broken_links"))
                    .extracting(JsonNode::asText)
                    .containsExactly("Missing");
        }
        assertThat(server.fetch(flow).at("/metadata/backlinks").findValuesAsText("id"))
                .containsExactlyInAnyOrderElementsOf(sources);
        server.save("On its own.");
        assertThat(run("tidy", "--json").json().findValuesAsText("kind")).contains("broken_link", "unlinked");
        Server confined = start("--only-project", "shop");
        assertThat(confined.fetch(flow).at("/metadata/backlinks")).isEmpty();
    }

    @Test
    void capturedTurnsDoNotCrowdOutAWrittenNote() throws IOException {
        String written =
                server.save("Our nightly backup goes to the cold bucket, which the platform team looks after.");
        String turns = IntStream.range(0, 30)
                .mapToObj(i -> "User: Backup bucket " + i + "?\nAssistant: Backup bucket, backup bucket "
                        + (i == 7 ? "quokka" : "") + ".\n")
                .collect(Collectors.joining());
        run("capture", write(home.resolve("chat.txt"), turns).toString()).succeeded();

        assertThat(server.find("backup bucket")).hasSize(5).contains(written);
        assertThat(server.find("quokka")).hasSize(1);
        assertThat(server.call("context").get("ids"))
                .extracting(JsonNode::asText)
                .containsExactly(written);
    }

    @Test
    @PlainOnly
    void obsidiansOwnFilesAreNotCommitted() throws IOException {
        server.save("A note.");
        drop(".obsidian/workspace.json", "{}");
        drop(".trash/old.md", "Thrown away.");
        stopServers();

        assertThat(git("status", "--porcelain") + git("ls-files", ".obsidian", ".trash"))
                .isEmpty();
    }

    /** A moment after the last write, and before the next. */
    private static String now() {
        Instant now = Instant.now();
        LockSupport.parkNanos(Duration.ofMillis(3).toNanos());
        return now.toString();
    }
}
