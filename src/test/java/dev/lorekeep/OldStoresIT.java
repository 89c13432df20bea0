package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import dev.lorekeep.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The stores that each released version wrote, through {@code src/test/stores/write.py}, must open whole. */
class OldStoresIT extends SyncTest {
    private static final String ARCHIVE = ".tar.gz";

    static List<Path> archives() throws IOException {
        return filesIn(Path.of("src/test/stores")).stream()
                .filter(file -> file.toString().endsWith(ARCHIVE))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("archives")
    void itAnswersAsItDidWithItsOwnIndexAndWithANewOneAndGoesOnWorking(Path archive) throws IOException {
        unpack(archive);
        JsonNode answers =
                Server.parse(Files.readString(Path.of(archive.toString().replace(ARCHIVE, ".json"))));
        String head = git("rev-parse", "HEAD");

        assertReadsWhole(start(), answers);
        stopServers();
        Tools.run("rm", "-r", notes.resolveSibling("index").toString());
        Server server = start();
        assertReadsWhole(server, answers);
        assertThat(git("rev-parse", "HEAD")).as("reading changes nothing").isEqualTo(head);

        assertKeepsWriting(server);
        stopServers();
        assertRemembersWhatWasSettled();
        run("sync").succeeded();
        assertThat(Run.git(remote, "rev-parse", "HEAD")).isEqualTo(git("rev-parse", "HEAD"));
        run("doctor").succeeded();
        assertHealthy();
    }

    private void unpack(Path archive) throws IOException {
        environment.remove("LOREKEEP_EMBEDDING");
        Tools.run("rm", "-r", remote.toString());
        Tools.run("tar", "-xzof", archive.toString(), "-C", remote.getParent().toString());
        write(home.resolve(".gitconfig"), "[url \"" + remote + "\"]\ninsteadOf = /lorekeep-fixture/remote.git\n");
    }

    private static void assertReadsWhole(Server server, JsonNode answers) {
        assertThat(answers).isNotEmpty();
        for (JsonNode answer : answers) {
            Object[] arguments = answer.get("arguments")
                    .propertyStream()
                    .flatMap(argument -> Stream.of(argument.getKey(), argument.getValue()))
                    .toArray();
            String tool = answer.get("tool").asText();
            assertHas(server.call(tool, arguments), answer.get("result"), tool + answer.get("arguments"));
        }
        server.awaitVectors();
        assertThat(server.find("which type represents prices", "project", "*").getFirst())
                .isEqualTo(idOf(server, "Money"));
        assertThat(server.find("東京", "project", "*").getFirst()).isEqualTo(idOf(server, "Reading list"));
    }

    /** A later version may add keys to a result, and nothing else. */
    private static void assertHas(JsonNode actual, JsonNode expected, String place) {
        if (expected.isObject()) {
            expected.forEachEntry((key, value) -> assertHas(actual.path(key), value, place + "/" + key));
        } else if (expected.isArray() && actual.isArray()) {
            assertThat(actual).as(place).hasSameSizeAs(expected);
            for (int i = 0; i < expected.size(); i++) {
                assertHas(actual.get(i), expected.get(i), place + "/" + i);
            }
        } else {
            assertThat(actual.toString()).as(place).isEqualTo(expected.toString());
        }
    }

    private void assertKeepsWriting(Server server) throws IOException {
        assertThat(projectOfANoteFor(server, "")).as("config.properties").isEqualTo("inbox");
        assertThat(projectOfANoteFor(server, repository("clone", "git@example.com:acme/storefront.git")))
                .as("the tie of a remote")
                .isEqualTo("shop");

        String byHand = idOf(server, "On call");
        JsonNode owner = server.fetch(byHand).at("/metadata/owner");
        server.call("edit", "id", byHand, "append", "Ring twice.");
        assertThat(server.text(byHand)).contains("the list", "Ring twice.");
        assertThat(server.fetch(byHand).at("/metadata/owner")).isEqualTo(owner).hasToString("\"Zoë\"");
    }

    private void assertRemembersWhatWasSettled() {
        String head = git("rev-parse", "HEAD");
        run("import", "vault", "--project", "kitchen").succeeded();
        run("capture", "chat.txt", "--project", "chats").succeeded();
        assertThat(git("rev-parse", "HEAD"))
                .as("nothing comes in twice, and the purged exchange stays out")
                .isEqualTo(head);
        assertThat(run("tidy", "--project", "shop", "--json")
                        .json()
                        .get("findings")
                        .valueStream()
                        .filter(finding -> finding.get("kind").asText().matches("conflict|contradiction"))
                        .toList()
                        .toString())
                .contains("Lunch (conflict", "printer")
                .as("the dismissed finding")
                .doesNotContain("gateway");
    }

    private static String projectOfANoteFor(Server server, Object project) {
        return server.call("remember", "text", "Written by a later version.", "project", project.toString())
                .get("project")
                .asText();
    }

    private static String idOf(Server server, String title) {
        return server.call("list", "project", "*", "limit", 100)
                .get("notes")
                .valueStream()
                .filter(note -> note.get("title").asText().equals(title))
                .findFirst()
                .orElseThrow()
                .get("id")
                .asText();
    }
}
