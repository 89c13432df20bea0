package dev.lorekeep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@CommandsInProcess
class CaptureIT extends UserTest {
    private static final Path SAMPLES =
            Path.of("src/test/resources/transcripts").toAbsolutePath();

    @BeforeEach
    void withoutTheModel() {
        keywordsOnly();
    }

    @ParameterizedTest
    @CsvSource({
        "claude-code.jsonl, Claude Code, 03T09:30, 04T14:00",
        "codex.jsonl, Codex, 03T09:30, 04T14:00",
        "cursor.jsonl, Cursor, 03T09:30, 04T14:00",
        "cursor.txt, Cursor, 03T09:30, 04T14:00",
        "cursor-export.md, Cursor, 24T00:00, 24T00:00",
        "plain.txt, Transcript, 03T09:30, 04T14:00"
    })
    void eachFormatGivesTheSameDatedNotes(String sample, String client, String first, String second)
            throws IOException {
        Path file = SAMPLES.resolve(sample);
        assertThat(capture(file).get("warnings")).isEmpty();

        assertThat(texts())
                .containsExactly(
                        "User: Which queue does the café use?\n\nAssistant: Let me look.\n\nIt uses RabbitMQ.",
                        "User: And the retry limit?\n\nAssistant: Seven tries.");
        assertThat(noteFiles().getFirst())
                .content()
                .contains("2024-05-" + first, "kind: transcript", client + ": " + file);
        assertThat(noteFiles().getLast()).content().contains("2024-05-" + second, "title: \"And the retry limit?\"");

        String fromWindows = "\uFEFF" + Files.readString(file).replace("\n", "\r\n");
        assertThat(counts(Run.of(command("capture", "-", "--json"), fromWindows).json()))
                .containsExactly(0, 0, 2, 0);
    }

    @Test
    void aGrownTranscriptAddsOnlyWhatIsNew() throws IOException {
        String more = claude("assistant", 2, "Then restart.");
        Path file = write(
                home.resolve("a.jsonl"),
                claude("user", 0, "How to deploy?") + claude("assistant", 1, "Tag it.") + more.substring(0, 40));
        assertThat(capture(file).at("/warnings/0").asText()).endsWith("line: 3");

        Files.writeString(file, more.substring(40) + claude("user", 3, "How to deploy?"), APPEND);
        assertThat(counts(capture(file))).containsExactly(1, 1, 0, 0);
        Path resumed =
                write(home.resolve("b.jsonl"), claude("user", 3, "How to deploy?") + claude("user", 4, "Thanks"));
        assertThat(counts(capture(resumed))).containsExactly(1, 0, 1, 0);

        assertThat(texts())
                .containsExactlyInAnyOrder(
                        "User: How to deploy?\n\nAssistant: Tag it.\n\nThen restart.",
                        "User: How to deploy?",
                        "User: Thanks");
    }

    @Test
    void aForkWithNewTimesIsKnownAndAnotherConversationWithTheSameQuestionIsNot() throws IOException {
        String rollout = Files.readString(SAMPLES.resolve("codex.jsonl"));
        capture(SAMPLES.resolve("codex.jsonl"));

        assertThat(counts(capture(write(home.resolve("fork"), rollout.replace("2024-05", "2024-06")))))
                .containsExactly(0, 0, 2, 0);
        Path other = write(
                home.resolve("other"), rollout.replace("RabbitMQ", "Kafka").replace("Seven", "Two"));
        assertThat(counts(capture(other))).containsExactly(2, 0, 0, 0);
        assertThat(counts(capture(other))).containsExactly(0, 0, 2, 0);
    }

    @Test
    void forgottenNotesStayAwayAndEditedOnesStayAsTheyAre() throws IOException {
        Path file = write(home.resolve("chat.txt"), "User: One\nAssistant: Alpha\nUser: Two\nAssistant: Beta\nUs");
        capture(file);
        run("forget", "One").succeeded();
        Files.writeString(file, "er: Three\nAssistant: Gamma\n", APPEND);
        assertThat(counts(capture(file))).containsExactly(1, 0, 1, 1);

        Path last = noteFiles().getLast();
        Files.writeString(last, Files.readString(last).replace("Gamma", "Corrected"));
        Files.writeString(file, "And delta\n", APPEND);
        capture(file);

        assertThat(counts(capture(file))).containsExactly(0, 0, 2, 1);
        assertThat(texts())
                .containsExactlyInAnyOrder(
                        "User: Two\n\nAssistant: Beta", "User: Three\n\nAssistant: Corrected", "And delta");
    }

    @Test
    void aSecretReachesNothingAndTheRestOfItsTurnIsKept() throws IOException {
        String password = Examples.random(18);
        Path file = write(
                home.resolve(Examples.token() + ".jsonl"),
                claude("user", 0, Examples.token() + " fails, and the password is " + password + ".")
                        + claude("assistant", 1, "Rotate this:\n" + Examples.privateKey() + "\nThen retry.")
                        + claude("user", 2, "Is " + password + " safe?"));

        String printed = run("capture", file.toString()).succeeded();

        assertThat(texts())
                .containsExactly(
                        "User: [redacted] fails, and the password is [redacted].\n\nAssistant: Rotate this:\n[redacted]\nThen retry.",
                        "User: Is [redacted] safe?");
        assertThat(printed + git("log", "-p"))
                .contains("3 secrets left out")
                .doesNotContainIgnoringCase(password, Examples.random(36), Examples.random(64));
    }

    @Test
    void notesGoToTheTranscriptsProjectAndUndoTakesThemBack() throws IOException {
        Path shop = repository("shop", null);
        folder = repository("garden", null);
        String inFolder = claude("user", 0, "Hello").replace("{\"", "{\"cwd\":\"%s\",\"");
        Path file = write(home.resolve("a.jsonl"), inFolder.replace("%s", shop.toString()));

        assertThat(capture(file).get("project").asText()).isEqualTo("shop");
        assertThat(run("undo").succeeded()).contains("capture");
        assertThat(run("capture", file.toString(), "--project", "other").succeeded())
                .startsWith("Captured 1 note into other");
        run("undo").succeeded();
        write(file, inFolder.replace("%s", home.resolve("gone").toString()));
        assertThat(capture(file).get("project").asText()).isEqualTo("garden");
    }

    @Test
    void textWithoutLabelsIsSavedInOrderAndLosesNothingAsItGrows() throws IOException {
        String text = IntStream.range(0, 200)
                .mapToObj(i -> "Point " + i + " of the meeting was talked over" + " at length".repeat(i % 7) + ".")
                .collect(Collectors.joining("\n\n"));
        capture(write(home.resolve("minutes.txt"), text.substring(0, text.length() / 2)));
        capture(write(home.resolve("minutes.txt"), text));

        assertThat(texts()).hasSizeGreaterThan(10);
        assertThat(String.join("\n\n", texts())).isEqualTo(text);
        List<String> saved = new ArrayList<>(
                run("history", "--limit", "100", "--json").json().findValuesAsText("title"));
        assertThat(saved.stream()
                        .map(title -> Integer.parseInt(title.split(" ", -1)[1]))
                        .toList()
                        .reversed())
                .isSorted();
    }

    @Test
    void whatOnlyLooksLikeALabelOrAWrapperIsKept() throws IOException {
        String question = "User: Why is this ignored?\n```yaml\nuser: root\n```\n<user_query>x</user_query>";
        String answer = "Assistant: It depends.\n## Cursor\nIt adds <system-reminder> and <think>tags</think>.";
        capture(write(home.resolve("chat.md"), question + "\n" + answer));

        assertThat(texts()).containsExactly(question + "\n\n" + answer);
    }

    @Test
    void hugeToolLinesArePassedOverAndAHugeTurnIsSplit() throws IOException {
        Object result = List.of(Map.of("type", "tool_result", "content", "x".repeat(30_000_000)));
        String answer = "A line of a very long answer.\n".repeat(40_000).strip();
        Path file = write(
                home.resolve("a.jsonl"),
                claude("user", 0, "Go") + claude("user", 1, result) + claude("assistant", 2, answer));

        assertThat(capture(file).get("warnings")).isEmpty();
        assertThat(String.join("\n", texts())).isEqualTo("User: Go\n\nAssistant: " + answer);
    }

    @Test
    void whatIsNoTranscriptIsRefusedWithItsCause() throws IOException {
        Files.writeString(home.resolve("old.txt"), "User: Hello\nAssistant: café\n", ISO_8859_1);
        write(home.resolve("data.json"), "{\n  \"name\": \"shop\"\n}\n");

        Map.of(
                        "old.txt",
                        "line 2 is not UTF-8",
                        "data.json",
                        "holds no messages",
                        "none",
                        "does not exist",
                        ".",
                        "is a folder")
                .forEach((file, cause) -> assertThat(launch("capture", file))
                        .returns(1, Run::status)
                        .extracting(Run::err)
                        .asString()
                        .contains(cause));
        assertThat(noteFiles()).isEmpty();
    }

    @Test
    void theNotesHaveTheirVectorsWhenTheCommandEnds() {
        environment.remove("LOREKEEP_EMBEDDING");
        capture(SAMPLES.resolve("plain.txt"));
        assertThat(run("stats", "--json").json().get("pending").asInt()).isZero();
    }

    private JsonNode capture(Path file) {
        return run("capture", file.toString(), "--json").json();
    }

    private static List<Integer> counts(JsonNode summary) {
        return List.of("captured", "extended", "unchanged", "forgotten").stream()
                .map(key -> summary.get(key).asInt())
                .toList();
    }

    private List<String> texts() throws IOException {
        List<String> texts = new ArrayList<>();
        for (Path file : noteFiles()) {
            texts.add(Files.readString(file).split("\n---\n", 2)[1].strip());
        }
        return texts;
    }

    private static String claude(String role, int minute, Object content) {
        String time = "2024-05-03T09:0" + minute + ":00.000Z";
        return Server.write(Map.of("type", role, "timestamp", time, "message", Map.of("content", content))) + "\n";
    }
}
