package dev.lorekeep.memory;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one JSON form of results, which every front door gives: snake_case, with absent values left out. */
public final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    private Json() {}

    /** A JSON object as plain maps and lists. */
    public static Map<String, Object> read(String json) {
        return read(Text.utf8(json));
    }

    public static Map<String, Object> read(byte[] json) {
        return read(new ByteArrayInputStream(json));
    }

    /** Reads no further than the object's end, so the stream may stay open. */
    public static Map<String, Object> read(InputStream json) {
        try {
            return Objects.requireNonNullElse(
                    MAPPER.readValue(json, new TypeReference<@Nullable Map<String, Object>>() {}), Map.of());
        } catch (IOException e) {
            throw ErrorCode.INVALID.because("the input is not a JSON object", e);
        }
    }

    public static String nameOf(RecordComponent component) {
        return component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }

    public static String write(Object result) {
        try {
            return MAPPER.writeValueAsString(result);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("Results are plain records", e);
        }
    }
}
