package dev.lorekeep.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A server on loopback with the documented replies of OpenAI's embeddings and chat endpoints and Cohere's rerank endpoint. Its vectors
 * know only which of a few topics a text is about.
 */
public final class ModelServer extends ModelEndpoint {
    public static final String KEY = "the-test-key";

    private static final List<String> TOPICS = List.of("dog|puppy|hound", "money|price|cents", "train|railway");
    private static final int MOST_INPUTS = 32;
    private static final int MOST_CHARACTERS = 2_000;

    public final List<String> inputs = new CopyOnWriteArrayList<>();
    public volatile int failWith;
    public volatile String answer = "An answer.";
    /** Whether a chat reply starts and then never ends. */
    public volatile boolean stalls;

    public ModelServer() throws IOException {
        server.createContext("/v1/embeddings", exchange -> serve(exchange, false));
        server.createContext("/v1/rerank", exchange -> serve(exchange, true));
        server.createContext("/v1/chat/completions", this::chat);
        server.start();
    }

    private void serve(HttpExchange exchange, boolean reranks) throws IOException {
        JsonNode request = requestOf(exchange);
        List<String> texts = request.get(reranks ? "documents" : "input")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        if (refuses(exchange)) {
            return;
        }
        if (texts.size() > MOST_INPUTS
                || texts.stream().anyMatch(text -> text.isEmpty() || text.length() > MOST_CHARACTERS)) {
            fail(exchange, 400, "Too many inputs, or one that is empty or too long");
        } else {
            inputs.addAll(texts);
            reply(
                    exchange,
                    200,
                    reranks
                            ? shortestFirst(texts)
                            : embeddings(texts, request.get("model").asText()));
        }
    }

    private void chat(HttpExchange exchange) throws IOException {
        JsonNode request = requestOf(exchange);
        if (refuses(exchange)) {
            return;
        }
        inputs.add(String.join("\n", request.get("messages").findValuesAsText("content")));
        if (stalls) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
        } else {
            Object message = Map.of("role", "assistant", "content", answer);
            Object choice = Map.of("index", 0, "message", message, "finish_reason", "stop");
            reply(exchange, 200, Map.of("object", "chat.completion", "choices", List.of(choice)));
        }
    }

    private boolean refuses(HttpExchange exchange) throws IOException {
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        if (!("Bearer " + KEY).equals(authorization)) {
            fail(exchange, 401, "Incorrect API key provided: " + authorization);
            return true;
        }
        if (failWith != 0) {
            fail(exchange, failWith, "Rate limit reached");
        }
        return failWith != 0;
    }

    private static Object shortestFirst(List<String> texts) {
        return Map.of(
                "results",
                IntStream.range(0, texts.size())
                        .boxed()
                        .sorted(Comparator.comparingInt(i -> texts.get(i).length()))
                        .map(i -> Map.of(
                                "index",
                                i,
                                "relevance_score",
                                1.0 / texts.get(i).length()))
                        .toList());
    }

    /** A model is named by a word and its number of dimensions, such as small-96. */
    private static Object embeddings(List<String> texts, String model) {
        int dimensions = Integer.parseInt(model.replaceAll("\\D", ""));
        List<Object> data = new ArrayList<>();
        for (String text : texts) {
            String topic = TOPICS.stream()
                    .filter(words -> Pattern.compile(words).matcher(text).find())
                    .findFirst()
                    .orElse(text);
            double[] vector = new Random((model + topic).hashCode())
                    .doubles(dimensions, -1, 1)
                    .toArray();
            data.add(Map.of("object", "embedding", "index", data.size(), "embedding", vector));
        }
        return Map.of(
                "object", "list", "data", data, "model", model, "usage", Map.of("prompt_tokens", 1, "total_tokens", 1));
    }

    private static void fail(HttpExchange exchange, int status, String message) throws IOException {
        reply(exchange, status, Map.of("error", Map.of("message", message, "type", "invalid_request_error")));
    }
}
