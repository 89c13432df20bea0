package dev.lorekeep.clients;

import dev.lorekeep.system.Places;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that one client reads, for the user or in one project.
 *
 * @param rules where a few rules go, if they can go anywhere without hiding the user's own
 * @param skills the folder that holds skills
 */
record Layout(
        List<Servers> servers,
        @Nullable Path hooks,
        @Nullable Path rules,
        @Nullable Path skills) {

    /** A file that lists servers. */
    record Servers(Path file, EntryStyle style) {}

    /** @param root the project's folder, or null for the user's own files */
    static Layout of(Client client, Places places, @Nullable Path root) {
        return root == null ? ofUser(client, places) : ofProject(client, root);
    }

    /** Whether the client seems to be on this machine. */
    static boolean isPresent(Client client, Places places) {
        return places.isOnPath(client.program())
                || (client == Client.CLAUDE_CODE
                        ? Files.exists(places.claudeFile()) || Files.exists(places.claude())
                        : ofUser(client, places).servers().stream()
                                .anyMatch(servers ->
                                        Files.isDirectory(servers.file().resolveSibling(""))));
    }

    private static Layout ofUser(Client client, Places places) {
        Path skills = places.home().resolve(".agents/skills");
        return switch (client) {
            case CLAUDE_CODE ->
                new Layout(
                        one(places.claudeFile(), EntryStyle.CLAUDE),
                        places.claude().resolve("settings.json"),
                        places.claude().resolve("rules/lorekeep.md"),
                        places.claude().resolve("skills"));
            case CLAUDE_DESKTOP ->
                new Layout(
                        one(places.claudeDesktop().resolve("claude_desktop_config.json"), EntryStyle.DESKTOP),
                        null,
                        null,
                        null);
            case CODEX ->
                new Layout(
                        one(places.codex().resolve("config.toml"), EntryStyle.CODEX),
                        places.codex().resolve("hooks.json"),
                        firstOf(places.codex(), List.of("AGENTS.override.md"), "AGENTS.md"),
                        skills);
            case CURSOR ->
                new Layout(
                        one(places.home().resolve(".cursor/mcp.json"), EntryStyle.CURSOR),
                        places.home().resolve(".cursor/hooks.json"),
                        null,
                        skills);
            case GEMINI ->
                new Layout(
                        one(places.gemini().resolve("settings.json"), EntryStyle.GEMINI),
                        places.gemini().resolve("settings.json"),
                        places.gemini().resolve("GEMINI.md"),
                        skills);
            case OPENCODE ->
                new Layout(
                        openCode(places.opencode(), List.of("opencode.jsonc", "opencode.json")),
                        null,
                        unlessHiding(
                                places.opencode().resolve("AGENTS.md"),
                                places.claude().resolve("CLAUDE.md")),
                        skills);
            case VSCODE ->
                new Layout(
                        withOlder(
                                new Servers(places.copilot().resolve("mcp-config.json"), EntryStyle.COPILOT),
                                new Servers(places.vscode().resolve("mcp.json"), EntryStyle.VSCODE)),
                        places.copilot().resolve("hooks/lorekeep.json"),
                        places.copilot().resolve("copilot-instructions.md"),
                        skills);
            case WINDSURF ->
                new Layout(
                        withOlder(
                                new Servers(places.devin().resolve("mcp_config.json"), EntryStyle.DEVIN),
                                new Servers(
                                        places.home().resolve(".codeium/windsurf/mcp_config.json"),
                                        EntryStyle.CASCADE)),
                        places.devin().resolve("config.json"),
                        places.devin().resolve("AGENTS.md"),
                        skills);
            case ZED ->
                new Layout(
                        one(places.zed().resolve("settings.json"), EntryStyle.ZED),
                        null,
                        places.zed().resolve("AGENTS.md"),
                        skills);
        };
    }

    private static Layout ofProject(Client client, Path root) {
        Path skills = root.resolve(".agents/skills");
        Path agents = unlessHiding(
                root.resolve("AGENTS.md"),
                root.resolve("CLAUDE.md"),
                root.resolve(".claude/CLAUDE.md"),
                root.resolve("GEMINI.md"));
        return switch (client) {
            case CLAUDE_CODE ->
                new Layout(
                        one(root.resolve(".mcp.json"), EntryStyle.CLAUDE),
                        root.resolve(".claude/settings.local.json"),
                        root.resolve(".claude/rules/lorekeep.md"),
                        root.resolve(".claude/skills"));
            case CLAUDE_DESKTOP -> new Layout(List.of(), null, null, null);
            case CODEX ->
                new Layout(
                        one(root.resolve(".codex/config.toml"), EntryStyle.CODEX),
                        root.resolve(".codex/hooks.json"),
                        Files.exists(root.resolve("AGENTS.override.md")) ? root.resolve("AGENTS.override.md") : agents,
                        skills);
            case CURSOR ->
                new Layout(
                        one(root.resolve(".cursor/mcp.json"), EntryStyle.CURSOR),
                        root.resolve(".cursor/hooks.json"),
                        root.resolve(".cursor/rules/lorekeep.mdc"),
                        skills);
            case GEMINI ->
                new Layout(
                        one(root.resolve(".gemini/settings.json"), EntryStyle.GEMINI),
                        root.resolve(".gemini/settings.json"),
                        root.resolve("GEMINI.md"),
                        skills);
            case OPENCODE ->
                new Layout(
                        openCode(
                                root,
                                List.of(
                                        ".opencode/opencode.jsonc",
                                        ".opencode/opencode.json",
                                        "opencode.jsonc",
                                        "opencode.json")),
                        null,
                        agents,
                        skills);
            case VSCODE ->
                new Layout(
                        withOlder(
                                new Servers(root.resolve(".mcp.json"), EntryStyle.CLAUDE),
                                new Servers(root.resolve(".vscode/mcp.json"), EntryStyle.VSCODE)),
                        root.resolve(".github/hooks/lorekeep.json"),
                        root.resolve(".github/instructions/lorekeep.instructions.md"),
                        skills);
            case WINDSURF ->
                new Layout(
                        one(root.resolve(".devin/mcp_config.json"), EntryStyle.DEVIN),
                        root.resolve(".devin/hooks.v1.json"),
                        root.resolve(".devin/rules/lorekeep.md"),
                        skills);
            case ZED ->
                new Layout(
                        one(root.resolve(".zed/settings.json"), EntryStyle.ZED),
                        null,
                        firstOf(root, Places.ZED_RULES, "AGENTS.md"),
                        skills);
        };
    }

    private static List<Servers> one(Path file, EntryStyle style) {
        return List.of(new Servers(file, style));
    }

    /** It merges all of these, so our entry stays in the one that has it when another appears. */
    private static List<Servers> openCode(Path folder, List<String> names) {
        return one(
                names.stream()
                        .map(folder::resolve)
                        .filter(Wirer::mentionsUs)
                        .findFirst()
                        .orElseGet(() -> firstOf(folder, names, "opencode.json")),
                EntryStyle.OPENCODE);
    }

    /** The client's earlier agent is wired too, where its folder exists. */
    private static List<Servers> withOlder(Servers current, Servers older) {
        return Files.isDirectory(older.file().resolveSibling("")) ? List.of(current, older) : List.of(current);
    }

    private static Path firstOf(Path folder, List<String> names, String otherwise) {
        return names.stream()
                .map(folder::resolve)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(folder.resolve(otherwise));
    }

    /** Clients fall back on the other files only while this one does not exist. */
    private static @Nullable Path unlessHiding(Path file, Path... fallbacks) {
        return Files.exists(file) || Stream.of(fallbacks).noneMatch(Files::exists) ? file : null;
    }
}
