package dev.lorekeep.slim;

import static dev.lorekeep.slim.Checkout.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Examples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What moves, where to, and what stays. */
class SplitTest {
    private Checkout checkout;

    @BeforeEach
    void checkOut(@TempDir Path temporary) throws IOException {
        checkout = new Checkout(temporary);
    }

    @Test
    void rulesStayWithWhatTheyNeedToMakeSense() throws IOException {
        String rules = """

                Never do any of these:

                - Rebase the trunk
                - Skip the hooks

                | Folder | Holds |
                | --- | --- |
                | `src` | The code |
                | `gen` | Stubs; do not edit |

                Les fichiers ne sont pas dans le dépôt, et il ne faut pas les ajouter.

                ```sh
                make all
                # never on the build server
                make clean
                ```
                """;
        checkout.write(
                "AGENTS.md",
                reference("Layout", "tree").stripTrailing() + " Two files hold the keys. Don't rename them.\n" + rules);

        checkout.apply();

        assertThat(checkout.read("AGENTS.md"))
                .endsWith("## Layout\n\nTwo files hold the keys. Don't rename them.\n"
                        + rules.replace("| `src` | The code |\n", "").replace("make all\n", ""));
    }

    @Test
    void ofARuleTheExplanationMovesAndOfAProcedureTheSteps() throws IOException {
        String why = "The ledger was once in floats, and it drifted by a little each day. ".repeat(20);
        String rule = "- **Money.** The unit is the cent. ";
        checkout.write(
                "AGENTS.md",
                "## Conventions\n\n" + rule + why + "Round half up.\n" + reference("How to release", "train")
                        + "\nUse the blue button.\n\nNever release on a Friday.\n");

        checkout.apply();

        assertThat(checkout.read("AGENTS.md"))
                .contains(rule + "Round half up.\n", "Never release")
                .doesNotContain("was once", "blue button");
        assertThat(checkout.read("agent-docs/conventions.md")).contains(rule + why + "Round half up.\n");
    }

    @Test
    void aRuleKeepsTheStepsThatWereNotIndentedUnderIt() throws IOException {
        String rule = "- Always attach:\n1. The log\n2. The seed\n";
        checkout.write("AGENTS.md", reference("Reports", "form") + "\n" + rule);

        checkout.apply();

        assertThat(checkout.read("AGENTS.md")).endsWith(rule).doesNotContain("The form");
    }

    @Test
    void aSectionStaysIfGitWouldIgnoreItsFile() throws IOException {
        checkout.write(".gitignore", "notes.md\n");
        checkout.write("AGENTS.md", reference("Notes", "margin") + reference("Billing", "ledger"));

        assertThat(checkout.apply().sections().getFirst().reason()).contains("Git ignores agent-docs/notes.md");

        assertThat(checkout.read("AGENTS.md")).contains("The margin").doesNotContain("The ledger");
    }

    @Test
    void markersPinAndMoveButNotFromInsideCode() throws IOException {
        checkout.write(
                "CLAUDE.md",
                "# Shop\n"
                        + reference("Kept <!-- LOREKEEP:PIN -->", "anchor")
                        + "\n<!-- lorekeep:pin -->" + reference("Also kept", "mooring")
                        + "\n## Rules\n<!-- lorekeep:move -->\nNever fish on Sundays.\n"
                        + reference("Explained", "marker") + "\nIt is `<!-- lorekeep:pin -->`.\n");

        checkout.apply();

        assertThat(checkout.read("CLAUDE.md"))
                .contains("The anchor", "The mooring")
                .doesNotContain("Never fish", "The marker");
        assertThat(checkout.read("agent-docs/rules.md")).contains("Never fish on Sundays.");
    }

    @Test
    void whatToolsManageStaysInPlace() throws IOException {
        String block = "<!-- lorekeep:begin -->" + reference("Memory", "store") + "<!-- lorekeep:end -->\n";
        checkout.write("AGENTS.md", reference("Billing", "ledger") + "\n" + block);
        checkout.write(".claude/rules/lorekeep.md", reference("Memory", "store"));

        assertThat(checkout.apply().writes())
                .containsExactly("agent-docs/billing.md", "AGENTS.md", "agent-docs/slim.json");

        assertThat(checkout.read("AGENTS.md")).endsWith(block);
        assertThat(checkout.read("agent-docs/billing.md")).doesNotContain("lorekeep:", "The store");
        checkout.write("AGENTS.md", checkout.read("AGENTS.md").replace(block, ""));
        assertThat(checkout.slim().preview().drift()).as("after an uninstall").isEmpty();
    }

    @Test
    void linksFollowWhatMoved() throws IOException {
        checkout.write(
                "AGENTS.md",
                "# Shop\n\nSee [billing](#billing).\n\n[spec]: docs/spec.md\n" + reference("Billing", "ledger")
                        + "\n[Top](#shop), [here](#billing), [spec], [a](docs/a%20b.md#c), [web](https://example.com/x.md), <img src=\"p.png\">\n");

        checkout.apply();

        assertThat(checkout.read("AGENTS.md"))
                .contains("[billing](agent-docs/billing.md#billing)", "[spec]: docs/spec.md");
        assertThat(checkout.read("agent-docs/billing.md"))
                .contains(
                        "[Top](../AGENTS.md#shop), [here](#billing)",
                        "(../docs/a%20b.md#c)",
                        "(https://example.com/x.md)",
                        "src=\"../p.png\"",
                        "\n\n[spec]: ../docs/spec.md");
    }

    @Test
    void importsAreSlimmedInPlaceUnlessWrittenForPeople() throws IOException {
        checkout.write("CLAUDE.md", "@docs/ops.md and @README.md\n");
        checkout.write("docs/ops.md", reference("Backups", "tape") + "\nSee [the plan](plan.md), and @../CLAUDE.md\n");
        checkout.write("README.md", reference("Usage", "shop"));

        Plan plan = checkout.apply();

        assertThat(plan.writes()).containsExactly("agent-docs/backups.md", "docs/ops.md", "agent-docs/slim.json");
        assertThat(plan.tokensAfter()).isEqualTo(checkout.slim().preview().tokensBefore());
        assertThat(checkout.read("docs/ops.md")).contains("@../CLAUDE.md", "paths start at the repository's root");
        assertThat(checkout.read("agent-docs/backups.md")).contains("(../docs/plan.md)");
    }

    @Test
    void aLinkStaysALinkAndACopySharesItsFiles() throws IOException {
        checkout.write("AGENTS.md", Checkout.sample());
        checkout.write("GEMINI.md", Checkout.sample());
        Files.createSymbolicLink(checkout.root.resolve("CLAUDE.md"), Path.of("AGENTS.md"));
        checkout.write("agent-docs/commands.md", "Ours.\n");

        checkout.apply();

        assertThat(checkout.root.resolve("CLAUDE.md")).isSymbolicLink();
        assertThat(checkout.read("CLAUDE.md"))
                .isEqualTo(checkout.read("GEMINI.md"))
                .contains("`agent-docs/commands-2.md`");
        assertThat(checkout.read("agent-docs/commands.md")).isEqualTo("Ours.\n");
    }

    @Test
    void aSectionAboutCertainPathsBecomesTheClientsOwnRule() throws IOException {
        for (String file : new String[] {"src/api/a.ts", "src/api/b.ts", "src/api/v2/c.ts", "web/x.css"}) {
            checkout.write(file, "");
        }
        checkout.write(
                "CLAUDE.md", reference("Handlers", "router") + "\n`src/api/a.ts`, `src/api/b.ts`, `src/api/v2/c.ts`\n");
        checkout.write(".github/copilot-instructions.md", reference("Pages in `web/`", "theme"));
        checkout.write(
                ".cursor/rules/all.mdc", "---\nglobs: *\nalwaysApply: true\n---\n" + reference("For `*.css`", "grid"));

        Plan plan = checkout.apply();

        assertThat(checkout.read(".claude/rules/handlers.md")).startsWith("---\npaths:\n  - \"src/api/**\"\n---\n");
        assertThat(checkout.read(".github/instructions/pages-in-web.instructions.md"))
                .startsWith("---\napplyTo: \"web/**\"\n");
        assertThat(checkout.read(".cursor/rules/for-css.mdc")).startsWith("---\nglobs: **/*.css\nalwaysApply: false\n");
        assertThat(checkout.read("CLAUDE.md")).contains("`.claude/rules/handlers.md`: work on `src/api/**`");
        Plan after = checkout.slim().preview();
        assertThat(after.tokensBefore()).isEqualTo(plan.tokensAfter());
        assertThat(after.drift()).isEmpty();
    }

    @Test
    void whatGitIgnoresStaysOutOfGit() throws IOException {
        checkout.write(".gitignore", "/GEMINI.md\n");
        checkout.write("GEMINI.md", reference("Diary", "week"));
        Path local = checkout.write("CLAUDE.local.md", reference("My sandbox", "tunnel"));
        Files.setPosixFilePermissions(local, PosixFilePermissions.fromString("rw-------"));

        assertThat(checkout.apply().writes())
                .allMatch(path -> path.startsWith("agent-docs/local/") || !path.contains("/"));

        assertThat(checkout.read("agent-docs/local/.gitignore")).isEqualTo("*\n");
        assertThat(Files.getPosixFilePermissions(checkout.root.resolve("agent-docs/local/my-sandbox.md")))
                .isEqualTo(Files.getPosixFilePermissions(local))
                .hasSize(2);
    }

    @Test
    void nothingMovesWhereItWouldDoHarm() throws IOException {
        checkout.write(
                "CLAUDE.md",
                reference("Access", "door") + Examples.token() + "\n" + reference("Code", "loop")
                        + "\n```\nNever mind.\n");
        assertThat(checkout.slim().preview().writes()).isEmpty();

        checkout.write("CLAUDE.md", Checkout.sample());
        checkout.write(".gitignore", "agent-*\n");
        assertThat(checkout.slim().preview().sections())
                .singleElement()
                .asString()
                .contains("Git ignores agent-docs");
    }

    @Test
    void theUsersOwnFilesAndMemoryAreSlimmedOnlyWhenAskedFor() throws IOException {
        String memory = "../.claude/projects/" + checkout.root.toString().replaceAll("[^A-Za-z0-9]", "-") + "/memory/";
        checkout.write(memory + "MEMORY.md", reference("Debugging", "trace") + "\n- [Role](role.md): a tester\n");
        checkout.write("../dotfiles/claude.md", reference("Dotfiles", "shell"));
        Files.createSymbolicLink(checkout.home.resolve(".claude/CLAUDE.md"), Path.of("../dotfiles/claude.md"));
        Map<String, String> before = checkout.snapshot();
        assertThat(checkout.slim().preview().writes()).isEmpty();

        checkout.slim(true).apply(checkout.slim(true).preview().plan());

        assertThat(checkout.read("../dotfiles/claude.md"))
                .contains("`~/.agent-docs/dotfiles.md`")
                .doesNotContain("The shell");
        assertThat(checkout.read(memory + "MEMORY.md"))
                .contains("`debugging.md`", "[Role](role.md)")
                .doesNotContain("The trace");
        assertThat(checkout.read(memory + "debugging.md")).contains("The trace");
        assertThat(checkout.slim(true).preview().writes()).isEmpty();
        checkout.slim(true).undo(false);
        assertThat(checkout.snapshot()).isEqualTo(before);
    }
}
