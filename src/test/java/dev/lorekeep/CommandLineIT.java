package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandLineIT extends UserTest {
    @Test
    void jsonOutputIsTheToolsResult() throws IOException {
        keywordsOnly();
        String id = run("remember", "Alpha beta.", "--tags", "a,b", "--pinned", "--json")
                .json()
                .get("id")
                .asText();
        Server server = start();

        assertThat(run("fetch", id, "--json").json()).isEqualTo(server.fetch(id));
        assertThat(run("search", "alpha", "beta", "--tags", "b", "--limit", "3", "--json")
                        .json())
                .isEqualTo(server.call("search", "query", "alpha beta"));
        for (String tool : List.of("list", "history", "context")) {
            assertThat(run(tool, "--json").json()).isEqualTo(server.call(tool));
        }
    }

    @Test
    void aCommandMakesItsNotesVectorsBeforeItExits() {
        run("remember", "A long note. ".repeat(3_000)).succeeded();
        assertThat(run("stats", "--json").json().get("pending").asInt()).isZero();
    }

    @Test
    void textComesFromStandardInputOrStartsWithADash() {
        keywordsOnly();
        String id = Run.of(command("remember", "-", "--title", "Steps", "--json"), "\uFEFFOne\r\nTwo\r\n")
                .json()
                .get("id")
                .asText();
        run("edit", "Steps", "--append", "- three", "--pinned", "false").succeeded();
        run("edit", id, "--edits", "[{\"old\": \"One\", \"new\": \"@one, first\"}]")
                .succeeded();
        run("remember", "--kind", "lesson", "--", "- a list item").succeeded();
        run("remember", "--pinned", "Pinned text").succeeded();

        assertThat(run("fetch", id, "--json").json().get("text").asText()).isEqualTo("@one, first\nTwo\n- three");
        assertThat(run("search", "-item").succeeded()).contains("- a list item");
        assertThat(run("fetch", "Pinned text").succeeded()).contains("pinned: true");
    }

    @Test
    void failuresExitOneAndWrongUsageExitsTwo() {
        keywordsOnly();
        Run failed = run("fetch", "nothing", "--json");
        assertThat(List.of(failed.status(), failed.out())).containsExactly(1, "");
        assertThat(failed.err()).startsWith("not_found: ");
        assertThat(run("search").status()).isEqualTo(2);
    }

    @Test
    void helpNamesEveryCommandThatTheReferenceDoesAndTouchesNothing() throws IOException {
        String reference = Files.readString(Path.of("docs/reference.md"));
        List<String> commands = run("--help")
                .succeeded()
                .lines()
                .filter(line -> line.startsWith("  "))
                .map(line -> line.strip().split(" ", -1)[0])
                .toList();

        assertThat(commands).hasSize(30).allSatisfy(name -> {
            assertThat(runInProcess(name, "--help").succeeded()).startsWith("Usage: lorekeep " + name);
            assertThat(reference).contains("`" + name);
        });
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aNoteCannotDriveTheTerminal() {
        keywordsOnly();
        run("remember", "Title \u001b]0;owned\u0007 and \u001b[2J text", "--title", "Escapes")
                .succeeded();
        assertThat(run("fetch", "Escapes").succeeded()).contains("owned").doesNotContain("\u001b", "\u0007");
    }

    @Test
    void settingsComeFromTheFileAndThenFromVariables() throws IOException {
        environment.put("LOREKEEP_HOME", "~/other place");
        write(
                home.resolve("other place/config.properties"),
                "\uFEFFProject = from-file\r\nembedding=off\r\nembeding.url=x\r\n");

        assertThat(run("remember", "One.").succeeded()).contains("in from-file");
        assertThat(run("doctor").out()).contains("unknown key embeding.url");
        environment.put("LOREKEEP_PROJECT", "from-variable");
        assertThat(run("remember", "Two.").succeeded()).contains("in from-variable");
        environment.put("LOREKEEP_EMBEDDING", "maybe");
        assertThat(run("list").err()).startsWith("invalid: LOREKEEP_EMBEDDING is <maybe>");
    }

    @Test
    void aStoreThatCannotBeOpenedSaysSo() throws IOException {
        environment.put("LOREKEEP_HOME", write(home.resolve("a-file"), "").toString());
        assertThat(run("list").err()).startsWith("unavailable: ").contains("a-file");
        assertThat(start().refusal("list")).startsWith("unavailable: ");
    }
}
