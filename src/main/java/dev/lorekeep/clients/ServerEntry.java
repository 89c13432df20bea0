package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lorekeep.note.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Our entry in a client's list of servers. What the user added to it stays, such as {@code --only-project}. */
record ServerEntry(EntryStyle style, String name) {
    private static final List<String> OURS_IF_PRESENT = List.of("/env/LOREKEEP_HOME", "/environment/LOREKEEP_HOME");

    JsonNode in(Config config) {
        return config.tree().at(path(config));
    }

    void put(Config config, ObjectNode wanted) {
        JsonNode present = in(config);
        if (!present.isObject()) {
            config.put(path(config), wanted);
            return;
        }
        if (present.has("command") != wanted.has("command")) {
            throw ErrorCode.EXISTS.because(
                    "it already has another kind of server called " + name + "; rename that one");
        }
        // A token that the user added for one server must not go to another.
        if (!present.path("url").equals(wanted.path("url"))
                || !present.path("serverUrl").equals(wanted.path("serverUrl"))) {
            config.put(path(config), wanted);
            return;
        }
        for (String path : OURS_IF_PRESENT) {
            if (wanted.at(path).isMissingNode()) {
                config.remove(path(config).append(JsonPointer.compile(path)), MissingNode.getInstance());
            }
        }
        merge(config, path(config), wanted);
    }

    void remove(Config config, JsonNode original) {
        config.remove(path(config), original);
    }

    private static void merge(Config config, JsonPointer at, JsonNode wanted) {
        for (Map.Entry<String, JsonNode> field : wanted.properties()) {
            JsonPointer path = at.appendProperty(field.getKey());
            JsonNode present = config.tree().at(path);
            if (present.isObject() && field.getValue().isObject()) {
                merge(config, path, field.getValue());
            } else if (present instanceof ArrayNode theirs && field.getValue() instanceof ArrayNode ours) {
                config.put(path, merged(field.getKey(), theirs, ours));
            } else {
                config.put(path, field.getValue());
            }
        }
    }

    private static ArrayNode merged(String key, ArrayNode theirs, ArrayNode ours) {
        List<JsonNode> kept = theirs.valueStream().toList();
        return switch (key) {
            case "tools" -> theirs;
            case "env_vars" ->
                theirs.arrayNode()
                        .addAll(Stream.concat(kept.stream(), ours.valueStream())
                                .distinct()
                                .toList());
            default -> {
                int command = kept.indexOf(TextNode.valueOf("mcp"));
                yield ours.deepCopy().addAll(command < 0 ? List.of() : kept.subList(command + 1, kept.size()));
            }
        };
    }

    private JsonPointer path(Config config) {
        return style.list(config.tree()).appendProperty(name);
    }
}
