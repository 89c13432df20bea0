package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.EncryptionTest;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.WebProcess;
import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/** Nothing that is said to an encrypted store is left in clear. */
class EncryptionIT extends EncryptionTest {
    @Test
    void noMarkerWordIsInAnyFileNameObjectOrLogAtHomeOrAtTheRemote() throws IOException {
        environment.remove("LOREKEEP_EMBEDDING");
        environment.put("LOREKEEP_LOG", "trace");
        Run init = run("init", "--encrypt");
        assertThat(init.err()).containsOnlyOnce("BACK UP THE KEY");
        assertThat(run("init", "--encrypt").err()).doesNotContain("BACK UP");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(keyFile())))
                .isEqualTo("rw-------");
        join("laptop");
        folder = repository("zebrashop", "git@example.com:zebraowner/zebrashop.git");

        Server server = start();
        String id = server.save(
                "The zebratext is kept cold. See [[zebralink]].",
                "title",
                "zebratitle",
                "summary",
                "zebrasummary",
                "kind",
                "zebrakind",
                "tags",
                List.of("zebratag"),
                "source",
                "zebrasource");
        String gone = server.save("Only zebraonce.", "project", "zebraproject");
        server.save("One zebraload.", "tags", List.of("zebrabulk"));
        server.save("Another zebraheap.", "tags", List.of("zebrabulk"));
        server.call("edit", "id", id, "append", "And zebramore.");
        server.call("forget", "id", gone, "reason", "zebrareason");
        server.awaitVectors();
        assertThat(server.call("context", "task", "where is the zebratext kept cold", "session", "zebrasession")
                        .get("ids"))
                .hasSize(1);
        stopServers();
        write(folder.resolve("zebrafile.md"), "---\nzebrakey: zebravalue\n---\n# zebraheading\n");
        run("import", "zebrafile.md").succeeded();
        write(folder.resolve("zebrachat.txt"), "User: A zebraquestion?\nAssistant: A zebraanswer.\n");
        assertThat(run("capture", "zebrachat.txt").succeeded()).contains("Captured 1 note");
        assertThat(run("forget", "--tags", "zebrabulk", "--reason", "zebrareason", "--json")
                        .json()
                        .get("notes"))
                .hasSize(2);
        dismissInThePages(id);
        run("reindex").succeeded();
        assertThat(run("search", "refrigerated storage").succeeded()).contains("zebratitle");
        sync("laptop");

        assertShowsNothing();
        assertThat(log()).content().doesNotContain("zebrat", "zebrao", "zebrar", "zebram");
        assertHealthy();
    }

    @Test
    void theEditorsTextIsSavedOrKeptAndItsFileRemoved() throws IOException {
        run("init", "--encrypt").succeeded();
        String text = "A zebra.\n".repeat(6_000);
        Run.of(command("remember", "-", "--title", "Plan"), text).succeeded();
        Path scratch = Files.createDirectory(home.resolve("in memory"));
        environment.put("XDG_RUNTIME_DIR", scratch.toString());

        environment.put("EDITOR", "echo Typed. >>");
        run("edit", "Plan", "--editor").succeeded();
        assertThat(run("fetch", "Plan", "--offset", String.valueOf(text.length() - 9))
                        .succeeded())
                .contains("A zebra.\nTyped.");
        assertThat(scratch).isEmptyDirectory();

        environment.put("EDITOR", LAUNCHER + " edit Plan --append Meanwhile. && echo Precious. >>");
        assertThat(run("edit", "Plan", "--editor").err()).contains("stale: ", "Your text is still in");
        assertThat(filesIn(scratch))
                .singleElement()
                .satisfies(file -> assertThat(file).content().endsWith("Precious.\n"));
    }

    /** Through {@code ui}, which leaves a token and a page for the browser in the home folder. */
    private void dismissInThePages(String id) throws IOException {
        environment.put("BROWSER", "true");
        int port = Tools.freePort();
        Process ui = command("ui", "--port", String.valueOf(port))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start();
        try {
            ConditionFactory patiently = Awaitility.await().atMost(Duration.ofSeconds(90));
            patiently.until(() -> Files.exists(notes.resolveSibling("open.html")));
            String token = Files.readString(notes.resolveSibling("token")).strip();
            Supplier<RequestSpecification> signedIn = () -> RestAssured.given()
                    .baseUri("http://127.0.0.1")
                    .port(port)
                    .header("Authorization", "Bearer " + token);
            patiently.until(() -> signedIn.get().get("/tidy").asString().contains("zebralink"));
            WebProcess.asForm(signedIn.get())
                    .formParams("finding", "broken_link", "ids", id, "detail", "zebradetail")
                    .post("/tidy/dismiss")
                    .then()
                    .statusCode(303);
        } finally {
            ui.destroy();
            ui.onExit().join();
        }
    }
}
