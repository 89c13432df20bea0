package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import dev.lorekeep.testing.WebProcess;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Input at the limits and far past them, in a heap of 512 MB. */
class LimitsIT extends UserTest {
    private static final int MIB = 1 << 20;
    private static final String MILLIONS_OF_LISTS = "[" + "[[[[[[[[]]]]]]]],".repeat(480_000) + "[]]";

    private List<String> java;

    /** The launcher takes no options for Java, so this starts what it built. */
    @BeforeEach
    void findBuild() throws IOException {
        List<String> build = Files.readAllLines(Path.of(".build/current"));
        java = List.of(
                build.get(1),
                "@" + LAUNCHER.resolveSibling("jvm.options"),
                "-Xmx512m",
                "-XX:AOTCache=" + build.get(0) + "/start.aot",
                "-Dlorekeep.launcher=" + LAUNCHER,
                "-jar",
                build.get(0) + "/quarkus-app/quarkus-run.jar");
        keywordsOnly();
    }

    @Override
    protected ProcessBuilder command(String... arguments) {
        ProcessBuilder command = super.command(arguments);
        command.command().removeFirst();
        command.command().addAll(0, java);
        return command;
    }

    @Test
    void aServerRefusesWhatIsTooLargeAndGoesOn() throws IOException {
        makeHuge(drop("global/huge.md", "# Huge\n"));
        Server server = start();
        String call = "{\"jsonrpc\":\"2.0\",\"method\":\"tools/call\",";
        server.sendLine(call + "\"params\":" + MILLIONS_OF_LISTS + ",\"id\":\"many\"}");
        server.sendLine(call + "\"params\":\"" + "a".repeat(30 * MIB) + "\",\"id\":\"long\"}");
        server.sendLine(call + "\"id\":\"deep\",\"params\":" + "[".repeat(MIB));

        for (String id : List.of("many", "long", "deep")) {
            assertThat(Server.await(server.replyTo(id)).at("/content/0/text").asText())
                    .startsWith("too_large: ");
        }
        assertThat(server.refusal("list", "tags", MILLIONS_OF_LISTS)).startsWith("too_large: ");
        assertThat(server.refusal("list", "kind", "ﷺ".repeat(2 * MIB))).startsWith("too_large: kind");
        assertThat(server.refusal("remember", "text", "a".repeat(MIB + 1))).startsWith("too_large: ");
        String id = server.save("Still here.");
        assertThat(server.listed()).containsExactly(id);
    }

    @Test
    void soDoesOneOverHttp() throws IOException {
        String token = "t".repeat(40);
        environment.put("LOREKEEP_TOKEN", token);
        String lists =
                "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\",\"params\":{\"a\":[" + "[],".repeat(MIB) + "[]]}}";
        try (WebProcess web = new WebProcess(command("serve"), log()).ready()) {
            assertThat(web.as(token).body(lists).post("/api/notes").statusCode())
                    .isEqualTo(413);
            assertThat(web.as(token)
                            .accept("application/json, text/event-stream")
                            .body(lists)
                            .post("/mcp")
                            .asString())
                    .contains("-32700");
            assertThat(web.as(token).get("/api/notes").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void theLargestNotesOfTheWorstShapesAreSavedAndFound() throws IOException {
        Server server = start();
        for (String unit : List.of("a", "[[]()", "> ", "- a\n")) {
            String word = "shape" + unit.length();
            String text = word + " [[link]]\n\n" + unit.repeat((MIB - 20) / unit.length());
            String id = server.save(text, "title", word);
            assertThat(server.find(word)).as(unit).startsWith(id);
        }
    }

    @Test
    void endlessStandardInputIsRefused() throws IOException {
        Files.createDirectories(notes);
        Path zeros = makeHuge(home.resolve("zeros"));
        Path lists = write(home.resolve("lists"), "{\"prompt\":" + MILLIONS_OF_LISTS + "}");

        assertThat(Run.of(command("remember", "-").redirectInput(zeros.toFile()), "")
                        .err())
                .startsWith("too_large: ");
        assertThat(Run.of(command("hook", "start").redirectInput(lists.toFile()), "")
                        .succeeded())
                .isEqualTo("{}\n");
    }

    @Test
    void hugeFilesAreNamedAndLeftAlone() throws IOException {
        write(home.resolve("vault/a.md"), "A note.");
        makeHuge(home.resolve("vault/.lorekeep-export.json"));
        write(home.resolve("graph.json"), MILLIONS_OF_LISTS);
        Path settings = write(home.resolve(".cursor/mcp.json"), "{\"a\":" + MILLIONS_OF_LISTS + "}");

        assertThat(run("import", "vault").err()).startsWith("invalid: ").contains(".lorekeep-export.json");
        assertThat(run("import", "graph.json").err()).startsWith("too_large: ");
        Run install = run("install", "--client", "cursor");
        assertThat(install.out() + install.err()).contains("mcp.json was left alone: it is too large");
        assertThat(settings).hasSize(MILLIONS_OF_LISTS.length() + 6);
        makeHuge(drop(".gitignore", ""));
        assertThat(run("remember", "A fact.").err()).contains(".gitignore is over 2 MiB");
        makeHuge(home.resolve(".lorekeep/config.properties"));
        assertThat(run("list").err()).contains("config.properties is over 1 MiB");
    }

    @Test
    void aCapturePassesOverALineThatWouldFillTheHeap() throws IOException {
        write(
                home.resolve("talk.jsonl"),
                "{\"role\":\"user\",\"content\":[" + "{\"text\":\"a\"},".repeat(3_000_000) + "{}]}\n"
                        + "{\"role\":\"user\",\"content\":\"Hello\"}\n");

        assertThat(run("capture", "talk.jsonl").succeeded()).contains("Captured 1 note", "oversized line: 1");
    }

    /** Five gigabytes that take no room on the disk. */
    private static Path makeHuge(Path file) throws IOException {
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(5L << 30);
        }
        return file;
    }
}
