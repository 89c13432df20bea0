package dev.lorekeep.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A stand-in for an OpenAI-compatible chat model that keeps nothing itself. It searches for a question and remembers
 * anything else, with the tools that it is offered, and then answers with what the tool said.
 */
public final class ScriptedModel extends ModelEndpoint {
    public ScriptedModel() throws IOException {
        server.createContext("/v1/chat/completions", ScriptedModel::chat);
        server.start();
    }

    private static void chat(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = requestOf(exchange);
            Map<String, Object> message = nextMessage(request);
            String reason = message.containsKey("tool_calls") ? "tool_calls" : "stop";
            Object choice = Map.of("index", 0, "message", message, "finish_reason", reason);
            String id = UUID.randomUUID().toString();
            reply(exchange, 200, Map.of("id", id, "model", "scripted", "choices", List.of(choice)));
        }
    }

    private static Map<String, Object> nextMessage(JsonNode request) {
        JsonNode last = request.get("messages").valueStream().toList().getLast();
        JsonNode content = last.get("content");
        String text = content.isTextual() ? content.asText() : content.toString();
        if (last.get("role").asText().equals("tool")) {
            return Map.of("role", "assistant", "content", "The memory says: " + text);
        }
        boolean isQuestion = text.endsWith("?");
        // An adapter may put the server's name before a tool's.
        String tool = request.get("tools")
                .valueStream()
                .map(offered -> offered.at("/function/name").asText())
                .filter(name -> name.endsWith(isQuestion ? "search" : "remember"))
                .findFirst()
                .orElseThrow();
        Object function = Map.of("name", tool, "arguments", Server.write(Map.of(isQuestion ? "query" : "text", text)));
        return Map.of(
                "role",
                "assistant",
                "tool_calls",
                List.of(Map.of("id", "1", "type", "function", "function", function)));
    }
}
