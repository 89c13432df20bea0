package dev.lorekeep.http;

import dev.lorekeep.memory.Json;
import dev.lorekeep.memory.JsonInput;
import dev.lorekeep.note.Text;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Requests' and responses' JSON, in the one form that every front door uses. */
final class Bodies {
    private Bodies() {}

    static Map<String, Object> object(byte @Nullable [] body) {
        return body == null || body.length == 0 ? Map.of() : JsonInput.object(new ByteArrayInputStream(body));
    }

    static Response.ResponseBuilder json(Object result) {
        return Response.ok(Text.utf8(Json.write(result)), "application/json");
    }
}
