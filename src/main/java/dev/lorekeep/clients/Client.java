package dev.lorekeep.clients;

import dev.lorekeep.hooks.Dialect;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The AI clients that can be wired. */
public enum Client {
    CLAUDE_CODE("Claude Code", "claude", Dialect.CLAUDE),
    CLAUDE_DESKTOP("Claude Desktop", "claude-desktop", Dialect.CLAUDE),
    CODEX("Codex", "codex", Dialect.CLAUDE),
    CURSOR("Cursor", "cursor", Dialect.CURSOR),
    GEMINI("Gemini CLI", "gemini", Dialect.GEMINI),
    OPENCODE("OpenCode", "opencode", Dialect.CLAUDE),
    VSCODE("VS Code", "code", Dialect.COPILOT),
    WINDSURF("Windsurf", "windsurf", Dialect.CLAUDE),
    ZED("Zed", "zed", Dialect.CLAUDE);

    private final String title;
    private final String program;
    private final Dialect dialect;

    Client(String title, String program, Dialect dialect) {
        this.title = title;
        this.program = program;
        this.dialect = dialect;
    }

    public static Client named(String typed) {
        String label = typed.strip().replaceAll("[ _]", "-");
        return Stream.of(values())
                .filter(client -> client.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.because(
                        "no client is called " + Text.shorten(Text.oneLine(typed), 40) + "; there are " + labels()));
    }

    public static String labels() {
        return Stream.of(values()).map(Client::label).collect(Collectors.joining(", "));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String title() {
        return title;
    }

    public Dialect dialect() {
        return dialect;
    }

    String program() {
        return program;
    }

    /** Whether a hook can call a tool of the running server. */
    boolean hasToolHooks() {
        return this == CLAUDE_CODE || this == CODEX;
    }

    /** Whether {@code capture} reads its transcripts. */
    boolean canBeCaptured() {
        return this == CLAUDE_CODE || this == CODEX || this == CURSOR;
    }
}
