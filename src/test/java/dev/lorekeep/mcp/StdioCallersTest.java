package dev.lorekeep.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Encrypted;
import io.quarkiverse.mcp.server.McpConnection;
import io.quarkiverse.mcp.server.Root;
import io.quarkiverse.mcp.server.Roots;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StdioCallersTest {
    private record Awaited(CompletableFuture<List<Root>> answer) implements Roots {
        @Override
        public boolean isSupported() {
            return true;
        }

        @Override
        public Uni<List<Root>> list() {
            return Uni.createFrom().completionStage(answer);
        }
    }

    @Test
    void rootsThatComeLateCountFromThenOn(@TempDir Path folder) {
        StdioCallers callers = new StdioCallers(Encrypted.settings(folder), null, false);
        McpConnection connection = (McpConnection) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {McpConnection.class},
                (_, method, _) -> method.getName().equals("status") ? McpConnection.Status.IN_OPERATION : null);
        Awaited roots = new Awaited(new CompletableFuture<>());
        assertThat(callers.of(connection, roots).await().indefinitely().folder())
                .isEqualTo(Path.of("").toAbsolutePath());

        roots.answer().complete(List.of(new Root("late", folder.toUri().toString())));

        assertThat(callers.of(connection, roots).await().indefinitely().folder())
                .isEqualTo(folder);
    }
}
