package dev.lorekeep.http;

import dev.lorekeep.mcp.Callers;
import dev.lorekeep.memory.Caller;
import dev.lorekeep.note.LorekeepException;
import io.quarkiverse.mcp.server.McpConnection;
import io.quarkiverse.mcp.server.Roots;
import io.quarkiverse.mcp.server.http.runtime.StreamableHttpMcpMessageHandler;
import io.quarkus.arc.Arc;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** A tool's caller is whoever the door let in with this very request. Nothing is keyed on the MCP session. */
final class HttpCallers implements Callers {
    private final Site site;

    HttpCallers(Site site) {
        this.site = site;
    }

    @Override
    public Uni<Caller> of(McpConnection connection, Roots roots) {
        Caller caller = Gate.callerOf(
                Arc.container().instance(CurrentVertxRequest.class).get().getCurrent());
        // The extension makes a name up for a call whose handshake it has not seen.
        String client =
                Callers.clientName(connection).replace(StreamableHttpMcpMessageHandler.DUMMY_INIT_IMPL_NAME, "");
        return Uni.createFrom()
                .item(caller.user() != null ? caller : new Caller(client, caller.project(), null, false));
    }

    @Override
    public Optional<String> challenge(LorekeepException refusal) {
        return site.challenge(refusal);
    }
}
