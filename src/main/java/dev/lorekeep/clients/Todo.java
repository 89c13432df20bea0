package dev.lorekeep.clients;

import java.util.ArrayList;
import java.util.List;

/** What the user must still do or know once a client's files are written. */
record Todo(Client client, Request request, Target target) {
    List<String> list(boolean hasEntry, boolean hasHooks, boolean hasPlugin) {
        List<String> lines = new ArrayList<>();
        if (hasPlugin) {
            lines.add("The Lorekeep plugin is on, so the server, hooks and skill are left to it.");
        } else if (!hasEntry) {
            lines.add(
                    target instanceof Target.Team team && request.root() == null
                            ? "Add " + team.url() + " under Settings, Connectors; no file holds a remote server."
                            : "It has no settings for one project; install it without --scope.");
        } else if (target instanceof Target.Team) {
            lines.add("Sign in: " + signIn() + ".");
            if (hasHooks) {
                lines.add(
                        "Each prompt is sent to the team's server to find notes, and not kept; --no-hooks stops that.");
            }
        }
        if (client == Client.CODEX && hasHooks) {
            lines.add(
                    "Trust the hooks with /hooks in Codex, which skips them until you do, and again after any change.");
        }
        if (hasEntry && (client == Client.GEMINI || request.root() != null)) {
            lines.add("Trust the folder and approve the server when the client asks, or it starts none there.");
        }
        if (request.captures() && target instanceof Target.Local) {
            lines.add(
                    hasHooks && client.canBeCaptured()
                            ? "Each conversation is saved as notes when it ends; install without --capture to stop."
                            : "Its conversations cannot be captured.");
        }
        return lines;
    }

    private String signIn() {
        return switch (client) {
            case CLAUDE_CODE -> "run /mcp in Claude Code";
            case CODEX -> "run codex mcp login " + Target.TEAM;
            case GEMINI -> "run /mcp auth " + Target.TEAM + " in Gemini CLI";
            case OPENCODE -> "run opencode mcp auth " + Target.TEAM;
            case CLAUDE_DESKTOP, CURSOR, VSCODE, WINDSURF, ZED ->
                "open " + Target.TEAM + " among the client's MCP servers";
        };
    }
}
