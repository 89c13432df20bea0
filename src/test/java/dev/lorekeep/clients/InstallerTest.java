package dev.lorekeep.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Homes that are unusual, or that change between installing and uninstalling. */
class InstallerTest {
    private static final List<Target> STORE =
            List.of(new Target.Local(Path.of("/it's here/lorekeep"), Path.of("/a & b")));
    private static final List<String> SERVER = List.of(Target.LOCAL);

    private final Map<String, String> environment = new HashMap<>();
    private final Path home;

    InstallerTest(@TempDir Path home) {
        this.home = home;
        environment.put("HOME", home.toString());
    }

    @Test
    void aTokenForOneTeamDoesNotFollowItsEntryToAnother() throws IOException {
        Path file = write(
                ".cursor/mcp.json",
                "{\"mcpServers\":{\"lorekeep-team\":{\"url\":\"https://a.example/mcp\",\"headers\":{\"Authorization\":\"mine\"}}}}");

        installer(Client.CURSOR).install(List.of(Target.Team.at("https://a.example", null, null)));
        assertThat(file).content().contains("mine");
        installer(Client.CURSOR).install(List.of(Target.Team.at("https://b.example", null, null)));
        assertThat(file).content().contains("b.example").doesNotContain("mine");
    }

    @Test
    void aDryRunShowsNoValueOfAnotherServer() throws IOException {
        write(
                ".cursor/mcp.json",
                "{\"mcpServers\":{\"db\":{\"args\":[\"-p\",\"hunter2\"],\"env\":{\"DB\":\"swordfish\"}}}}");
        write(".codex/config.toml", "[mcp_servers.db]\nargs = ['hunter2'] # or swordfish\n");

        Request dryRun = new Request(List.of(Client.CURSOR, Client.CODEX), null, true, true, false, true);

        assertThat(installer(dryRun).install(STORE).diff())
                .contains("\"/it's here/lorekeep\"", "\"DB\"")
                .doesNotContain("hunter2", "swordfish");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cd ~/lorekeep && other hook start",
                "lorekeep hook start | tee log",
                "/lorekeep/other hook start"
            })
    void aHookThatOnlyMentionsUsIsTheUsers(String command) throws IOException {
        String theirs = "{\"version\": 1, \"hooks\": {\"sessionStart\": [{\"command\": \"" + command + "\"}]}}";
        Path hooks = write(".cursor/hooks.json", theirs);

        installer(Client.CURSOR).install(STORE);
        assertThat(hooks).content().contains(command);
        assertThat(installer(Client.CURSOR).install(STORE).hasChanged()).isFalse();
        installer(Client.CURSOR).uninstall(SERVER);

        assertThat(hooks).hasContent(theirs);
    }

    @Test
    void wiringASecondProfileLeavesTheFirst() throws IOException {
        installer(Client.CLAUDE_CODE).install(STORE);
        environment.put("CLAUDE_CONFIG_DIR", home.resolve("work").toString());
        installer(Client.CLAUDE_CODE).install(STORE);

        assertThat(home.resolve(".claude/rules/lorekeep.md")).exists();
        assertThat(home.resolve(".claude/skills/lorekeep/SKILL.md")).exists();
    }

    @Test
    void aFileThatTwoClientsShareByALinkKeepsItsEntryForTheOther() throws IOException {
        Path shared = write(".cursor/mcp.json", "{}");
        Files.createSymbolicLink(Files.createDirectory(home.resolve(".gemini")).resolve("settings.json"), shared);
        installer(Client.CURSOR, Client.GEMINI).install(STORE);

        installer(Client.GEMINI).uninstall(SERVER);
        assertThat(shared).content().contains("mcpServers");
        installer(Client.CURSOR).uninstall(SERVER);
        assertThat(shared).hasContent("{}");
    }

    @Test
    void aFileThatWasMovedBehindALinkIsEmptiedAndNotDeleted() throws IOException {
        installer(Client.CODEX).install(STORE);
        Path rules = home.resolve(".codex/AGENTS.md");
        Files.createSymbolicLink(rules, Files.move(rules, home.resolve("dotfile.md")));

        installer(Client.CODEX).uninstall(SERVER);

        assertThat(rules).isEmptyFile();
    }

    @Test
    void openCodesEntryIsFoundAfterASecondFileAppears() throws IOException {
        installer(Client.OPENCODE).install(STORE);
        write(".config/opencode/opencode.jsonc", "{}");

        installer(Client.OPENCODE).uninstall(SERVER);

        assertThat(home.resolve(".config/opencode/opencode.json")).doesNotExist();
    }

    @Test
    void ourOwnFilesGoWithoutTheRecordAndFromAnotherVersion() throws IOException {
        installer(Client.VSCODE).install(STORE);
        Files.delete(home.resolve(".local/state/lorekeep/clients.json"));
        Path skill = home.resolve(".agents/skills/lorekeep/SKILL.md");
        Files.writeString(skill, Files.readString(skill).replace("description: ", "description: Older. "));

        installer(Client.VSCODE).uninstall(SERVER);

        assertThat(home.resolve(".copilot/hooks/lorekeep.json")).doesNotExist();
        assertThat(skill.getParent()).doesNotExist();
    }

    @Test
    void aSkillThatWasLeftOnPurposeOutlastsTheOtherClients() throws IOException {
        installer(Client.ZED, Client.CURSOR).install(STORE);
        installer(new Request(List.of(Client.ZED), null, true, false, false, false))
                .uninstall(SERVER);
        installer(Client.CURSOR).uninstall(SERVER);
        assertThat(home.resolve(".agents/skills/lorekeep/SKILL.md")).exists();

        installer(Client.ZED).uninstall(SERVER);
        assertThat(home.resolve(".agents")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\rb\r", "a\nb\r\n", "a\r\nb\n"})
    void rulesAreAddedOnceWhateverTheLineEnds(String text) throws IOException {
        Path rules = write(".config/zed/AGENTS.md", text);
        installer(Client.ZED).install(STORE);
        assertThat(installer(Client.ZED).install(STORE).hasChanged()).isFalse();
        installer(Client.ZED).uninstall(SERVER);
        assertThat(Files.readString(rules)).isEqualTo(text);
    }

    @Test
    void uninstallSaysWhatItLeaves() throws IOException {
        List<Client> claude = List.of(Client.CLAUDE_CODE);
        installer(Client.CLAUDE_CODE).install(STORE);
        installer(new Request(claude, Files.createDirectory(home.resolve("shop")), true, true, false, false))
                .install(STORE);
        Path settings = home.resolve(".claude/settings.json");
        Files.writeString(
                settings,
                Files.readString(settings).replaceFirst("\\{", "{\"enabledPlugins\": {\"lorekeep@lorekeep\": true},"));

        Installer.Report report =
                installer(new Request(claude, null, false, true, false, false)).uninstall(SERVER);

        assertThat(String.join("\n", report.clients().getFirst().todo()))
                .contains("prompt hook calls the server", "plugin is still on", "Still wired in ~/shop");
    }

    @Test
    void aFileInAFoldersPlaceIsNamed() throws IOException {
        write(".codex", "");
        assertThat(installer(Client.CODEX).install(STORE).clients().getFirst().error())
                .contains(".codex is a file where a folder is needed");
    }

    private Installer installer(Client... clients) {
        return installer(new Request(List.of(clients), null, true, true, false, false));
    }

    private Installer installer(Request request) {
        return new Installer(new Settings(environment), request);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).resolveSibling(""));
        return Files.writeString(home.resolve(name), text);
    }
}
