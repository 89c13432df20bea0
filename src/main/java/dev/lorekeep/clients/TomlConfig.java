package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Redactor;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** TOML, through a parser that writes back what it read. */
final class TomlConfig extends Config {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    TomlConfig(String text) {
        super(text);
    }

    @Override
    JsonNode parse(String text) {
        TomlParseResult parsed = Toml.parse(text);
        if (parsed.hasErrors()) {
            TomlParseError error = parsed.errors().getFirst();
            throw ErrorCode.INVALID.because("it is not valid TOML at line "
                    + error.position().line() + " (" + new Redactor().redact(String.valueOf(error.getMessage())) + ")");
        }
        try {
            return MAPPER.readTree(parsed.toJson());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    String with(JsonPointer path, JsonNode value) {
        return Toml.parse(text())
                .set(keys(path), MAPPER.convertValue(value, Object.class))
                .toToml();
    }

    @Override
    String without(JsonPointer path) {
        TomlParseResult parsed = Toml.parse(text());
        parsed.remove(keys(path));
        return parsed.toToml();
    }

    private static List<String> keys(JsonPointer path) {
        return Stream.iterate(path, rest -> !rest.matches(), JsonPointer::tail)
                .map(JsonPointer::getMatchingProperty)
                .toList();
    }
}
