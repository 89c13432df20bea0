package dev.lorekeep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.PlainOnly;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WritingIT extends UserTest {
    @BeforeEach
    void withoutTheModel() {
        keywordsOnly();
    }

    @Test
    void aTitleIsTakenOnceEvenByAHandMadeFile() throws IOException {
        Path handMade = drop("global/how-we-ship.md", "# Shipping steps\n\nTag first.\n");
        Server server = start();
        Path saved = fileOf(server, server.save("Tag first.", "title", "Release steps"));
        String before = Files.readString(saved) + Files.readString(handMade);

        assertThat(server.refusal("remember", "title", "Release steps", "text", "Build first."))
                .startsWith("exists: ");
        assertThat(server.refusal("remember", "title", "Shipping steps", "text", "Build first."))
                .startsWith("exists: ");

        assertThat(Files.readString(saved) + Files.readString(handMade)).isEqualTo(before);
        assertThat(noteFiles()).hasSize(2);
    }

    @Test
    void savingTheSameTextAgainGivesTheSameNote() throws IOException {
        String text = "The staging queue drains at noon.";
        Server server = start();
        String id = server.save(text);
        assertThat(server.save(text)).isEqualTo(id);

        JsonNode third = restart().call("remember", "text", text);

        assertThat(third.get("id").asText()).isEqualTo(id);
        assertThat(third.get("created").asBoolean()).isFalse();
        assertThat(noteFiles()).hasSize(1);
        assertThat(commits()).isEqualTo(1);
        assertThat(Run.git(readable(notes), "show", "HEAD:.lorekeep/format")).isEqualTo("1");
    }

    @Test
    @PlainOnly
    void replacingTheTextNeverOverwritesAHandEdit() throws IOException {
        Server server = start();
        String id = server.save("First line.");
        String revision = server.fetch(id).get("revision").asText();
        Files.writeString(fileOf(server, id), "Written by hand.\n", StandardOpenOption.APPEND);

        assertThat(server.refusal("edit", "id", id, "text", "New.", "revision", revision))
                .startsWith("stale: ");
        assertThat(server.refusal("edit", "id", id, "text", "New.")).startsWith("stale: ");
        assertThat(server.text(id)).isEqualTo("First line.\nWritten by hand.");

        server.call(
                "edit", "id", id, "text", "New.", "revision", server.fetch(id).get("revision"));
        assertThat(server.text(id)).isEqualTo("New.");
    }

    @Test
    void titlesAndProjectsCannotLeaveTheirFolder() throws IOException {
        Server server = start();
        for (String title : List.of("Read/write split", "a\\b", "../../outside")) {
            String id = server.save("About " + title, "title", title, "project", "db");
            assertThat(server.fetch(id).get("title").asText()).isEqualTo(title);
            assertThat(server.fetch(id).at("/metadata/path").asText()).matches("projects/db/[^/]+");
        }
        assertThat(server.refusal("remember", "text", "Out.", "project", "../elsewhere"))
                .startsWith("invalid: ");
        stopServers();
        assertThat(filesIn(home).stream().filter(file -> file.toString().endsWith(".md")))
                .hasSize(isEncrypted() ? 0 : 3);
        assertThat(Run.git(readable(notes), "ls-files", "*.md").lines())
                .hasSize(3)
                .allMatch(path -> path.startsWith("projects/db/"));
    }

    @Test
    @PlainOnly
    void aLinkedProjectFolderIsNotWrittenThrough() throws IOException {
        Path outside = Files.createDirectory(home.resolve("outside"));
        drop("projects/other/a.md", "A note.");
        Files.createSymbolicLink(notes.resolve("projects/linked"), outside);

        assertThat(start().refusal("remember", "text", "Out.", "project", "linked"))
                .startsWith("invalid: ")
                .contains("link");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void titlesInAnyScriptGetFilesOfTheirOwn() throws IOException {
        Server server = start();
        for (String title : List.of("缓存策略", "배포 순서", "🦊🦊", "???")) {
            String id = server.save("Text of " + title, "title", title);
            assertThat(server.fetch(id).get("title").asText()).isEqualTo(title);
        }
        assertThat(Run.git(readable(notes), "ls-tree", "--name-only", "HEAD:global")
                        .lines())
                .hasSize(4)
                .allMatch(name -> name.matches("[^.].*\\.md"));
    }

    @Test
    void titlesThatDifferOnlyInCaseOrUnicodeFormAreTheSame() throws IOException {
        drop("global/Menu.md", "# Lunch\n");
        Server server = start();
        server.save("One.", "title", "Crème menu");

        assertThat(server.refusal("remember", "text", "Two.", "title", "CRÈME MENU"))
                .startsWith("exists: ");
        assertThat(server.refusal("remember", "text", "Three.", "title", "Cre\u0300me menu"))
                .startsWith("exists: ");

        server.save("Four.", "title", "menu");
        assertThat(Run.git(readable(notes), "ls-tree", "--name-only", "HEAD:global")
                        .toLowerCase(Locale.ROOT)
                        .lines())
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void fileNamesAreShortAndLegalOnWindows() throws IOException {
        Server server = start();
        for (String title : List.of("Aux", "com1.notes", "Why not.", "請".repeat(119) + "甲", "請".repeat(119) + "乙")) {
            String id = server.save("Text of " + title, "title", title);
            assertThat(server.fetch(id).get("title").asText()).isEqualTo(title);
        }
        assertThat(Run.git(readable(notes), "ls-tree", "--name-only", "HEAD:global")
                        .lines())
                .hasSize(5)
                .allMatch(name -> name.getBytes(UTF_8).length < 100)
                .noneMatch(name -> name.matches("(?i)(aux|com1)\\..*|.*[<>:\"|?*].*|.*\\.\\.md"));
    }

    @Test
    void titlesThatLookLikeYamlStayText() throws IOException {
        List<String> titles = List.of("Plan: part two", "Fix #41 first", "*draft*", "no", "1.10");
        Server server = start();
        titles.forEach(title -> server.save("Text of " + title, "title", title));
        stopServers();
        run("reindex").succeeded();

        assertThat(run("list", "--json").json().findValuesAsText("title")).containsExactlyInAnyOrderElementsOf(titles);
        assertThat(readable(notes).resolve("global/no.md")).content().contains("title: \"no\"\n");
        run("doctor").succeeded();
    }

    @Test
    void aSecretIsRefusedAndLeavesNoTrace() throws IOException {
        environment.put("LOREKEEP_LOG", "debug");
        Server server = start();
        String id = server.save("Harmless. gh");
        List<String> refusals = new ArrayList<>();
        for (String secret : List.of(Examples.token(), Examples.privateKey())) {
            refusals.add(server.refusal("remember", "text", "Use " + secret));
            refusals.add(server.refusal("remember", "text", "Fine.", "title", secret));
            refusals.add(server.refusal("remember", "text", "Fine.", "tags", List.of(secret)));
            refusals.add(server.refusal("edit", "id", id, "append", secret));
            refusals.add(server.refusal("forget", "id", id, "reason", secret));
        }
        refusals.add(server.refusal(
                "edit",
                "id",
                id,
                "edits",
                List.of(Map.of("old", "gh", "new", "ghp_|"), Map.of("old", "|", "new", Examples.random(36)))));
        stopServers();

        assertThat(refusals).allMatch(refusal -> refusal.startsWith("secret: "));
        StringBuilder everything = new StringBuilder(refusals + git("cat-file", "--batch-all-objects", "--batch"));
        for (Path file : filesIn(home.getParent())) {
            everything.append(Files.readString(file, ISO_8859_1));
        }
        assertThat(everything).doesNotContain(Examples.random(36), Examples.random(64));
    }

    @Test
    void hashesAndTalkOfPasswordsAreNoSecrets() throws IOException {
        String text = "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8, run 123e4567-e89b-12d3-a456-426614174000 of "
                + "disk-usage-report-for-the-nightly-build. The password is rotated monthly.";
        Server server = start();
        assertThat(server.text(server.save(text))).isEqualTo(text);
    }

    @Test
    void madeTitlesNeverCollide() throws IOException {
        Server server = start();
        List<String> titles = IntStream.range(0, 25)
                .mapToObj(i -> server.call("remember", "text", "Standup\n\nDay " + i)
                        .get("title")
                        .asText())
                .toList();
        assertThat(titles).doesNotHaveDuplicates().startsWith("Standup", "Standup (2)");
    }

    @Test
    void aNearDuplicateIsPointedOut() throws IOException {
        Server server = start();
        String first = server.save("Production deploys happen on Tuesdays after the standup.");
        server.save("The coffee machine is descaled on Tuesdays.");

        JsonNode second = server.call("remember", "text", "Production deploys happen on Thursdays after the standup.");

        assertThat(second.get("similar").findValuesAsText("id")).containsExactly(first);
    }

    @Test
    void inputPastALimitIsRefusedAndInputAtItIsKept() throws IOException {
        Server server = start();
        String largest = "word ".repeat(1 << 20).substring(0, 1 << 20);
        List<String> tags = IntStream.range(0, 65).mapToObj(i -> "tag" + i).toList();

        assertThat(List.of(
                        server.refusal("remember", "text", largest + "!"),
                        server.refusal("remember", "text", largest.repeat(20)),
                        server.refusal("remember", "text", "Tagged.", "tags", tags),
                        server.refusal("search", "query", "a".repeat(10_001)),
                        server.refusal("search", "query", "word", "limit", 101)))
                .allMatch(refusal -> refusal.startsWith("too_large: "));
        String id = server.save(largest, "tags", tags.subList(0, 64));
        assertThat(server.refusal("edit", "id", id, "append", "more")).startsWith("too_large: ");
        assertThat(server.find("word " + "a".repeat(9_995))).containsExactly(id);
        assertThat(server.call("context", "task", "word ".repeat(10_000)).has("text"))
                .isTrue();
    }

    @Test
    @PlainOnly
    void aNewerStoreFormatIsReadButNotWritten() throws IOException {
        String id = start().save("From before the upgrade.");
        stopServers();
        drop(".lorekeep/format", "2\n");
        git("commit", "-qam", "Upgrade");

        Server server = start();
        assertThat(server.text(id)).isEqualTo("From before the upgrade.");
        assertThat(server.refusal("remember", "text", "After."))
                .startsWith("unavailable: ")
                .contains("upgrade Lorekeep");
    }

    @Test
    void theUsersGitSettingsNeitherApplyNorChange() throws IOException {
        String settings = "[commit]\n\tgpgsign = true\n[core]\n\tautocrlf = true\n";
        write(home.resolve(".gitconfig"), settings);

        run("remember", "Saved unsigned.").succeeded();

        assertThat(home.resolve(".gitconfig")).hasContent(settings);
        assertThat(home.resolve(".config")).doesNotExist();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(notes.getParent())))
                .isEqualTo("rwx------");
    }
}
