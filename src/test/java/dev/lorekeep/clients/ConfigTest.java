package dev.lorekeep.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.testing.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    private static final JsonNode ENTRY =
            Server.parse("{\"command\": \"/My Tools/lorekeep\", \"args\": [\"mcp\"], \"env\": {\"A\": \"b\"}}");

    @Test
    void anEntryComesAndGoesInAnyLayoutOfJson() {
        for (int seed = 0; seed < 2_000; seed++) {
            Random random = new Random(seed);
            String text = gap(random) + "{"
                    + members(random, 2, "\"mcpServers\": {" + members(random, 1, "\"other\": {\"args\": []}") + "}")
                    + "}" + gap(random);
            assertComesAndGoes("mcp.json", seed % 2 == 0 ? text : text.replace("\n", "\r\n"), "/mcpServers/lorekeep");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model = \"o3\" # mine\n",
                "# top\r\n[mcp_servers.other]\r\ncommand = 'x'\r\nargs = [\r\n  \"a\", # why\r\n]\r\n\r\n# about profiles\r\n[profiles.fast]\r\nbig = 1_000\r\n",
                "mcp_servers.other.command = \"x\"\nwhen = 1979-05-27T07:32:00Z\nratio = inf\n",
                "mcp_servers = { other = { command = \"x\" } }\n",
                "text = \"\"\"\n[mcp_servers.lorekeep]\n\"\"\"\n[mcp_servers]\n\n[[list]]\n  a=1\n"
            })
    void anEntryComesAndGoesInToml(String text) {
        assertComesAndGoes("config.toml", text, "/mcp_servers/lorekeep");
    }

    @Test
    void anEntryAmidOthersGoesWithoutTheirComments() {
        Config config =
                Config.of(Path.of("a.json"), "{\n  // first\n  \"lorekeep\": 1, \"b\": 2, // second\n  \"c\": 3\n}");
        config.remove(JsonPointer.compile("/lorekeep"), config.tree());
        assertThat(config.text()).isEqualTo("{\n  // first\n   \"b\": 2, // second\n  \"c\": 3\n}");
    }

    @Test
    void serversThatTheUserCommentedOutSinceStay() {
        Config json = Config.of(Path.of("a.json"), "{\"servers\": {\n  // \"old\": 1,\n  \"lorekeep\": 1\n}}");
        json.remove(JsonPointer.compile("/servers/lorekeep"), MissingNode.getInstance());
        assertThat(json.text()).isEqualTo("{\"servers\": {\n  // \"old\": 1,\n}}");

        Config toml = Config.of(Path.of("a.toml"), "a = 1\n# [servers.old]\n[servers.lorekeep]\nb = 2\n# last\n");
        toml.remove(JsonPointer.compile("/servers/lorekeep"), MissingNode.getInstance());
        assertThat(toml.text()).isEqualTo("a = 1\n# [servers.old]\n# last\n");
    }

    @Test
    void thousandsOfCommentsInARowAreRefusedInToml() {
        assertThatThrownBy(() -> Config.of(Path.of("a.toml"), "# off\n".repeat(5_000)))
                .hasMessageStartingWith("too_large: ");
    }

    @Test
    void aRefusalQuotesNoValue() {
        assertThatThrownBy(() -> Config.of(Path.of("a.json"), "{\"a\": hunter2}"))
                .hasMessageEndingWith("line 1 (Unrecognized token)");
        assertThatThrownBy(() -> Config.of(Path.of("a.toml"), "a = 1 hunter2"))
                .hasMessageEndingWith("line 1, column 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\": 1", "[]", "{\"a\": 1, \"a\": 2}", "{} {}", "{\"mcpServers\": []}"})
    void whatIsBrokenOrAmbiguousIsRefused(String text) {
        assertThatThrownBy(() ->
                        Config.of(Path.of("a.json"), text).put(JsonPointer.compile("/mcpServers/lorekeep"), ENTRY))
                .isInstanceOf(LorekeepException.class)
                .hasMessageStartingWith("invalid: ");
    }

    private static void assertComesAndGoes(String name, String text, String at) {
        Config config = Config.of(Path.of(name), text);
        JsonNode original = config.tree();
        JsonPointer path = JsonPointer.compile(at);
        config.put(path, ENTRY);

        Config read = Config.of(Path.of(name), config.text());
        assertThat(read.tree().at(path)).as(text).isEqualTo(ENTRY);
        if (text.contains("\r\n")) {
            assertThat(config.text().replace("\r\n", "")).doesNotContain("\n");
        }
        read.remove(path, original);
        assertThat(read.text()).as(config.text()).isEqualTo(text);
    }

    private static String members(Random random, int depth, String last) {
        List<String> members = new ArrayList<>(List.of(last));
        for (int i = random.nextInt(3); i > 0; i--) {
            members.add("\"key" + i + "\"" + gap(random) + ":" + gap(random) + value(random, depth));
        }
        Collections.shuffle(members, random);
        return members.stream()
                        .map(member -> gap(random) + member + gap(random))
                        .collect(Collectors.joining(","))
                + (random.nextInt(3) == 0 ? "," + gap(random) : "");
    }

    private static String value(Random random, int depth) {
        List<String> values = List.of("1.50", "-2e3", "true", "null", "\"a \\\" // , } é🦊\"", "[]", "[1, 2,]", "{ }");
        return depth > 0 && random.nextInt(4) == 0
                ? "{" + members(random, depth - 1, "\"mcpServers\": 1") + "}"
                : values.get(random.nextInt(values.size()));
    }

    private static String gap(Random random) {
        List<String> gaps = List.of("", "", " ", "\n  ", "\n\t", " // a, b }\n", "/* , */", "\n\n");
        return gaps.get(random.nextInt(gaps.size()));
    }
}
