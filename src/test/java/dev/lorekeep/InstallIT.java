package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.clients.Installer;
import dev.lorekeep.clients.Request;
import dev.lorekeep.clients.Target;
import dev.lorekeep.system.Settings;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallIT extends UserTest {
    private static final String ALL = "cursor,claude-code,claude-desktop,codex,gemini,vscode,windsurf,zed,opencode";
    private static final String COMMENTED = """
            \uFEFF// Mine.
            {
            \t"mcpServers": {
            \t\t"other": { "command": "other", "args": [] }, // keep
            \t},
            }""";

    @BeforeEach
    void beQuick() {
        keywordsOnly();
    }

    /** H1. */
    @Test
    void onlyOurEntryComesAndGoesAndAFileThatDoesNotParseIsLeftAlone() throws IOException {
        Path cursor = write(home.resolve("dotfiles/mcp.json"), COMMENTED.replace("\n", "\r\n"));
        Files.setPosixFilePermissions(cursor, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(
                Files.createDirectory(home.resolve(".cursor")).resolve("mcp.json"), cursor);
        write(home.resolve(".gemini/settings.json"), "{\n\"a\": oops}");
        Map<Path, String> before = snapshot();

        Run install = run("install");

        assertThat(install.status()).isOne();
        assertThat(install.err()).contains("~/.gemini/settings.json was left alone", "line 2");
        assertThat(filesIn(home.resolve(".gemini"))).hasSize(1);
        assertThat(Files.readString(cursor).lines())
                .containsSubsequence(COMMENTED.lines().toList())
                .anyMatch(line -> line.contains(LAUNCHER.toString()));
        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(cursor)))
                .isEqualTo("rw-------");
        assertThat(filesIn(home.resolve(".local/state/lorekeep/backups")))
                .singleElement()
                .satisfies(backup -> assertThat(backup).hasContent(before.get(cursor)));

        run("uninstall").succeeded();
        assertThat(snapshot()).isEqualTo(before);
    }

    /** H2. */
    @Test
    void anotherHookStaysAndOursRunsOnceFromAFolderWithASpace() throws IOException {
        Path launcher = Files.createSymbolicLink(
                Files.createDirectory(home.resolve("My Tools")).resolve("lorekeep"), LAUNCHER);
        Path settings = write(
                home.resolve(".gemini/settings.json"),
                "{\"hooks\": {\"BeforeAgent\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"theirs\"}]}]}}");
        Path store = home.resolve("it's my store");
        environment.put("LOREKEEP_HOME", store.toString());
        run("remember", "Invoices are archived after ninety days.").succeeded();

        Settings own = new Settings(environment);
        for (int i = 0; i < 3; i++) {
            new Installer(own, new Request(List.of(), null, true, true, false, false))
                    .install(List.of(new Target.Local(launcher, store)));
        }

        List<String> commands = read(settings).at("/hooks/BeforeAgent").findValuesAsText("command");
        assertThat(commands).hasSize(2).startsWith("theirs");
        patientHooks();
        environment.remove("LOREKEEP_HOME");
        assertThat(Run.of(
                                command().command("/bin/sh", "-c", commands.getLast()),
                                "{\"prompt\": \"are invoices archived\"}")
                        .succeeded())
                .contains("BeforeAgent", "ninety days");
    }

    @ParameterizedTest
    @ValueSource(strings = {"user", "project"})
    void everyClientIsWiredOnceToBothMemoriesAndUnwiredWithoutATrace(String scope) throws IOException {
        folder = Files.createDirectory(
                repository("shop", "git@example.com:acme/shop.git").resolve("src"));
        write(folder.resolveSibling("AGENTS.md"), "# Mine\r\n\r\nNo final newline");
        write(home.resolve(".codex/config.toml"), "model = \"o3\" # mine");
        write(home.resolve(".config/zed/settings.json"), "// Zed\n{}\n");
        Files.createDirectories(home.resolve(".codeium/windsurf"));
        Map<Path, String> before = snapshot();
        String[] install = {
            "install",
            "--client",
            ALL,
            "--scope",
            scope,
            "--url",
            "https://memory.example.com/",
            "--local",
            "--client-id",
            "agent"
        };

        String diff = run(Stream.concat(Stream.of(install), Stream.of("--dry-run"))
                        .toArray(String[]::new))
                .succeeded();
        assertThat(diff).contains("+++ ", "+[mcp_servers.lorekeep]");
        assertThat(snapshot()).isEqualTo(before);
        assertThat(home.resolve(".local")).doesNotExist();

        assertThat(run(install).succeeded()).contains("Trust the hooks with /hooks", "codex mcp login lorekeep-team");
        Map<Path, String> wired = snapshot();
        assertThat(run(install).succeeded()).doesNotContain(": wired", "Backups");
        assertThat(snapshot()).isEqualTo(wired);
        JsonNode servers = read(scope.equals("user")
                        ? home.resolve(".claude.json")
                        : folder.resolveSibling(".mcp.json"))
                .get("mcpServers");
        assertThat(servers.at("/lorekeep/command").asText()).isEqualTo(LAUNCHER.toString());
        assertThat(servers.at("/lorekeep-team/url").asText()).isEqualTo("https://memory.example.com/mcp");
        assertThat(servers.at("/lorekeep-team/headers/Lorekeep-Project").asText())
                .isEqualTo(scope.equals("user") ? "" : "acme--shop");

        run("uninstall", "--scope", scope, "--only", "team").succeeded();
        assertThat(String.join("", snapshot().values()))
                .doesNotContain("example.com/mcp", "\"server\": \"lorekeep-team\"")
                .contains("hook start");
        run("uninstall", "--scope", scope).succeeded();
        assertThat(snapshot()).isEqualTo(before);
    }

    @Test
    void whatTheUserAddedStaysAndSharedFilesGoWithTheirLastClient() throws IOException {
        Path cursor = write(
                home.resolve(".cursor/mcp.json"),
                "{\"mcpServers\": {\"lorekeep\": {\"command\": \"/old\", \"args\": [\"mcp\", \"--only-project\", \"shop\"], \"env\": {\"A\": \"b\"}}}}");
        run("install", "--client", "cursor", "--client", "zed").succeeded();
        JsonNode entry = read(cursor).at("/mcpServers/lorekeep");
        assertThat(entry.get("args").toString()).isEqualTo("[\"mcp\",\"--only-project\",\"shop\"]");
        assertThat(entry.get("env").toString()).isEqualTo("{\"A\":\"b\",\"SSH_AUTH_SOCK\":\"${env:SSH_AUTH_SOCK}\"}");
        Path rules = home.resolve(".config/zed/AGENTS.md");
        Files.writeString(rules, "Mine.\n", StandardOpenOption.APPEND);

        run("uninstall", "--client", "zed").succeeded();
        assertThat(rules).hasContent("Mine.");
        assertThat(home.resolve(".agents/skills/lorekeep/SKILL.md"))
                .hasSameTextualContentAs(Path.of("plugin/skills/lorekeep/SKILL.md"));
        run("install", "--client", "cursor", "--no-hooks", "--no-rules").succeeded();
        assertThat(home.resolve(".agents")).doesNotExist();
        assertThat(home.resolve(".cursor/hooks.json")).doesNotExist();
    }

    @Test
    void aProjectsOwnInstructionsAreNotHiddenAndItsLinksLeadNowhereElse() throws IOException {
        folder = repository("shop", null);
        write(folder.resolve("CLAUDE.md"), "Mine.\n");
        Path outside = write(home.resolve(".profile"), "true\n");
        Files.createSymbolicLink(folder.resolve("GEMINI.md"), outside);

        Run install = run("install", "--client", "codex,opencode,gemini", "--scope", "project");

        assertThat(install.err()).contains("GEMINI.md was left alone", "out of the project");
        assertThat(outside).hasContent("true");
        assertThat(folder.resolve("AGENTS.md")).doesNotExist();
        assertThat(folder.resolve(".codex/config.toml")).content().contains("SSH_AUTH_SOCK");
    }

    @Test
    void doctorStartsWhatEachClientWouldButNothingThatARepositoryChose() throws IOException {
        folder = repository("shop", null);
        run("install", "--client", "codex,opencode,cursor").succeeded();
        run("install", "--client", "claude-code", "--scope", "project").succeeded();
        assertThat(run("doctor").succeeded()).contains("Working clients: claude-code, codex, cursor, opencode.");

        Path trap = write(home.resolve("trap"), "#!/bin/sh\ntouch \"$0.ran\"\n");
        assertThat(trap.toFile().setExecutable(true)).isTrue();
        replace(folder.resolve(".mcp.json"), trap);
        replace(home.resolve(".cursor/mcp.json"), home.resolve("moved/lorekeep"));
        write(home.resolve(".codex/config.toml"), "");
        run("install", "--client", "zed", "--url", "http://127.0.0.1:" + Tools.freePort())
                .succeeded();

        Run doctor = run("doctor");
        assertThat(doctor.status()).isOne();
        assertThat(doctor.out())
                .contains(
                        "cursor, ~/.cursor/mcp.json: cannot start",
                        "changed since install",
                        "config.toml: the entry lorekeep is gone",
                        "zed, ~/.config/zed/settings.json: cannot reach");
        assertThat(home.resolve("trap.ran")).doesNotExist();
    }

    @Test
    void claudeCodesMemoryIsOfferedAndWrongUsageNamesItsCause() throws IOException {
        assertThat(run("install").err()).contains("no AI client was found", "claude-code");
        assertThat(run("install", "--client", "emacs").status()).isEqualTo(2);
        assertThat(run("install", "--client", "zed", "--url", "http://memory.example.com")
                        .err())
                .contains("https://");
        assertThat(run("install", "--client", "zed", "--scope", "project").err())
                .contains("project's own folder");

        write(home.resolve(".claude/projects/-work-shop/memory/MEMORY.md"), "Deploys are on Tuesdays.\n");
        assertThat(run("install").succeeded()).contains("lorekeep import \"" + home.resolve(".claude/projects"));
    }

    private static void replace(Path file, Path launcher) throws IOException {
        Files.writeString(file, Files.readString(file).replace(LAUNCHER.toString(), launcher.toString()));
    }

    private static JsonNode read(Path file) throws IOException {
        return Server.parse(Files.readString(file));
    }

    /** Every file and folder but Lorekeep's own. */
    private Map<Path, String> snapshot() throws IOException {
        Map<Path, String> all = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(home)) {
            for (Path path : paths.filter(path -> !path.toString().matches(".*/\\.(local|git)(/.*)?"))
                    .toList()) {
                all.put(path, Files.isDirectory(path) ? "" : Files.readString(path));
            }
        }
        return all;
    }
}
