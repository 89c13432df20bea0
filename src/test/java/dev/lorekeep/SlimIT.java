package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.HttpAgent;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import dev.lorekeep.testing.WebProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SlimIT extends UserTest {
    private Path file;

    @BeforeEach
    void checkOut() throws IOException {
        patientHooks();
        folder = repository("shop", null);
        file = Files.copy(Path.of("docs/slim-sample.md"), folder.resolve("CLAUDE.md"));
    }

    @Test
    void theSampleIsPreviewedAppliedRecalledCheckedAndUndone() throws IOException {
        JsonNode plan = run("slim", "--json").json();
        String hash = plan.get("plan").asText();
        assertThat(plan.get("tokens_after").asInt())
                .isLessThan(plan.get("tokens_before").asInt() / 2);
        assertThat(run("slim").succeeded())
                .contains("claude-code", "-> agent-docs/deploying.md", "lorekeep slim --apply " + hash);
        assertThat(run("slim", "--apply", hash, "--undo").status()).isEqualTo(2);
        assertThat(run("slim", "--apply", " ").status()).isEqualTo(2);

        run("slim", "--apply", hash).succeeded();
        // Hooks do nothing until there is a store.
        run("remember", "The office plants are watered on Mondays.").succeeded();
        assertThat(hook("how do I give a customer their money back for one item?"))
                .contains("A partial refund");
        assertThat(hook("what is the capital of Australia?")).isEqualTo("{}");
        run("slim", "--check").succeeded();

        Files.writeString(file, "\nOne more line.\n", StandardOpenOption.APPEND);
        Run check = run("slim", "--check");
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out()).contains("changed: CLAUDE.md", "--apply ");

        assertThat(run("slim", "--undo", "--force").succeeded()).contains("Later edits are kept");
        assertThat(file).hasSameBinaryContentAs(Path.of("docs/slim-sample.md"));
        assertThat(folder.resolve("agent-docs")).doesNotExist();
    }

    @Test
    void aKilledApplyLosesNothingAndCanBeRunAgain() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 150; i++) {
            text.append("## Part " + i + "\n\n" + "The service has one more part. ".repeat(12) + "\n\n");
        }
        Files.writeString(file, text);
        String hash = run("slim", "--json").json().get("plan").asText();

        Process apply = command("slim", "--apply", hash).start();
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(2))
                .until(() -> Files.exists(folder.resolve("agent-docs/part-0.md")));
        apply.destroyForcibly().onExit().join();

        assertThat(Files.readString(file).contentEquals(text) || Files.exists(folder.resolve("agent-docs/part-149.md")))
                .isTrue();
        run("slim", "--apply", hash).succeeded();
        assertThat(filesIn(folder.resolve("agent-docs"))).hasSize(151);
        run("slim", "--undo").succeeded();
        assertThat(Files.readString(file)).isEqualTo(text.toString());
    }

    @Test
    void thePromptsAreOfferedOverStdioOnly() throws IOException {
        keywordsOnly();
        Server local = start();
        assertThat(Server.await(local.request("prompts/list", Map.of())).findValuesAsText("name"))
                .contains("slim_audit", "slim_apply", "slim_check", "slim_undo");
        Map<String, Object> undo = Map.of("name", "slim_undo", "arguments", Map.of("scope", "user"));
        assertThat(Server.await(local.request("prompts/get", undo)).toString())
                .contains("approval", LAUNCHER + " slim " + folder + " --user --undo");

        String token = Examples.random(32);
        environment.put("LOREKEEP_TOKEN", token);
        try (WebProcess web = new WebProcess(command("serve"), log()).ready()) {
            assertThat(new HttpAgent(web, () -> token)
                            .request("prompts/list", Map.of())
                            .toString())
                    .contains("tidy")
                    .doesNotContain("slim_");
        }
    }

    private String hook(String prompt) {
        String input = Server.write(Map.of("session_id", "one", "cwd", folder.toString(), "prompt", prompt));
        return Run.of(command("hook", "prompt", "--client", "claude-code"), input)
                .succeeded()
                .strip();
    }
}
