package dev.lorekeep.memory;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.type.TypeReference;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.JsonLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/** JSON that a client sent, as plain maps and lists. */
public final class JsonInput {
    private static final JsonFactory BOUNDED = JsonLimits.factory(Limits.MESSAGE_BYTES, Limits.MESSAGE_TOKENS);

    private JsonInput() {}

    /** Reads no further than the object's end, so the sender need not close the stream. */
    public static Map<String, Object> object(InputStream json) {
        return read(json, new TypeReference<Map<String, Object>>() {}, "the input is not a JSON object")
                .orElse(Map.of());
    }

    /** An argument that arrived as a string, and opens with a bracket. */
    static Object argument(String name, String json) {
        return read(
                        new ByteArrayInputStream(Text.utf8(json)),
                        new TypeReference<Object>() {},
                        name + " starts like JSON but is not valid JSON")
                .orElseThrow();
    }

    private static <T> Optional<T> read(InputStream json, TypeReference<T> type, String flaw) {
        try (JsonParser parser = BOUNDED.createParser(json)) {
            return Optional.ofNullable(Json.MAPPER.readValue(parser, type));
        } catch (IOException e) {
            boolean isTooLarge =
                    e instanceof StreamConstraintsException || e.getCause() instanceof StreamConstraintsException;
            throw isTooLarge ? Limits.messageTooLarge() : ErrorCode.INVALID.because(flaw, e);
        }
    }
}
