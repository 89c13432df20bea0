package dev.lorekeep.mcp;

import dev.lorekeep.slim.SlimBriefing;
import io.quarkiverse.mcp.server.McpConnection;
import io.quarkiverse.mcp.server.Prompt;
import io.quarkiverse.mcp.server.PromptArg;
import io.quarkiverse.mcp.server.PromptFilter;
import io.quarkiverse.mcp.server.PromptManager;
import io.quarkiverse.mcp.server.PromptMessage;
import io.quarkiverse.mcp.server.Roots;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The prompts that have an agent run {@code slim}. Only a stdio client shares this machine, so only it is offered them. */
@Singleton
final class SlimPrompts implements PromptFilter {
    private static final String SCOPE = "user, for your own files and memory. Default: this repository's";

    private final Callers callers;

    SlimPrompts(Callers callers) {
        this.callers = callers;
    }

    @Override
    public boolean test(PromptManager.PromptInfo prompt, McpConnection connection) {
        return callers instanceof StdioCallers || !prompt.name().startsWith("slim_");
    }

    @Prompt(name = "slim_audit", description = "See what instruction files cost on every turn, and what could move.")
    Uni<PromptMessage> audit(
            @PromptArg(description = SCOPE, required = false) @Nullable String scope,
            McpConnection connection,
            Roots roots) {
        return brief(scope, connection, roots, SlimBriefing::audit);
    }

    @Prompt(
            name = "slim_apply",
            description = "Preview the slimming of instruction files, and apply it once you approve.")
    Uni<PromptMessage> apply(
            @PromptArg(description = SCOPE, required = false) @Nullable String scope,
            McpConnection connection,
            Roots roots) {
        return brief(scope, connection, roots, SlimBriefing::apply);
    }

    @Prompt(name = "slim_check", description = "See whether slimmed instruction files have drifted.")
    Uni<PromptMessage> check(
            @PromptArg(description = SCOPE, required = false) @Nullable String scope,
            McpConnection connection,
            Roots roots) {
        return brief(scope, connection, roots, SlimBriefing::check);
    }

    @Prompt(name = "slim_undo", description = "Restore the instruction files as they were before the last slimming.")
    Uni<PromptMessage> undo(
            @PromptArg(description = SCOPE, required = false) @Nullable String scope,
            McpConnection connection,
            Roots roots) {
        return brief(scope, connection, roots, SlimBriefing::undo);
    }

    private Uni<PromptMessage> brief(
            @Nullable String scope, McpConnection connection, Roots roots, Function<SlimBriefing, String> step) {
        boolean isUsers = scope != null && scope.strip().matches("(?i)(?:--)?user");
        return callers.of(connection, roots)
                .map(caller -> PromptMessage.withUserRole(step.apply(new SlimBriefing(caller.folder(), isUsers))));
    }
}
