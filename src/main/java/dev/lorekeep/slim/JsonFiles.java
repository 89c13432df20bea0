package dev.lorekeep.slim;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.JsonLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Records as JSON files that read and merge well. */
final class JsonFiles {
    /** Made on first use, which the prompt hook mostly never reaches. */
    private static final class Lazy {
        static final ObjectMapper MAPPER = new ObjectMapper(JsonLimits.factory(128 << 20, 1_000_000))
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));
    }

    private JsonFiles() {}

    static <T> T read(Path file, Class<T> type, String advice) throws IOException {
        try {
            return Optional.ofNullable(Lazy.MAPPER.readValue(file.toFile(), type))
                    .orElseThrow(() -> ErrorCode.INVALID.because(file + " is empty; " + advice));
        } catch (JacksonException e) {
            throw ErrorCode.INVALID.because(file + " is damaged; " + advice, e);
        }
    }

    static String text(Object value) throws IOException {
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        return Lazy.MAPPER
                        .writer(new DefaultPrettyPrinter()
                                .withObjectIndenter(lines)
                                .withArrayIndenter(lines))
                        .writeValueAsString(value)
                + "\n";
    }

    /** Empty where the file is missing or broken, as it is to the client that owns it. */
    static Optional<String> setting(Path file, String key) throws IOException {
        try {
            return Files.isRegularFile(file)
                    ? Optional.ofNullable(
                            Lazy.MAPPER.readTree(file.toFile()).path(key).textValue())
                    : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }
}
