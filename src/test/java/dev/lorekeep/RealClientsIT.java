package dev.lorekeep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lorekeep.testing.Node;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The clients from npm, offline. Their model is a stand-in that records what it is sent and refuses it. */
class RealClientsIT extends UserTest {
    private static final Path CLIENTS = Path.of("src/test/clients").toAbsolutePath();
    private static final String ASKING = "when are the invoices archived";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer model;
    private String address;

    @BeforeEach
    void prepare() throws IOException {
        Node.installPackages(CLIENTS);
        model = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        model.createContext("/", exchange -> {
            requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(400, -1);
            exchange.close();
        });
        model.start();
        address = "http://127.0.0.1:" + model.getAddress().getPort();
        environment.put("PATH", Path.of(Node.program()).getParent() + ":" + LAUNCHER.getParent() + ":/usr/bin:/bin");
        folder = repository("shop", null);
        write(home.resolve(".lorekeep/config.properties"), "embedding = off\nhook.seconds = 60");
        Server server = start();
        server.save("Invoices are archived after ninety days.");
        server.save("Answer in British English.", "pinned", true);
        // So that the first note is not among those that changed lately.
        IntStream.range(0, 5).forEach(i -> server.save("Filler number " + i));
        stopServers();
    }

    @AfterEach
    void stopModel() {
        model.stop(0);
    }

    @Test
    void claudeCodeConnectsAndRecallsOnceThroughTheInstallerThePluginOrBoth() throws IOException {
        write(
                home.resolve(".claude.json"),
                Server.write(Map.of("projects", Map.of(folder.toString(), Map.of("hasTrustDialogAccepted", true)))));
        environment.putAll(Map.of(
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
                "1",
                "DISABLE_TELEMETRY",
                "1",
                "DISABLE_AUTOUPDATER",
                "1",
                "ANTHROPIC_BASE_URL",
                address,
                "ANTHROPIC_API_KEY",
                "none"));
        run("install", "--client", "claude-code").succeeded();
        assertThat(client("claude", "mcp", "list").succeeded()).containsPattern("lorekeep: .*Connected");
        assertRecalls("claude", "-p", ASKING);

        String checkout = Path.of("").toAbsolutePath().toString();
        client("claude", "plugin", "validate", checkout).succeeded();
        client("claude", "plugin", "validate", checkout + "/plugin").succeeded();
        client("claude", "plugin", "marketplace", "add", checkout).succeeded();
        client("claude", "plugin", "install", "lorekeep@lorekeep").succeeded();
        assertRecalls("claude", "-p", ASKING);

        assertThat(run("install", "--client", "claude-code").succeeded()).contains("plugin is on");
        assertThat(client("claude", "mcp", "list").succeeded())
                .containsOnlyOnce("Connected")
                .contains("plugin:lorekeep:lorekeep");
        assertRecalls("claude", "-p", ASKING);
    }

    @Test
    void codexConnectsAndRecalls() throws IOException {
        write(home.resolve(".codex/config.toml"), """
                model = "none"
                model_provider = "stand-in"
                check_for_update_on_startup = false
                mcp_optional_startup_grace_ms = 0
                analytics.enabled = false
                features = { plugins = false, apps = false }

                [model_providers.stand-in]
                name = "stand-in"
                base_url = "%s"
                """.formatted(address));
        run("install", "--client", "codex").succeeded();
        assertThat(client("codex", "mcp", "list").succeeded()).containsPattern("lorekeep .*mcp .*enabled");
        // The flag stands in for the user's step in /hooks.
        assertRecalls("codex", "exec", "--dangerously-bypass-hook-trust", ASKING);

        run("install", "--client", "codex", "--url", address, "--client-id", "agent", "--project", "shop")
                .succeeded();
        run("install", "--client", "codex", "--url", address, "--client-id", "agent")
                .succeeded();
        assertThat(client("codex", "mcp", "get", "lorekeep-team").succeeded()).contains(address + "/mcp");
    }

    @Test
    void geminiConnectsAndRecalls() throws IOException {
        environment.putAll(Map.of(
                "GEMINI_API_KEY", "none", "GOOGLE_GEMINI_BASE_URL", address, "GEMINI_CLI_TRUST_WORKSPACE", "true"));
        write(home.resolve(".gemini/settings.json"), """
                {
                  // Offline.
                  "security": { "auth": { "selectedType": "gemini-api-key" } },
                  "privacy": { "usageStatisticsEnabled": false },
                  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false }
                }
                """);
        run("install", "--client", "gemini").succeeded();
        Run list = client("gemini", "mcp", "list");
        assertThat(list.out() + list.err()).containsPattern("lorekeep: .*Connected");
        assertRecalls("gemini", "-m", "none", "-p", ASKING);
    }

    /** The model is sent the rules, the start's note and the prompt's, once each, and told of the skill. */
    private void assertRecalls(String program, String... arguments) {
        requests.clear();
        Run conversation = client(program, arguments);
        String sent =
                requests.stream().max(Comparator.comparingInt(String::length)).orElse("");
        assertThat(Stream.of("all agents here share", "British English", "ninety days")
                        .map(words -> words + ": "
                                + Pattern.compile(words).matcher(sent).results().count()))
                .as(conversation.out() + conversation.err())
                .allMatch(count -> count.endsWith(": 1"));
        assertThat(sent).containsAnyOf("How to save and correct long-term", "lorekeep/SKILL.md");
    }

    private Run client(String program, String... arguments) {
        ProcessBuilder command = command(arguments);
        command.command().set(0, CLIENTS.resolve("node_modules/.bin/" + program).toString());
        return Run.of(command, "");
    }
}
