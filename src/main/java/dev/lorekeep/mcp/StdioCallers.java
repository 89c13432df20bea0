package dev.lorekeep.mcp;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.system.Settings;
import io.quarkiverse.mcp.server.McpConnection;
import io.quarkiverse.mcp.server.Root;
import io.quarkiverse.mcp.server.Roots;
import io.smallrye.mutiny.Uni;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Who the stdio client is and where it works: by our own setting, Claude Code's variable, its roots, or our folder. */
final class StdioCallers implements Callers {
    private static final Duration ROOTS_PATIENCE = Duration.ofSeconds(2);

    private final @Nullable String project;
    private final boolean confined;
    private final Optional<Path> statedFolder;
    private @Nullable Uni<Path> fromRoots;

    StdioCallers(Settings settings, @Nullable String project, boolean confined) {
        this.project =
                project != null ? project : settings.get(Settings.Key.PROJECT).orElse(null);
        this.confined = confined;
        statedFolder = settings.variable("CLAUDE_PROJECT_DIR").map(settings::path);
    }

    @Override
    public Uni<Caller> of(McpConnection connection, Roots roots) {
        String client = Callers.clientName(connection);
        boolean asksClient = project == null
                && statedFolder.isEmpty()
                && connection.status().isClientInitialized()
                && roots.isSupported();
        Uni<Path> folder = asksClient ? fromRoots(roots) : Uni.createFrom().item(statedFolder.orElse(workingFolder()));
        return folder.map(found -> new Caller(client, project, found, confined));
    }

    @Override
    public synchronized void rootsChanged() {
        fromRoots = null;
    }

    /** No call waits for a client that has been slow once, but its answer counts from when it comes. */
    private synchronized Uni<Path> fromRoots(Roots roots) {
        if (fromRoots == null) {
            CompletableFuture<Path> answer = roots.list()
                    .map(StdioCallers::firstFolder)
                    .onFailure()
                    .recoverWithItem(workingFolder())
                    .subscribeAsCompletionStage();
            fromRoots = Uni.createFrom()
                    .completionStage(answer.copy()
                            .completeOnTimeout(workingFolder(), ROOTS_PATIENCE.toMillis(), TimeUnit.MILLISECONDS))
                    .memoize()
                    .indefinitely()
                    .map(answer::getNow);
        }
        return fromRoots;
    }

    /** Some clients send a plain path, or leave the spaces in a URI unescaped. */
    private static Path firstFolder(List<Root> roots) {
        return roots.stream()
                .map(Root::uri)
                .filter(uri -> uri.startsWith("file:") || Path.of(uri).isAbsolute())
                .map(uri -> uri.startsWith("file:")
                        ? Path.of(
                                URI.create(uri.replace(" ", "%20")).normalize().getPath())
                        : Path.of(uri))
                .findFirst()
                .orElse(workingFolder());
    }

    private static Path workingFolder() {
        return Path.of("").toAbsolutePath();
    }
}
