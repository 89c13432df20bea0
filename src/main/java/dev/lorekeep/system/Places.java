package dev.lorekeep.system;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folders in which clients keep their settings on this machine. */
public record Places(Settings settings, Path home) {
    /** Zed reads only the first of these that it finds. */
    public static final List<String> ZED_RULES = List.of(
            ".rules",
            ".cursorrules",
            ".windsurfrules",
            ".clinerules",
            ".github/copilot-instructions.md",
            "AGENT.md",
            "AGENTS.md",
            "CLAUDE.md",
            "GEMINI.md");

    public static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    public static final boolean MAC = System.getProperty("os.name").startsWith("Mac");

    public Places(Settings settings) {
        this(settings, settings.userHome());
    }

    public Path claude() {
        return named("CLAUDE_CONFIG_DIR", home().resolve(".claude"));
    }

    public Path claudeFile() {
        return named("CLAUDE_CONFIG_DIR", home()).resolve(".claude.json");
    }

    /** The Store's package of it reads a private copy of the usual folder. */
    public Path claudeDesktop() {
        File[] packages = named("LOCALAPPDATA", home().resolve("AppData/Local"))
                .resolve("Packages")
                .toFile()
                .listFiles((_, name) -> name.startsWith("Claude_"));
        return packages == null || packages.length == 0
                ? applications().resolve("Claude")
                : packages[0].toPath().resolve("LocalCache/Roaming/Claude");
    }

    public Path codex() {
        return named("CODEX_HOME", home().resolve(".codex"));
    }

    public Path gemini() {
        return named("GEMINI_CLI_HOME", home()).resolve(".gemini");
    }

    public Path copilot() {
        return named("COPILOT_HOME", home().resolve(".copilot"));
    }

    public Path vscode() {
        return applications().resolve("Code/User");
    }

    public Path devin() {
        return (WINDOWS ? applications() : config()).resolve("devin");
    }

    public Path zed() {
        return WINDOWS ? applications().resolve("Zed") : MAC ? home().resolve(".config/zed") : config().resolve("zed");
    }

    public Path opencode() {
        return config().resolve("opencode");
    }

    /** For backups and the record of what is wired. They are the user's, and in clear, so no store may hold them. */
    public Path state() {
        return named("XDG_STATE_HOME", home().resolve(".local/state")).resolve("lorekeep");
    }

    public boolean isOnPath(String program) {
        return Stream.of(settings.variable("PATH").orElse("").split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .flatMap(folder -> Stream.of("", ".exe", ".cmd").map(ending -> new File(folder, program + ending)))
                .anyMatch(file -> file.isFile() && file.canExecute());
    }

    public String show(Path file) {
        return file.startsWith(home()) ? "~" + File.separator + home().relativize(file) : file.toString();
    }

    private Path config() {
        return named("XDG_CONFIG_HOME", home().resolve(".config"));
    }

    private Path applications() {
        return WINDOWS
                ? named("APPDATA", home().resolve("AppData/Roaming"))
                : MAC ? home().resolve("Library/Application Support") : config();
    }

    private Path named(String variable, Path otherwise) {
        return settings.variable(variable).map(settings::path).orElse(otherwise);
    }
}
