package dev.lorekeep.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lorekeep.system.Tasks;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server as a client would start it. */
record Launch(List<String> command, Map<String, String> environment) {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?:env:)?(\\w+)}");
    // What the clients that clear the environment leave in it.
    private static final Set<String> KEPT = Set.of(
            "HOME",
            "PATH",
            "SHELL",
            "USER",
            "LOGNAME",
            "LANG",
            "TERM",
            "TMPDIR",
            "TZ",
            "SYSTEMROOT",
            "USERPROFILE",
            "APPDATA",
            "LOCALAPPDATA",
            "TEMP");
    private static final String CONVERSATION = """
            {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"doctor","version":"1"}}}
            {"jsonrpc":"2.0","method":"notifications/initialized"}
            {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list","arguments":{"limit":1}}}
            """;

    static Launch of(EntryStyle style, JsonNode entry) {
        Map<String, String> inherited = System.getenv();
        UnaryOperator<String> expand = text -> VARIABLE.matcher(text)
                .replaceAll(name -> Matcher.quoteReplacement(inherited.getOrDefault(name.group(1), "")));
        Map<String, String> environment = new HashMap<>(inherited);
        if (style == EntryStyle.CODEX || style == EntryStyle.DESKTOP) {
            List<String> named =
                    entry.path("env_vars").valueStream().map(JsonNode::asText).toList();
            environment
                    .keySet()
                    .removeIf(name -> !KEPT.contains(name.toUpperCase(Locale.ROOT)) && !named.contains(name));
        }
        entry.path(style.environmentKey())
                .forEachEntry((name, value) -> environment.put(name, expand.apply(value.asText())));
        environment.values().removeIf(String::isEmpty);
        JsonNode program = entry.path("command");
        Stream<JsonNode> words = Stream.concat(
                program.isArray() ? program.valueStream() : Stream.of(program),
                entry.path("args").valueStream());
        return new Launch(words.map(JsonNode::asText).map(expand).toList(), environment);
    }

    /** Starts it and has it read the store. Returns what went wrong. */
    Optional<String> tryIn(Path folder) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process;
        try {
            process = builder.start();
        } catch (IOException | IndexOutOfBoundsException e) {
            return Optional.of("cannot start " + command.stream().findFirst().orElse("an empty command")
                    + "; run lorekeep install again");
        }
        CompletableFuture<String> lastWords =
                Tasks.start(() -> process.errorReader(UTF_8).lines().reduce("", (_, line) -> line));
        try {
            return Tasks.start(() -> converse(process))
                    .exceptionally(_ -> Optional.of(command.getFirst() + " did not answer as an MCP server: "
                            + lastWords
                                    .completeOnTimeout("", 1, TimeUnit.SECONDS)
                                    .join()))
                    .completeOnTimeout(
                            Optional.of(command.getFirst() + " did not answer in " + PATIENCE.toSeconds() + " seconds"),
                            PATIENCE.toSeconds(),
                            TimeUnit.SECONDS)
                    .join();
        } finally {
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, 5, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }

    private static Optional<String> converse(Process process) throws IOException {
        process.outputWriter(UTF_8).append(CONVERSATION).flush();
        for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
            JsonNode answer = new ObjectMapper().readTree(line);
            if (answer.path("id").asInt() == 2) {
                return answer.has("error") || answer.at("/result/isError").asBoolean()
                        ? Optional.of("its server says "
                                + answer.at("/result/content/0/text")
                                        .asText(answer.at("/error/message").asText()))
                        : Optional.empty();
            }
        }
        throw new EOFException();
    }
}
