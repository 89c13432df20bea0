package dev.lorekeep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A stand-in for an OpenAI-compatible chat model that keeps nothing itself. It searches for a question and remembers
 * anything else, with the tools that it is offered, and then answers with what the tool said.
 */
public final class ScriptedModel implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    public ScriptedModel() throws IOException {
        server.createContext("/v1/chat/completions", ScriptedModel::chat);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static void chat(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = Server.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            Map<String, Object> message = nextMessage(request);
            String reason = message.containsKey("tool_calls") ? "tool_calls" : "stop";
            Object choice = Map.of("index", 0, "message", message, "finish_reason", reason);
            Object reply = Map.of("id", UUID.randomUUID().toString(), "model", "scripted", "choices", List.of(choice));
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(Server.write(reply).getBytes(UTF_8));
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
