package dev.lorekeep.http;

import dev.lorekeep.memory.Operation;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.note.ErrorCode;
import io.quarkiverse.mcp.server.JsonRpcErrorCodes;
import io.quarkiverse.mcp.server.ToolManager;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.Optional;

/** Lets any replica serve any MCP request: there is no session, no stream from the server, and no older transport. */
final class StatelessMcp {
    private static final String SESSION = "Mcp-Session-Id";

    private final ToolManager tools;
    private final Allowances allowances;

    StatelessMcp(ToolManager tools, Allowances allowances) {
        this.tools = tools;
        this.allowances = allowances;
    }

    void route(Router router, int order) {
        router.route("/mcp").order(order).handler(request -> {
            try {
                serve(request);
            } catch (Refusal refusal) {
                refusal.send(request);
            }
        });
        router.routeWithRegex("/mcp/.+")
                .order(order)
                .handler(request -> new Refusal(404, ErrorCode.NOT_FOUND, "this server speaks streamable HTTP at /mcp")
                        .send(request));
    }

    private void serve(RoutingContext request) {
        if (!request.request().method().equals(HttpMethod.POST)) {
            throw new Refusal(
                    405,
                    ErrorCode.INVALID,
                    "this server keeps no session and no stream; use POST",
                    Map.of("Allow", "POST"));
        }
        JsonObject message = McpGuard.messageOf(request);
        if (message == null) {
            // The extension would log what it cannot read, which may be a note.
            McpGuard.answer(
                    request,
                    400,
                    McpGuard.error(null, JsonRpcErrorCodes.PARSE_ERROR, "The body must be one JSON-RPC message"));
        } else if (!message.containsKey("id") || !message.containsKey("method")) {
            request.response().setStatusCode(202).end();
        } else if ("tools/list".equals(message.getValue("method"))) {
            McpGuard.answer(
                    request,
                    200,
                    JsonObject.of("id", message.getValue("id"), "result", JsonObject.of("tools", described())));
        } else {
            operationOf(message).ifPresent(operation -> {
                Metrics.name(request, operation);
                allowances.write(
                        Gate.callerOf(request),
                        operation.permission() == Permission.WRITE
                                ? request.body().length()
                                : 0);
            });
            request.request().headers().remove(SESSION);
            request.addHeadersEndHandler(_ -> request.response().headers().remove(SESSION));
            request.next();
        }
    }

    /** ChatGPT wants each tool's scope in a field that the extension cannot add. */
    private JsonArray described() {
        JsonArray described = new JsonArray();
        for (ToolManager.ToolInfo tool : tools) {
            JsonArray schemes = JsonArray.of(JsonObject.of(
                    "type",
                    "oauth2",
                    "scopes",
                    JsonArray.of(Operation.named(tool.name())
                            .orElseThrow()
                            .permission()
                            .scope())));
            JsonObject json = new JsonObject(tool.asJson().encode());
            described.add(json.put("securitySchemes", schemes)
                    .put("_meta", json.getJsonObject("_meta", new JsonObject()).put("securitySchemes", schemes)));
        }
        return described;
    }

    private static Optional<Operation> operationOf(JsonObject message) {
        return "tools/call".equals(message.getValue("method")) && message.getValue("params") instanceof JsonObject call
                ? Operation.named(String.valueOf(call.getValue("name")))
                : Optional.empty();
    }
}
