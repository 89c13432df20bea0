package dev.lorekeep.http;

import dev.lorekeep.note.Limits;
import io.quarkiverse.mcp.server.JsonRpcErrorCodes;
import io.quarkiverse.mcp.server.runtime.McpMessageHandler;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns away the MCP messages that the extension would never answer, or would answer in a version that is not theirs. */
final class McpGuard {
    private static final String MESSAGE = "lorekeep.message";
    private static final List<String> VERSIONS = McpMessageHandler.SUPPORTED_PROTOCOL_VERSIONS;
    private static final Set<String> BY_NAME = Set.of("tools/call", "prompts/get");
    // Not the code that MCP has had for this since 2026-07-28, which would tell a client not to fall back.
    private static final int UNSUPPORTED_VERSION = -32000;

    private McpGuard() {}

    static void route(Router router, int order) {
        router.post("/mcp")
                .order(order)
                .handler(BodyHandler.create(false).setBodyLimit(Limits.HTTP_BODY_BYTES))
                .handler(McpGuard::check);
    }

    /** Null unless the body is one JSON object. */
    static @Nullable JsonObject messageOf(RoutingContext request) {
        return request.get(MESSAGE);
    }

    static void answer(RoutingContext request, int status, JsonObject message) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "application/json")
                .end(message.put("jsonrpc", "2.0").toBuffer());
    }

    private static void check(RoutingContext request) {
        JsonObject message = parse(request);
        if (message == null) {
            request.next();
            return;
        }
        Object id = message.getValue("id");
        String method = String.valueOf(message.getValue("method"));
        String version = request.request().getHeader("MCP-Protocol-Version");
        if (version != null && !VERSIONS.contains(version) && !method.equals("initialize")) {
            String advice = "Unsupported protocol version; send initialize, with one of " + String.join(", ", VERSIONS);
            answer(request, 400, error(id, UNSUPPORTED_VERSION, advice));
        } else if (BY_NAME.contains(method)
                && !(message.getValue("params") instanceof JsonObject call
                        && call.getValue("name") instanceof String)) {
            answer(request, 200, error(id, JsonRpcErrorCodes.INVALID_PARAMS, method + " needs params with a name"));
        } else {
            request.put(MESSAGE, message).next();
        }
    }

    private static @Nullable JsonObject parse(RoutingContext request) {
        try {
            return request.body().asJsonObject();
        } catch (DecodeException | ClassCastException e) {
            return null;
        }
    }

    static JsonObject error(@Nullable Object id, int code, String message) {
        return new JsonObject().put("id", id).put("error", JsonObject.of("code", code, "message", message));
    }
}
