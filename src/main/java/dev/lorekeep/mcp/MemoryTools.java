package dev.lorekeep.mcp;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.lorekeep.hooks.ToolHook;
import dev.lorekeep.memory.ContextResult;
import dev.lorekeep.memory.Json;
import dev.lorekeep.memory.JsonInput;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Operation;
import dev.lorekeep.memory.Result;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import io.quarkiverse.mcp.server.McpConnection;
import io.quarkiverse.mcp.server.MetaField;
import io.quarkiverse.mcp.server.MetaKey;
import io.quarkiverse.mcp.server.Notification;
import io.quarkiverse.mcp.server.RawMessage;
import io.quarkiverse.mcp.server.Roots;
import io.quarkiverse.mcp.server.TextContent;
import io.quarkiverse.mcp.server.Tool;
import io.quarkiverse.mcp.server.ToolResponse;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.mutiny.Uni;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;

/** The eight tools. Each takes the raw message, because the extension's own binding refuses what real clients send. */
@Singleton
final class MemoryTools {
    private final Memory memory;
    private final Callers callers;

    MemoryTools(Memory memory, Callers callers) {
        this.memory = memory;
        this.callers = callers;
    }

    @Tool(
            description =
                    "Find saved notes by meaning and keywords. Use it before starting a task, and before asking the user something they may have told an agent already.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations =
                    @Tool.Annotations(
                            title = "Search notes",
                            readOnlyHint = true,
                            destructiveHint = false,
                            idempotentHint = true,
                            openWorldHint = false))
    @MetaField(prefix = "anthropic/", name = "alwaysLoad", type = MetaField.Type.BOOLEAN, value = "true")
    Uni<ToolResponse> search(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.SEARCH, message, connection, roots);
    }

    @Tool(
            description = "Read one whole note, with the revision that edit needs.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations =
                    @Tool.Annotations(
                            title = "Read a note",
                            readOnlyHint = true,
                            destructiveHint = false,
                            idempotentHint = true,
                            openWorldHint = false))
    Uni<ToolResponse> fetch(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.FETCH, message, connection, roots);
    }

    @Tool(
            description =
                    "Save one lasting fact, decision, preference or lesson, with its reason. No secrets, and nothing that the code shows. If the result lists similar notes, edit or supersede those.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations =
                    @Tool.Annotations(
                            title = "Save a note",
                            destructiveHint = false,
                            idempotentHint = true,
                            openWorldHint = false))
    @MetaField(prefix = "anthropic/", name = "alwaysLoad", type = MetaField.Type.BOOLEAN, value = "true")
    Uni<ToolResponse> remember(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.REMEMBER, message, connection, roots);
    }

    @Tool(
            description =
                    "Correct or extend a note; its history is kept. Give at most one of text, edits, append and restore. When a fact has changed, remember the new one with supersedes instead.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations = @Tool.Annotations(title = "Edit a note", openWorldHint = false))
    Uni<ToolResponse> edit(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.EDIT, message, connection, roots);
    }

    @Tool(
            description = "Remove a note that is wrong or useless. edit with restore brings it back.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations = @Tool.Annotations(title = "Forget a note", openWorldHint = false))
    Uni<ToolResponse> forget(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.FORGET, message, connection, roots);
    }

    @Tool(
            description = "Browse notes, last changed first, and see which projects exist.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations =
                    @Tool.Annotations(
                            title = "List notes",
                            readOnlyHint = true,
                            destructiveHint = false,
                            idempotentHint = true,
                            openWorldHint = false))
    Uni<ToolResponse> list(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.LIST, message, connection, roots);
    }

    @Tool(
            description = "Who changed what and when, newest first: for one note, or for all.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations =
                    @Tool.Annotations(
                            title = "Show history",
                            readOnlyHint = true,
                            destructiveHint = false,
                            idempotentHint = true,
                            openWorldHint = false))
    Uni<ToolResponse> history(RawMessage message, McpConnection connection, Roots roots) {
        return call(Operation.HISTORY, message, connection, roots);
    }

    @Tool(
            description =
                    "Call it without a task as a conversation starts, for pinned notes, preferences and recent changes. With a task it gives only notes that clearly help, often none.",
            inputSchema = @Tool.InputSchema(generator = ToolSchemas.class),
            annotations =
                    @Tool.Annotations(
                            title = "Recall context",
                            readOnlyHint = true,
                            destructiveHint = false,
                            idempotentHint = true,
                            openWorldHint = false))
    @MetaField(prefix = "anthropic/", name = "alwaysLoad", type = MetaField.Type.BOOLEAN, value = "true")
    Uni<ToolResponse> context(RawMessage message, McpConnection connection, Roots roots) {
        return answer(callers.of(connection, roots).chain(caller -> {
            Map<String, Object> arguments = arguments(message);
            return ToolHook.answer(memory, caller, arguments)
                    .map(output -> output.map(text -> ToolResponse.success(text)))
                    .orElseGet(() ->
                            Operation.CONTEXT.call(memory, caller, arguments).map(MemoryTools::respond));
        }));
    }

    @Notification(Notification.Type.INITIALIZED)
    void initialized() {
        memory.warmUp();
    }

    /** On a worker thread, the client's next call could overtake it and write to the former project. */
    @NonBlocking
    @Notification(Notification.Type.ROOTS_LIST_CHANGED)
    void rootsChanged() {
        callers.rootsChanged();
    }

    private Uni<ToolResponse> call(Operation operation, RawMessage message, McpConnection connection, Roots roots) {
        return answer(callers.of(connection, roots)
                .chain(caller -> operation.call(memory, caller, arguments(message)))
                .map(MemoryTools::respond));
    }

    private Uni<ToolResponse> answer(Uni<ToolResponse> response) {
        return response.onFailure(LorekeepException.class).recoverWithItem(this::refuse);
    }

    private ToolResponse refuse(LorekeepException refusal) {
        return callers.challenge(refusal)
                .map(challenge -> new ToolResponse(
                        true,
                        List.of(new TextContent(refusal.getMessage())),
                        Map.<MetaKey, Object>of(new MetaKey("mcp/", "www_authenticate"), List.of(challenge))))
                .orElseGet(() -> ToolResponse.error(refusal.getMessage()));
    }

    private static Map<String, Object> arguments(RawMessage message) {
        return switch (message.asJsonObject().getJsonObject("params").getValue("arguments")) {
            case null -> Map.of();
            case JsonObject arguments -> JsonInput.object(new ByteArrayInputStream(Text.utf8(arguments.encode())));
            default -> throw ErrorCode.INVALID.because("arguments must be a JSON object");
        };
    }

    /** Some clients show the model only the text, and others only the structure, so each is complete. */
    private static ToolResponse respond(Result result) {
        String json = Json.write(result);
        String text = result instanceof ContextResult context ? context.text() : json;
        return new ToolResponse(false, List.of(new TextContent(text)), new RawValue(json), null);
    }
}
