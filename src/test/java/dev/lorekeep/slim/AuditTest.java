package dev.lorekeep.slim;

import static dev.lorekeep.slim.Checkout.reference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.memory.Json;
import dev.lorekeep.testing.Examples;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTest {
    private Checkout checkout;

    @BeforeEach
    void checkOut(@TempDir Path temporary) throws IOException {
        checkout = new Checkout(temporary);
    }

    @Test
    void eachClientLoadsItsOwnFilesAndNothingIsWritten() throws IOException {
        checkout.write("../.claude/CLAUDE.md", "Mine.\n");
        checkout.write("CLAUDE.md", "@AGENTS.md, but not `@docs/b.md`\n");
        checkout.write("AGENTS.md", "Ours. @docs/a.md\n");
        checkout.write("docs/a.md", "A.\n");
        checkout.write("docs/b.md", "B.\n");
        checkout.write(".claude/rules/all.md", "All.\n");
        checkout.write(".claude/rules/some.md", "---\npaths: [src/**]\n---\nSome.\n");
        checkout.write(".github/instructions/x.instructions.md", "---\napplyTo: '**'\n---\nX.\n");
        Map<String, String> before = checkout.snapshot();

        Map<String, List<String>> always = checkout.slim().preview().clients().stream()
                .collect(Collectors.toMap(
                        Plan.ClientLoad::client,
                        client -> client.files().stream()
                                .filter(Plan.File::always)
                                .map(Plan.File::path)
                                .toList()));

        assertThat(always)
                .containsEntry(
                        "claude-code",
                        List.of("~/.claude/CLAUDE.md", "CLAUDE.md", "AGENTS.md", "docs/a.md", ".claude/rules/all.md"))
                .containsEntry("codex", List.of("AGENTS.md"))
                .containsEntry("vscode", List.of("AGENTS.md", ".github/instructions/x.instructions.md"))
                .containsEntry("zed", List.of("AGENTS.md"))
                .doesNotContainKey("gemini");
        assertThat(checkout.snapshot()).isEqualTo(before);
        assertThat(checkout.home.resolve(".lorekeep")).doesNotExist();
    }

    @Test
    void findingsNameTheirLinesAndNoSecret() throws IOException {
        String token = Examples.token();
        String repeated = "The integration tests need a running database server.\n";
        checkout.write("src/deep/here.ts", "");
        checkout.write(
                "CLAUDE.md",
                "@AGENTS.md\n@gone.md\n`deep/here.ts`, `src/gone.ts`, `and/or`\n[x](docs/gone.md)\n- " + repeated + "# "
                        + token + "\nText.\n");
        checkout.write("AGENTS.md", repeated + ("x".repeat(19) + "\n").repeat(1700));
        checkout.write("../.claude/settings.json", "{\"autoMemoryDirectory\": \"~/memory\"}");
        checkout.write("../memory/MEMORY.md", "- a\n".repeat(201));

        Plan plan = checkout.slim().preview();

        assertThat(plan.findings().stream().map(each -> each.kind() + " " + each.path() + ":" + each.line()))
                .containsExactlyInAnyOrder(
                        "dead-path CLAUDE.md:2",
                        "dead-path CLAUDE.md:3",
                        "dead-path CLAUDE.md:4",
                        "secret CLAUDE.md:6",
                        "repeated AGENTS.md:1",
                        "cut-off AGENTS.md:1637",
                        "cut-off ~/memory/MEMORY.md:201");
        assertThat(Json.write(plan)).doesNotContain(token);
    }

    @Test
    void driftIsNamedAndTheNextPlanEndsIt() throws IOException {
        checkout.write("CLAUDE.md", Checkout.sample());
        checkout.apply();
        checkout.write("CLAUDE.md", checkout.read("CLAUDE.md").replace("\n", "\r\n"));
        assertThat(checkout.slim().preview().drift())
                .as("in a checkout on Windows")
                .isEmpty();

        String ownLine = "- `agent-docs/commands.md`: when you run anything";
        checkout.write(
                "CLAUDE.md",
                checkout.read("CLAUDE.md").replaceFirst("- `agent-docs/commands.md`.*", ownLine)
                        + reference("Mail", "outbox"));
        checkout.write(
                "agent-docs/deploying.md", checkout.read("agent-docs/deploying.md") + "\nNever deploy by hand.\n");
        Files.delete(checkout.root.resolve("agent-docs/product-images.md"));

        Plan next = checkout.apply();

        assertThat(next.drift().stream().map(each -> each.kind() + " " + each.path()))
                .containsExactly(
                        "changed CLAUDE.md", "missing agent-docs/product-images.md", "changed agent-docs/deploying.md");
        assertThat(next.findings().stream().map(each -> each.kind() + " " + each.path()))
                .containsExactly("dead-path CLAUDE.md", "stray-rule agent-docs/deploying.md");
        assertThat(checkout.read("CLAUDE.md"))
                .contains(ownLine, "agent-docs/mail.md")
                .doesNotContain("product-images");
        assertThat(checkout.slim().preview().drift()).isEmpty();
    }

    @Test
    void anOldVersionThatComesBackReusesWhatHadMoved() throws IOException {
        String original = reference("Mail", "outbox") + "\nSee [this](docs/mail.md).\n";
        checkout.write("CLAUDE.md", original);
        checkout.apply();
        Map<String, String> slimmed = checkout.snapshot();

        checkout.write("CLAUDE.md", original);
        checkout.apply();
        assertThat(checkout.snapshot()).isEqualTo(slimmed);

        checkout.write("CLAUDE.md", original.replace("mail.md", "post.md"));
        assertThat(checkout.apply().writes()).contains("agent-docs/mail-2.md");
    }

    @Test
    void aFileThatCannotBeReadIsRefusedByName() throws IOException {
        Files.writeString(checkout.root.resolve("CLAUDE.md"), "# Café", StandardCharsets.UTF_16);
        assertThatThrownBy(checkout.slim()::preview).hasMessageContainingAll("CLAUDE.md", "not UTF-8");

        checkout.write("CLAUDE.md", "x".repeat(TextFiles.MOST_BYTES + 1));
        assertThatThrownBy(checkout.slim()::preview).hasMessageContainingAll("too_large", "CLAUDE.md");

        checkout.write("CLAUDE.md", "- a\n".repeat(170_000));
        assertThatThrownBy(checkout.slim()::preview).hasMessageContainingAll("too_large", "Markdown elements");

        checkout.write("CLAUDE.md", "");
        checkout.write("agent-docs/slim.json", "<<<<<<< ours\n");
        assertThatThrownBy(checkout.slim()::preview).hasMessageContainingAll("slim.json", "damaged");
    }
}
