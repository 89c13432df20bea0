package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class ImportFormatsIT extends UserTest {
    private Path source;

    @BeforeEach
    void withoutTheModel() {
        keywordsOnly();
        source = home.resolve("source");
    }

    @Test
    void anObsidianVault() throws IOException {
        write(source.resolve(".obsidian/app.json"), "{}");
        write(source.resolve(".trash/Old.md"), "Deleted.\n");
        write(source.resolve("Areas/Sourdough.md"), "\uFEFF" + """
                ---
                alias: Starter
                tags: food baking
                created: 2024-03-05
                ---
                ## Feeding

                Twice a day #kitchen/daily, not `#code` or #12. See [[Oven#Heat]].
                """.replace("\n", "\r\n"));
        for (int i = 0; i < 12; i++) {
            write(source.resolve("files/loaf-" + i + ".png"), "picture");
        }

        assertThat(run("import", source.toString()).succeeded())
                .contains(
                        "Imported 1 note", "obsidian", ".trash", "files/loaf-0.png: not Markdown", "and 2 more files");

        assertThat(imported(source).get("skipped")).hasSize(14);
        assertThat(stored("global/sourdough.md"))
                .contains(
                        "title: Sourdough",
                        "aliases: [Starter]",
                        "tags: [food, baking, kitchen/daily]",
                        "created_at: \"2024-03-05\"",
                        "[[Oven#Heat]]");
    }

    @Test
    void aBasicMemoryProject() throws IOException {
        write(source.resolve("people/Mira Holt.md"), """
                ---
                title: Mira Holt
                type: person
                permalink: people/mira-holt
                tags:
                - team
                ---
                - [role] Runs the night shift #ops
                - works_with [[Harbour Office]]
                """);

        assertThat(imported(source).get("format").asText()).isEqualTo("basic-memory");

        assertThat(stored("global/mira-holt.md"))
                .contains(
                        "kind: person",
                        "aliases: [people/mira-holt]",
                        "tags: [team, ops]",
                        "- works_with [[Harbour Office]]");
    }

    @Test
    void claudeCodeMemoryGoesToTheProjectOfItsRepository() throws IOException {
        Path repository = repository("my.shop", "https://example.com/acme/shop.git");
        Path claude = home.resolve(".claude/projects");
        Path memory = claude.resolve(repository.toString().replaceAll("[^A-Za-z0-9]", "-"))
                .resolve("memory");
        write(memory.resolve("MEMORY.md"), "# Memory\n\n- [Tests](feedback_tests.md) — real databases\n");
        write(memory.resolve("feedback_tests.md"), """
                ---
                name: real-databases
                description: Rule: no mocks in tests
                metadata:
                  type: feedback
                ---
                Start Postgres for each run.
                """);
        write(memory.resolveSibling("session.jsonl"), "{}");
        write(claude.resolve("-gone-atlas/memory/MEMORY.md"), "# Atlas\n\n- Tiles are cached for a day.\n");

        assertThat(imported(claude).get("skipped").findValuesAsText("reason"))
                .containsExactly("not Markdown", "only an index of the other files");

        assertThat(stored("projects/acme--shop/real-databases.md"))
                .contains("summary: \"Rule: no mocks in tests\"", "kind: feedback");
        assertThat(stored("projects/gone-atlas/atlas.md")).contains("Tiles are cached");
        assertThat(imported(memory).get("unchanged").asInt()).isEqualTo(1);
    }

    @Test
    void aPerennaRepositoryKeepsItsProjectsAndIds() throws IOException {
        String id = "01JGX3V5T8Q2M7N4R6W9YBCDEF";
        write(source.resolve("projects/atlas/" + id + ".md"), """
                ---
                id: "%s"
                title: "Tiles: \\"why\\" we cache"
                source: "cursor"
                created_at: "2026-01-04T09:30:00.412000Z"
                updated_at: "2026-02-05T10:00:00.000000Z"
                ---

                Rendering is slow.
                """.formatted(id));

        assertThat(imported(source).get("format").asText()).isEqualTo("perenna");

        JsonNode note = run("fetch", id, "--json").json();
        assertThat(note.get("title").asText()).isEqualTo("Tiles: \"why\" we cache");
        assertThat(note.at("/metadata/project").asText()).isEqualTo("atlas");
        assertThat(run("import", source.toString(), "--project", "other").succeeded())
                .contains("Imported 1 note into other");
        assertThat(imported(source).get("unchanged").asInt()).isEqualTo(1);
    }

    @Test
    void theMemoryServersGraphBecomesLinkedNotes() throws IOException {
        String graph = """
                {"type":"relation","from":"Mira","to":"C# [club]","relationType":"chairs"}
                {"type":"entity","name":"Mira","entityType":"person","observations":["Drinks tea","Two\\nlines"]}
                {"type":"entity","name":"C# [club]","entityType":"group","observations":[]}
                {"type":"entity","name":"Keys","entityType":"note","observations":["%s"]}
                {"type":"entity","name":"Cut sho
                """.formatted(Examples.token());
        Path file = write(source.resolve("memory.json"), "\uFEFF" + graph.replace("\n", "\r\n"));

        assertThat(imported(file).get("skipped").findValuesAsText("path"))
                .containsExactly("memory.json, line 5", "memory#Keys");

        assertThat(stored("global/mira.md"))
                .contains("kind: person", "- Drinks tea\n- Two\n  lines\n\n- chairs [[C club]]");
        assertThat(stored("global/c-club.md")).contains("title: \"C# [club]\"", "aliases: [C club]");
        Files.delete(file);
        write(source.resolve("memory.jsonl"), graph.replace("tea", "coffee"));
        assertThat(run("import", source.toString()).succeeded())
                .contains("Imported 0 notes into global; 1 updated; 1 already there");
        assertThat(run(
                                "import",
                                write(home.resolve("other.json"), "{\"name\": \"x\"}")
                                        .toString())
                        .err())
                .contains("invalid", "no entities");
    }

    private JsonNode imported(Path path) {
        return run("import", path.toString(), "--json").json();
    }

    private String stored(String path) throws IOException {
        return Files.readString(notes.resolve(path));
    }
}
