package dev.lorekeep;

import dev.lorekeep.cli.Cli;
import dev.lorekeep.mcp.StdioServer;
import dev.lorekeep.memory.Json;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A short day's use of every command and tool in a throw-away home. The launcher records the classes that it loads,
 * and the methods that run hot, as the JVM's start-up cache.
 */
final class Training {
    private static final int NOTES = 150;
    private static final String TEXT = """
            The nightly job %d copies invoices to cold storage, and OPS-%d tracks its retries.

            When `load_index.retry()` times out we roll back the release, tell the on-call engineer,
            and write down what we learned (https://wiki.internal/runbook; the token is in the vault).
            """;

    private Training() {}

    static void run(Settings settings) throws IOException {
        Path source = Files.createDirectories(settings.userHome().resolve("source"));
        for (int i = 0; i < NOTES; i++) {
            Files.writeString(
                    source.resolve(i + ".md"), "---\ntags: [ops]\n---\n# Job " + i + "\n\n" + TEXT.formatted(i, i));
        }
        Path remote = settings.userHome().resolve("remote.git");
        Files.createDirectories(remote.resolve("objects"));
        Files.createDirectories(remote.resolve("refs"));
        Files.writeString(remote.resolve("HEAD"), "ref: refs/heads/main\n");
        for (List<String> command : commands(source, remote)) {
            Cli.run(settings, command.toArray(String[]::new), new Servers(settings));
        }
        Settings second = settings.at("~/encrypted");
        for (List<String> command : encrypted()) {
            Cli.run(second, command.toArray(String[]::new), new Servers(second));
        }
        System.setIn(new ByteArrayInputStream(Text.utf8(Json.write(Map.of(
                "session_id", "one", "cwd", source.toString(), "prompt", "why does the nightly invoice job retry?")))));
        Cli.run(settings, new String[] {"hook", "prompt"}, new Servers(settings));
        Files.writeString(settings.notes().resolve("dropped.md"), "Dropped in by hand.\n");
        System.setIn(new ByteArrayInputStream(String.join("\n", messages()).getBytes(StandardCharsets.UTF_8)));
        StdioServer.run(settings, null, false);
    }

    private static List<List<String>> commands(Path source, Path remote) {
        return List.of(
                List.of("--help"),
                List.of("import", source.toString(), "--project", source.toString()),
                List.of(
                        "remember",
                        "Deploys happen on Tuesdays.",
                        "--title",
                        "Deploys: when",
                        "--tags",
                        "a,b",
                        "--pinned"),
                List.of("search", "when do we ship last week"),
                List.of("search", "rollback", "--json", "--limit", "3"),
                List.of("edit", "Job 1", "--append", "Except in December."),
                List.of("fetch", "Job 1"),
                List.of("forget", "Job 2"),
                List.of("undo"),
                List.of("list"),
                List.of("history"),
                List.of("context"),
                List.of("project"),
                List.of("stats"),
                List.of("doctor"),
                List.of("install", "--client", "codex,cursor", "--dry-run"),
                List.of("remember", "Deploys happen on Fridays. See [[Job 1]].", "--supersedes", "Deploys: when"),
                List.of("search", "deploys", "--as-of", "2020-01-01"),
                List.of("sync", "setup", remote.toString()),
                List.of("sync"),
                List.of("sync", "disable"));
    }

    private static List<List<String>> encrypted() {
        return List.of(
                List.of("init", "--encrypt"),
                List.of("remember", "Deploys happen on Tuesdays."),
                List.of("reindex"),
                List.of("search", "when do we ship"));
    }

    private static List<String> messages() {
        List<String> messages = new ArrayList<>();
        Map<String, Object> client = Map.of("name", "training", "version", "1");
        request(
                messages,
                "initialize",
                Map.of("protocolVersion", "2025-06-18", "capabilities", Map.of(), "clientInfo", client));
        messages.add(Json.write(Map.of("jsonrpc", "2.0", "method", "notifications/initialized")));
        request(messages, "tools/list", Map.of());
        for (int i = 0; i < NOTES; i++) {
            call(
                    messages,
                    "remember",
                    Map.of(
                            "text",
                            TEXT.formatted(-i, i),
                            "project",
                            "source",
                            "source",
                            "review",
                            "valid_from",
                            "2020-01-01"));
            call(
                    messages,
                    "search",
                    Map.of("query", "what happens if the backup fails for job " + i, "project", "source"));
        }
        call(messages, "edit", Map.of("id", "Job 3", "edits", List.of(Map.of("old", "nightly", "new", "weekly"))));
        call(messages, "fetch", Map.of("id", "Job 3"));
        call(messages, "forget", Map.of("id", "Job 4"));
        call(messages, "list", Map.of());
        call(messages, "history", Map.of());
        call(messages, "context", Map.of("task", "fix the nightly invoice job", "session", "one"));
        call(messages, "context", Map.of("hook", "start", "session_id", "two"));
        call(messages, "context", Map.of("hook", "prompt", "session_id", "two", "prompt", "fix the nightly job"));
        return messages;
    }

    private static void call(List<String> messages, String tool, Map<String, Object> arguments) {
        request(messages, "tools/call", Map.of("name", tool, "arguments", arguments));
    }

    private static void request(List<String> messages, String method, Map<String, Object> parameters) {
        messages.add(
                Json.write(Map.of("jsonrpc", "2.0", "id", messages.size(), "method", method, "params", parameters)));
    }
}
