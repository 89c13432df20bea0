package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class ExportIT extends UserTest {
    private Path vault;

    @BeforeEach
    void withoutTheModel() {
        keywordsOnly();
        vault = home.resolve("my vault");
    }

    @Test
    void linksWorkInObsidianAndTheFolderImportsBackWithoutLoss() throws IOException {
        drop(
                "global/refunds.md",
                "---\nid: r1\ntitle: \"Refunds: why/when?\"\naliases: [Money back]\nowner: {team: pay} # kept\n---\nLate.\n");
        drop("global/setup.md", "\uFEFF# Setup\r\n\r\nFor everyone.\r\n");
        drop("global/broken.md", "---\ntags: [red\n---\nStill wanted.\n");
        drop("projects/shop/a/old.md", "---\ntitle: Setup\nvalid_to: 2020-01-01\n---\nExpired.\n");
        drop("projects/shop/a/new.md", "---\ntitle: Setup\n---\nFor the shop.\n");
        drop("projects/shop/hub.md", """
                [[Refunds: why/when?]] [[r1#Part|this]] [[Refunds why-when#Part|this]] [[Setup]] [[Nowhere]] `[[r1]]`
                [a file](../../global/refunds.md#top)

                | [[Money back]] |
                """);

        assertThat(export().get("exported").asInt()).isEqualTo(6);

        assertThat(vault.resolve("global/Refunds why-when.md")).exists();
        assertThat(vault.resolve("projects/shop/Setup.md")).content().contains("For the shop.");
        assertThat(vault.resolve("projects/shop/hub.md"))
                .content()
                .contains(
                        "[[Refunds why-when|Refunds: why/when?]] [[Refunds why-when#Part|this]]",
                        "[[projects/shop/Setup|Setup]] [[Nowhere]] `[[r1]]`",
                        "(../../global/Refunds%20why-when.md#top)",
                        "| [[Refunds why-when\\|Money back]] |");
        assertThat(importVault().get("unchanged").asInt()).isEqualTo(6);
        assertThat(commits()).isEqualTo(1);
        Map<String, JsonNode> before = allNotes();
        environment.put("LOREKEEP_HOME", home.resolve("second").toString());
        assertThat(importVault().get("skipped")).isEmpty();
        assertThat(allNotes()).hasSize(6).isEqualTo(before);
    }

    @Test
    void exportingAgainTouchesOnlyItsOwnUnchangedFiles() throws IOException {
        for (String name : List.of("Updated", "Edited", "Gone", "Gone but edited", "Taken")) {
            drop("global/" + name + ".md", "First " + name + ".\n");
        }
        Path taken = write(vault.resolve("global/Taken.md"), "Mine.\n");
        export();
        Path edited = write(vault.resolve("global/Edited.md"), "Mine too.\n");
        write(vault.resolve("global/Gone but edited.md"), "Mine as well.\n");
        drop("global/Updated.md", "Second.\n");
        drop("global/Edited.md", "Second too.\n");
        Files.delete(notes.resolve("global/Gone.md"));
        Files.delete(notes.resolve("global/Gone but edited.md"));

        JsonNode again = export();

        assertThat(again.get("skipped").findValuesAsText("path"))
                .containsExactly("global/Edited.md", "global/Gone but edited.md");
        assertThat(taken).hasContent("Mine.");
        assertThat(edited).hasContent("Mine too.");
        assertThat(vault.resolve("global/Updated.md")).content().endsWith("Second.\n");
        assertThat(vault.resolve("global/Gone.md")).doesNotExist();
        assertThat(filesIn(vault.resolve("global"))).hasSize(5);
    }

    @Test
    void anEditInObsidianComesBackAndACopyIsANewNote() throws IOException {
        Path original = write(home.resolve("plan.md"), "---\ntitle: \"Plan: A\"\n---\nSee [[Plan: A]].\n");
        run("import", original.toString()).succeeded();
        export();
        Path file = vault.resolve("global/Plan A.md");
        Files.copy(file, vault.resolve("global/Plan A 1.md"));
        write(file, Files.readString(file) + "Added there.\n");

        assertThat(run("import", vault.toString()).succeeded()).contains("Imported 1 note into global; 1 updated");

        assertThat(run("import", original.toString()).succeeded()).contains("was edited here");
        assertThat(notes.resolve("global/plan-a.md")).content().endsWith("See [[Plan: A]].\nAdded there.\n");
        assertThat(export().get("skipped")).isEmpty();
    }

    @Test
    void linksAndTheStoreAreNeverWrittenThrough() throws IOException {
        drop("global/one.md", "One.\n");
        drop("projects/shop/two.md", "Two.\n");
        Path outside = Files.createDirectory(home.resolve("outside"));
        Files.createSymbolicLink(Files.createDirectory(vault).resolve("global"), outside);

        assertThat(run("export", vault.toString(), "--project", "shop").succeeded())
                .contains("Exported 1 note")
                .doesNotContain("left alone");
        assertThat(export().get("skipped").findValuesAsText("path")).containsExactly("global");

        assertThat(outside).isEmptyDirectory();
        Path alias = Files.createSymbolicLink(home.resolve("alias"), notes);
        assertThat(run("export", alias.resolve("out").toString()).err()).contains("invalid", "own notes folder");
        assertThat(notes.resolve("out")).doesNotExist();
    }

    @Test
    void importedLinksStayAmongTheirOwnNotesWhenTitlesAreTaken() throws IOException {
        drop("global/mine.md", "# Setup\nMine.\n");
        Path source = home.resolve("source");
        Files.createDirectories(source.resolve(".obsidian"));
        for (String name : List.of("Setup", "a/Index", "b/Index")) {
            write(source.resolve(name + ".md"), "The vault's " + name + ".\n");
        }
        write(source.resolve("b/Page.md"), "[[Setup]] [[Index]] ![[plan.png]] [[Nowhere]]\n");
        run("import", source.toString()).succeeded();

        JsonNode page = run("fetch", "Page", "--json").json().get("metadata");

        assertThat(page.get("links").findValuesAsText("title")).containsExactly("Setup (2)", "Index (2)");
        assertThat(page.get("broken_links")).hasToString("[\"Nowhere\"]");
        export();
        assertThat(vault.resolve("global/Page.md")).content().contains("[[Setup (2)|Setup]] [[Index (2)|Index]]");
    }

    @Test
    void aSuccessorImportedUnderANewIdStillReplacesItsPredecessor() throws IOException {
        drop("projects/shop/old.md", "---\nid: old\ntitle: Port\ncreated_at: 2020-01-01\n---\n80.\n");
        drop("projects/shop/new.md", "---\nid: new\ntitle: Port\nsupersedes: [old]\n---\n443.\n");
        export();

        run("import", vault.toString(), "--project", "copy").succeeded();

        assertThat(run("list", "copy", "--json").json().findValuesAsText("title"))
                .containsExactly("Port");
        assertThat(run("import", vault.toString(), "--project", "copy").succeeded())
                .contains("2 already there");
    }

    private JsonNode export() {
        return run("export", vault.toString(), "--json").json();
    }

    private JsonNode importVault() {
        return run("import", vault.toString(), "--json").json();
    }

    private Map<String, JsonNode> allNotes() throws IOException {
        Server server = restart();
        Map<String, JsonNode> all = new TreeMap<>();
        for (String id : server.call("list", "valid_at", "any").findValuesAsText("id")) {
            ObjectNode note = (ObjectNode) server.fetch(id);
            // A file that was written by hand gains these keys, which the result has at its top as well.
            note.withObject("metadata").remove(List.of("id", "title"));
            all.put(id, note.without(List.of("url", "revision", "notice")));
        }
        return all;
    }
}
