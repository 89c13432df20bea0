package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lorekeep.hooks.Dialect;
import dev.lorekeep.hooks.Event;
import dev.lorekeep.hooks.ToolHook;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Places;
import java.io.File;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Our hooks for one server, among a client's others. New ones go last, since Codex trusts a hook by its position. */
final class HookList {
    // One word of a shell's, quoted or not.
    private static final String WORD = "(?:'[^']*+'|\"[^\"]*+\"|\\\\.|[^\\s'\"\\\\;&|<>])++";
    // Our program and its flags alone: a longer command that merely calls it is the user's.
    private static final Pattern OUR_COMMAND =
            Pattern.compile("(?:& )?(" + WORD + ") hook (?:start|prompt|end)(?: +" + WORD + ")*+");
    private static final int SECONDS = 10;
    // The most that Codex allows.
    private static final int SECONDS_AT_THE_END = 3;

    private final Client client;
    private final String server;
    private final JsonPointer events;

    HookList(Client client, String server, Path file) {
        this.client = client;
        this.server = server;
        events = file.endsWith("hooks.v1.json") ? JsonPointer.empty() : JsonPointer.compile("/hooks");
    }

    /** A command cannot sign in to a team, so only a client that calls tools from hooks has any for one. */
    Map<Event, ObjectNode> wanted(Target target, boolean captures) {
        Map<Event, ObjectNode> hooks = new EnumMap<>(Event.class);
        if (target instanceof Target.Local local) {
            Stream.of(Event.values()).forEach(event -> hooks.put(event, command(local, event, captures)));
        } else if (client.hasToolHooks()) {
            hooks.put(Event.START, call(Event.START, true));
        }
        if (client.hasToolHooks()) {
            hooks.put(Event.PROMPT, call(Event.PROMPT, target instanceof Target.Team));
        }
        return hooks;
    }

    /** Leaves exactly these hooks of ours. */
    void set(Config config, Map<Event, ObjectNode> wanted, JsonNode original) {
        JsonPointer version = JsonPointer.compile("/version");
        if (isFlat() && !wanted.isEmpty() && config.tree().at(version).isMissingNode()) {
            config.put(version, IntNode.valueOf(1));
        }
        for (Event event : Event.values()) {
            JsonPointer list = events.appendProperty(client.dialect().nameOf(event));
            List<JsonPointer> present = ours(config.tree(), list);
            ObjectNode hook = wanted.get(event);
            for (JsonPointer extra :
                    present.reversed().subList(0, Math.max(0, present.size() - (hook == null ? 0 : 1)))) {
                JsonPointer group = extra.head().head();
                config.remove(!isFlat() && config.tree().at(extra.head()).size() == 1 ? group : extra, original);
            }
            if (hook != null && present.isEmpty()) {
                config.put(list.appendIndex(config.tree().at(list).size()), isFlat() ? hook : group(event, hook));
            } else if (hook != null) {
                config.put(present.getFirst(), hook);
            }
        }
        if (isFlat() && config.tree().size() == 1 && original.at(version).isMissingNode()) {
            config.remove(version, original);
        }
    }

    private boolean isFlat() {
        return client.dialect() == Dialect.CURSOR || client.dialect() == Dialect.COPILOT;
    }

    private List<JsonPointer> ours(JsonNode file, JsonPointer list) {
        Stream<JsonPointer> hooks = isFlat()
                ? elements(file, list)
                : elements(file, list).flatMap(group -> elements(file, group.appendProperty("hooks")));
        return hooks.filter(hook -> isOurs(file.at(hook))).toList();
    }

    private static Stream<JsonPointer> elements(JsonNode file, JsonPointer list) {
        return IntStream.range(0, file.at(list).size()).mapToObj(list::appendIndex);
    }

    private boolean isOurs(JsonNode hook) {
        return hook.has("server")
                ? hook.path("server").asText().equals(server)
                        && hook.at("/input/hook").isTextual()
                : server.equals(Target.LOCAL)
                        && isOurCommand(hook.path("command").asText());
    }

    private static boolean isOurCommand(String command) {
        Matcher ours = OUR_COMMAND.matcher(command);
        return ours.matches() && ours.group(1).matches("(?i).*lorekeep[^/\\\\]*");
    }

    private static ObjectNode group(Event event, ObjectNode hook) {
        ObjectNode group = hook.objectNode();
        if (event == Event.START && hook.has("server")) {
            // At any other start the server is not connected yet.
            group.put("matcher", "clear|compact");
        }
        group.putArray("hooks").add(hook);
        return group;
    }

    private ObjectNode call(Event event, boolean isRemote) {
        ObjectNode hook = JsonNodeFactory.instance
                .objectNode()
                .put("type", "mcp_tool")
                .put("server", server)
                .put("tool", "context");
        hook.set("input", new ObjectMapper().valueToTree(ToolHook.arguments(event, isRemote)));
        return hook.put("timeout", SECONDS);
    }

    private ObjectNode command(Target.Local target, Event event, boolean captures) {
        // On Windows these two run hooks in PowerShell, where a quoted path is only a string.
        String call = Places.WINDOWS && (client == Client.GEMINI || client == Client.VSCODE) ? "& " : "";
        String command = call + quote(target.launcher()) + " hook " + event.label() + " --client " + client.label()
                + (target.home() == null ? "" : " --home " + quote(target.home()))
                + (event == Event.END && captures && client.canBeCaptured() ? " --capture" : "");
        int seconds = event == Event.END ? SECONDS_AT_THE_END : SECONDS;
        return JsonNodeFactory.instance
                .objectNode()
                .put("type", "command")
                .put("command", command)
                .put(
                        client == Client.VSCODE ? "timeoutSec" : "timeout",
                        client == Client.GEMINI ? seconds * 1_000 : seconds);
    }

    private static String quote(Path path) {
        String text = path.toString().replace(File.separatorChar, '/');
        if (text.matches("[\\w/.:@+-]+")) {
            return text;
        }
        return Places.WINDOWS ? '"' + text + '"' : Text.shellQuoted(text);
    }
}
