package dev.lorekeep.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lorekeep.system.Settings;
import java.net.URLEncoder;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a client's file describes a server. */
enum EntryStyle {
    CLAUDE,
    DESKTOP,
    CODEX,
    GEMINI,
    CURSOR,
    COPILOT,
    VSCODE,
    DEVIN,
    CASCADE,
    ZED,
    OPENCODE;

    static final String AGENT = "SSH_AUTH_SOCK";

    // Codex clears the environment, and these decide how Lorekeep starts, syncs and finds its key.
    private static final List<String> FORWARDED =
            List.of(AGENT, "GIT_SSH_COMMAND", "JAVA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME");

    /** Where the servers are listed. */
    JsonPointer list(JsonNode file) {
        return JsonPointer.compile(
                switch (this) {
                    case CLAUDE, DESKTOP, GEMINI, CURSOR, COPILOT, DEVIN, CASCADE -> "/mcpServers";
                    case CODEX -> "/mcp_servers";
                    case VSCODE -> "/servers";
                    case ZED -> "/context_servers";
                    case OPENCODE -> isSecondOpenCode(file) ? "/mcp/servers" : "/mcp";
                });
    }

    String environmentKey() {
        return this == OPENCODE ? "environment" : "env";
    }

    /** @param set the variables that this shell has set for Lorekeep, which are passed on by name alone */
    ObjectNode local(Target.Local target, Settings set, JsonNode file) {
        ObjectNode entry = JsonNodeFactory.instance.objectNode();
        String launcher = target.launcher().toString();
        if (this == OPENCODE) {
            entry.put("type", "local").putArray("command").add(launcher).add("mcp");
        } else {
            if (this == CLAUDE || this == CURSOR || this == COPILOT || this == VSCODE) {
                entry.put("type", "stdio");
            }
            entry.put("command", launcher).putArray("args").add("mcp");
        }
        ObjectNode environment = JsonNodeFactory.instance.objectNode();
        if (target.home() != null) {
            environment.put("LOREKEEP_HOME", target.home().toString());
        }
        List<String> own = set.ownVariables().stream()
                .filter(name -> !Set.of("LOREKEEP_HOME", "LOREKEEP_PROJECT").contains(name))
                .toList();
        switch (this) {
            case CODEX -> Stream.concat(FORWARDED.stream(), own.stream()).forEach(entry.putArray("env_vars")::add);
            case GEMINI, COPILOT -> environment.put(AGENT, "${" + AGENT + "}");
            case CURSOR -> environment.put(AGENT, "${env:" + AGENT + "}");
            // It expands nothing, so only a socket that outlasts a login can be named.
            case DESKTOP ->
                set.variable(AGENT)
                        .filter(socket -> !socket.matches("(/private|/var)?/(tmp|folders)/.*"))
                        .ifPresent(socket -> environment.put(AGENT, socket));
            case CLAUDE, VSCODE, DEVIN, CASCADE, ZED, OPENCODE -> {}
        }
        if (!environment.isEmpty()) {
            entry.set(environmentKey(), environment);
        }
        return withTools(entry, file);
    }

    /** Null where a remote server can be added only in the client's own window. */
    @Nullable
    ObjectNode team(Target.Team target, JsonNode file) {
        if (this == DESKTOP) {
            return null;
        }
        ObjectNode entry = JsonNodeFactory.instance.objectNode();
        switch (this) {
            case CLAUDE, GEMINI, COPILOT, VSCODE -> entry.put("type", "http");
            case OPENCODE -> entry.put("type", "remote");
            case DEVIN -> entry.put("transport", "http");
            case DESKTOP, CODEX, CURSOR, CASCADE, ZED -> {}
        }
        entry.put(this == CASCADE ? "serverUrl" : "url", target.url());
        if (target.project() != null) {
            // Some clients refuse a header that is not ASCII.
            entry.putObject(this == CODEX ? "http_headers" : "headers")
                    .put("Lorekeep-Project", URLEncoder.encode(target.project().name(), UTF_8));
        }
        String id = target.clientId();
        if (id != null) {
            switch (this) {
                case CLAUDE, GEMINI, VSCODE -> entry.putObject("oauth").put("clientId", id);
                case OPENCODE -> entry.putObject("oauth").put(isSecondOpenCode(file) ? "client_id" : "clientId", id);
                case CODEX, ZED -> entry.putObject("oauth").put("client_id", id);
                case CURSOR -> entry.putObject("auth").put("CLIENT_ID", id);
                case COPILOT, DEVIN -> entry.put("oauthClientId", id);
                case DESKTOP, CASCADE -> {}
            }
        }
        return withTools(entry, file);
    }

    private ObjectNode withTools(ObjectNode entry, JsonNode file) {
        if (this == COPILOT) {
            entry.putArray("tools").add("*");
        }
        return this == OPENCODE && isSecondOpenCode(file) ? entry.put("codemode", false) : entry;
    }

    /** In the first version, {@code servers} could be one server's name. */
    private static boolean isSecondOpenCode(JsonNode file) {
        return file.at("/mcp/servers").isObject()
                && !file.at("/mcp/servers/type").isTextual();
    }
}
