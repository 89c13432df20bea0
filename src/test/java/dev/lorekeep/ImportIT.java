package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@CommandsInProcess
class ImportIT extends UserTest {
    private Path source;

    @BeforeEach
    void withoutTheModel() {
        keywordsOnly();
        source = home.resolve("my notes");
    }

    @Test
    void importingTwiceAddsNothing() throws IOException {
        for (int i = 0; i < 12; i++) {
            write(source.resolve("note-" + i + ".md"), "# Note " + i / 2 + "\n\nText " + i / 4 + "\n");
        }
        Map<Path, String> before = snapshot();

        assertThat(importSource().get("imported").asInt()).isEqualTo(12);
        assertThat(importSource().get("unchanged").asInt()).isEqualTo(12);
        assertThat(snapshot()).isEqualTo(before);
        source = Files.move(source, home.resolve("moved"));
        assertThat(importSource().get("unchanged").asInt()).isEqualTo(12);

        assertThat(noteFiles()).hasSize(12);
        assertThat(commits()).isEqualTo(1);
    }

    @Test
    void anInterruptedImportIsFinishedByTheNextAndFillsSubfolders() throws IOException {
        for (int i = 0; i < 2_600; i++) {
            write(source.resolve("note-" + i + ".md"), "Text " + i + "\n");
        }
        Process first = command("import", source.toString())
                .redirectErrorStream(true)
                .redirectOutput(log().toFile())
                .start();
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Files.exists(notes.resolve(".git/refs/heads/main")));
        first.destroyForcibly().onExit().join();

        JsonNode second = importSource();

        assertThat(second.get("unchanged").asInt()).isGreaterThanOrEqualTo(2_000);
        assertThat(noteFiles()).hasSize(2_600);
        assertThat(noteFiles().stream()
                        .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()))
                        .values())
                .allMatch(count -> count <= 500);
        assertThat(commits()).isEqualTo(2);
        assertThat(git("status", "--porcelain")).isEmpty();
    }

    @Test
    void undoTakesBackAWholeImport() throws IOException {
        run("remember", "Here before.").succeeded();
        for (int i = 0; i < 2_100; i++) {
            write(source.resolve("note-" + i + ".md"), "Text " + i + "\n");
        }
        Run imported = run("import", source.toString(), "--project", "archive");
        assertThat(imported.succeeded()).contains("Imported 2,100 notes into archive");
        assertThat(imported.err()).contains("[################################] 2,100/2,100");

        assertThat(run("undo").succeeded()).contains("2,100 notes");

        assertThat(noteFiles()).hasSize(1);
        assertThat(run("stats", "--json").json().get("notes").asInt()).isEqualTo(1);
    }

    @Test
    void filesWithClashingNamesAllArrive() throws IOException {
        List<String> names = List.of("api/setup.md", "web/setup.md", "a/Todo.md", "b/todo.md", "会议.md", "预算.md");
        for (String name : names) {
            write(source.resolve(name), "Text of " + name + "\n");
        }

        assertThat(importSource().get("imported").asInt()).isEqualTo(6);

        assertThat(noteFiles()).hasSize(6);
        assertThat(git("grep", "-h", "^Text of", "HEAD").lines())
                .containsExactlyInAnyOrderElementsOf(
                        names.stream().map(name -> "Text of " + name).toList());
        assertThat(run("list", "--json").json().findValuesAsText("title"))
                .contains("setup", "setup (2)", "Todo", "todo (2)");
    }

    @Test
    void linksToolFoldersAndSecretsStayOutAndAreNamed() throws IOException {
        write(source.resolve("good.md"), "---\nid: intro\ntags: a, b\nauthor: me\n---\nGood.\n");
        write(source.resolve("deep/broken.MD"), "---\ntags: [red\n---\nStill wanted.\n");
        write(source.resolve(".git/notes.md"), "Git's.\n");
        write(source.resolve("node_modules/left-pad/README.md"), "A dependency's.\n");
        write(source.resolve("token.md"), "Use " + Examples.token() + "\n");
        Files.createSymbolicLink(source.resolve("loop"), source);
        Files.createSymbolicLink(source.resolve("outside.md"), write(home.resolve("private.md"), "Private.\n"));

        String summary = run("import", source.toString()).succeeded();

        assertThat(summary)
                .contains(
                        "Imported 2 notes",
                        "token.md: secret",
                        "loop: a link",
                        "outside.md: a link",
                        "node_modules",
                        "broken.MD, but")
                .doesNotContain(Examples.token());
        assertThat(noteFiles()).hasSize(2);
        assertThat(run("fetch", "good").succeeded()).contains("tags: [a, b]", "author: me", "imported_id: intro");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void importingAgainFollowsTheSourceButKeepsWhatWasDoneHere(boolean withOwnIds) throws IOException {
        Function<String, String> head =
                name -> withOwnIds ? "---\nid: 01JGX3V5T8Q2M7N4R6W9YBCDE" + name.length() + "\n---\n" : "";
        for (String name : List.of("changed", "edited", "forgotten")) {
            write(source.resolve(name + ".md"), head.apply(name) + "First " + name + ".\n");
        }
        importSource();
        run("edit", "edited", "--append", "Mine.").succeeded();
        run("forget", "forgotten").succeeded();
        write(source.resolve("changed.md"), head.apply("changed") + "Second.\n");
        write(source.resolve("edited.md"), head.apply("edited") + "Second too.\n");

        JsonNode again = importSource();

        assertThat(again.get("updated").asInt()).isEqualTo(1);
        assertThat(again.get("skipped").findValuesAsText("path")).containsExactly("edited.md", "forgotten.md");
        assertThat(run("fetch", "changed").succeeded()).contains("Second.");
        assertThat(run("fetch", "edited").succeeded()).contains("First edited.\nMine.");
    }

    @Test
    void renamesAndChangedKeysUpdateTheSameNote() throws IOException {
        write(source.resolve("old.md"), "Moved text.\n");
        write(source.resolve("keyed.md"), "---\nstatus: open\n---\nText.\n");
        importSource();
        String id = run("fetch", "old", "--json").json().get("id").asText();
        Files.move(source.resolve("old.md"), source.resolve("renamed.md"));
        write(source.resolve("keyed.md"), "---\nstatus: done\n---\nText.\n");
        assertThat(importSource().get("updated").asInt()).isEqualTo(2);

        write(source.resolve("renamed.md"), "Changed after the move.\n");
        write(source.resolve("old.md"), "Another file.\n");
        importSource();

        assertThat(run("fetch", id).succeeded()).contains("renamed", "Changed after the move.");
        assertThat(noteFiles()).hasSize(3);
    }

    @Test
    void aHandEditThatCannotBeCommittedIsKept() throws IOException {
        write(source.resolve("plan.md"), "First.\n");
        importSource();
        String mine = "Use " + Examples.token() + "\n";
        Path note = write(noteFiles().getFirst(), mine);
        write(source.resolve("plan.md"), "Second.\n");

        assertThat(importSource().at("/skipped/0/reason").asText()).contains("edited here");
        assertThat(note).hasContent(mine);
    }

    private JsonNode importSource() {
        return run("import", source.toString(), "--json").json();
    }

    private Map<Path, String> snapshot() throws IOException {
        Map<Path, String> files = new HashMap<>();
        for (Path file : filesIn(source)) {
            files.put(file, Files.getLastModifiedTime(file) + Files.readString(file));
        }
        return files;
    }
}
