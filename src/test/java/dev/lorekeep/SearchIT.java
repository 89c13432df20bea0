package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchIT extends UserTest {
    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void scriptsWithoutSpacesAndIdentifiersAreFound(String embedding) throws IOException {
        environment.put("LOREKEEP_EMBEDDING", embedding);
        Server server = start();
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("日志", server.save("我们每周五清理日志文件"));
        expected.put("請求書", server.save("請求書は月末に送ります"));
        expected.put("lint", server.save("先运行lint再提交"));
        expected.put("배포", server.save("금요일에는 배포를 하지 않는다"));
        for (String identifier : List.of("OPS-0317", "OPS-0371", "load_index.retry()", "v3.12.1", "v3.12.10", "<=>")) {
            expected.put(identifier, server.save("The incident review mentions " + identifier + " twice."));
        }
        server.save("OPS: we retry when the index does not load, as in 0317 and v3 with 12 and 1.");
        expected.put("max retries", server.save("Set maxRetries low."));
        server.awaitVectors();

        expected.forEach(
                (query, id) -> assertThat(server.find(query)).as(query).first().isEqualTo(id));
    }

    @Test
    void queriesHaveNoSyntax() throws IOException {
        Server server = start();
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("who's on call?", server.save("Ana is on call this week."));
        expected.put("\"half open", server.save("The breaker goes half open after a minute."));
        expected.put("port:8080", server.save("The proxy listens on port 8080."));
        expected.put("(retry", server.save("Retry three times."));
        expected.put("C++", server.save("The engine is written in C++."));
        expected.put("NOT", server.save("Do not restart it."));
        expected.put("a AND", server.save("Bring a pen and a pad."));
        expected.put("-force", server.save("Never force push."));
        server.save("The driver is written in C.\n\n* one\n* two");
        server.awaitVectors();

        expected.forEach(
                (query, id) -> assertThat(server.find(query)).as(query).first().isEqualTo(id));
        assertThat(server.find("*")).isEmpty();
        assertThat(server.find("?! ... ()")).isEmpty();
    }

    @Test
    void keywordsForgiveMissingWordsEndingsAndOrder() throws IOException {
        keywordsOnly();
        Server server = start();
        String id = server.save("Invoices are archived after ninety days.");
        server.save("Lunch is at noon.");
        assertThat(server.find("when do old invoices get archived")).containsExactly(id);
    }

    @Test
    void aNoteIsFoundByKeywordsAtOnceAndByMeaningSoonAfter() throws IOException {
        Server server = start();
        server.save("The kitchen is cleaned on Fridays.");
        server.save("Use pnpm, never npm.");
        String id = server.save("Money amounts are stored as integer cents, never as floats.");
        assertThat(server.find("cents")).first().isEqualTo(id);

        server.awaitVectors();

        assertThat(server.find("which type represents a price")).first().isEqualTo(id);
        assertThat(server.find("zebra migration across the savannah")).isEmpty();
    }

    @Test
    void theSnippetOfALongNoteShowsTheMatch() throws IOException {
        Server server = start();
        String filler = "The committee met again and went through the usual agenda without reaching any decision.\n\n";
        String id = server.save(filler.repeat(680) + "At the very end someone mentioned the quokka.");
        server.awaitVectors();

        JsonNode results = server.call("search", "query", "quokka").get("results");

        assertThat(results.findValuesAsText("id")).containsExactly(id);
        assertThat(results.at("/0/snippet").asText())
                .contains("mentioned the quokka")
                .hasSizeLessThanOrEqualTo(400);
    }

    @Test
    void resultsStayWithinTheirBudgetAndSayWhatWasCut() throws IOException {
        keywordsOnly();
        Server server = start();
        String text = "We deploy the service and then watch the \"dashboards\" 🦊 for a while. ".repeat(290);
        for (int i = 0; i < 50; i++) {
            server.save(
                    text + i,
                    "title",
                    "Deploy " + i + " " + "very ".repeat(55),
                    "pinned",
                    true,
                    "source",
                    "s".repeat(900));
        }

        JsonNode search = server.call("search", "query", "deploy", "limit", 100);
        assertThat(search.toString()).hasSizeLessThan(32_000);
        assertThat(search.get("notice").asText())
                .contains((50 - search.get("results").size()) + " more results did not fit");
        assertThat(server.call("list", "limit", 100).toString()).hasSizeLessThan(32_000);
        assertThat(server.listed()).hasSize(50);
        assertThat(server.call("context").get("text").asText())
                .hasSizeLessThanOrEqualTo(1_500)
                .contains("45 more notes did not fit");

        String id = server.save(text.repeat(4));
        StringBuilder whole = new StringBuilder();
        for (int offset = 0; offset >= 0; ) {
            JsonNode page = server.call("fetch", "id", id, "offset", offset);
            assertThat(page.toString()).hasSizeLessThan(32_000);
            whole.append(page.get("text").asText());
            offset = page.path("next_offset").asInt(-1);
        }
        assertThat(whole.toString()).isEqualTo(text.repeat(4));
    }

    @Test
    void aForgottenNoteTakesNoPlaceInAnyResult() throws IOException {
        Server server = start();
        server.save("A lantern, a lantern, a lantern.", "pinned", true);
        server.save("There is a lantern in the shed behind the house.", "pinned", true);
        server.awaitVectors();
        List<String> ranked = server.find("lantern");

        server.call("forget", "id", ranked.getFirst());

        for (Server asked : List.of(server, start())) {
            assertThat(asked.find("lantern", "limit", 1)).containsExactly(ranked.getLast());
            assertThat(asked.listed()).containsExactly(ranked.getLast());
            assertThat(asked.call("context").get("ids").toString())
                    .contains(ranked.getLast())
                    .doesNotContain(ranked.getFirst());
        }
    }

    @Test
    void anAnswerIsFoundThroughTheQuestionSavedBeforeIt() throws IOException {
        Server server = start();
        server.save("Sam: Which instrument does your daughter play?", "source", "call");
        String unrelated = server.save("Kim: The cello, since last autumn.", "source", "other call");
        String answer = server.save("Lee: The cello, since last autumn!", "source", "call");
        server.awaitVectors();

        assertThat(server.find("which instrument does the daughter play")).containsSubsequence(answer, unrelated);
    }

    @Test
    void aDateInTheQueryFavoursNotesFromThen() throws IOException {
        Server server = start();
        String march = server.save("The team offsite was in the hills.", "valid_from", "2021-03-10");
        String july = server.save("The team offsite was by the sea.", "valid_from", "2021-07-20");
        server.awaitVectors();

        assertThat(server.find("team offsite in March 2021")).containsExactly(march, july);
        assertThat(server.find("team offsite on 20 July")).containsExactly(july, march);
        assertThat(run("search", "team offsite in March 2021", "--explain").succeeded())
                .contains("date 0.200", "tokens 0.");
    }

    @Test
    void aLanguageThatTheModelDoesNotKnowRanksAsByKeywords() throws IOException {
        Server server = start();
        Stream.of(
                        "Die Rechnungen werden nach neunzig Tagen archiviert.",
                        "Die Sicherungen werden jede Nacht geprüft und nach dreißig Tagen gelöscht.",
                        "Der Schlüssel liegt beim Empfang.",
                        "Las facturas se archivan después de noventa días.",
                        "Las copias de seguridad se borran después de treinta días.",
                        "Счета архивируются через девяносто дней.",
                        "Резервные копии удаляются через тридцать дней.")
                .forEach(server::save);
        server.awaitVectors();
        keywordsOnly();
        Server byKeywords = start();

        for (String query : List.of(
                "wann werden die Sicherungen gelöscht",
                "cuándo se archivan las facturas",
                "через сколько дней удаляются копии")) {
            assertThat(server.find(query)).as(query).isNotEmpty().isEqualTo(byKeywords.find(query));
        }
    }

    @Test
    void aDeletedOrDamagedIndexLosesNothing() throws IOException {
        for (int i = 0; i < 30; i++) {
            drop("note-" + i + ".md", "Shelf " + i + " holds spare cables.\n");
        }
        Server server = start();
        String id = server.save("The dog is walked at dawn.");
        server.awaitVectors();
        stopServers();
        for (Path file : filesIn(notes.resolveSibling("index"))) {
            byte[] bytes = Files.readAllBytes(file);
            Files.write(file, Arrays.copyOf(bytes, file.endsWith("pooled") ? bytes.length - 10 : bytes.length / 2));
        }

        server = start();
        server.awaitVectors();
        assertThat(server.listed()).hasSize(31);
        assertThat(server.find("morning exercise for the puppy")).first().isEqualTo(id);

        Run.of(new ProcessBuilder("rm", "-r", notes.resolveSibling("index").toString()), "")
                .succeeded();
        server.awaitVectors();
        assertThat(server.find("morning exercise for the puppy")).first().isEqualTo(id);
        assertThat(restart().listed()).hasSize(31);
    }
}
