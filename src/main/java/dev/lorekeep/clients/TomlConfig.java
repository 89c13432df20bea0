package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;

/** TOML, through a parser that writes back what it read. */
final class TomlConfig extends Config {
    private static final int MOST_CHARACTERS = 1 << 20;
    private static final int LONGEST_GAP = 1_000;
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    TomlConfig(String text) {
        super(text);
    }

    @Override
    JsonNode parse(String text) {
        Limits.checkLength("it", text, MOST_CHARACTERS);
        refuseLongGaps(text);
        TomlParseResult parsed = Toml.parse(text);
        if (parsed.hasErrors()) {
            // The parser's message quotes the text, which may be a password.
            TomlPosition at = parsed.errors().getFirst().position();
            throw ErrorCode.INVALID.because("it is not valid TOML at line " + at.line() + ", column " + at.column());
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
        return withComments(parsed.toToml());
    }

    @Override
    boolean wouldTakeComments(JsonPointer container) {
        return false;
    }

    /** The parser's time grows with the cube of each run of lines that hold no value. */
    private static void refuseLongGaps(String text) {
        double cubes = 0;
        int gap = 0;
        for (String line : (text + "\nend").lines().map(String::strip).toList()) {
            if (line.isEmpty() || line.startsWith("#")) {
                gap++;
            } else {
                cubes += Math.pow(gap, 3);
                gap = 0;
            }
        }
        if (cubes > Math.pow(LONGEST_GAP, 3)) {
            throw ErrorCode.TOO_LARGE.because("it has too many comments and blank lines in a row to edit; remove some");
        }
    }

    /** The parser removes the comments above and below a table with it, though they may be another server, put aside. */
    private String withComments(String rest) {
        StringBuilder kept = new StringBuilder();
        for (AbstractDelta<String> delta :
                DiffUtils.diff(lines(text()), lines(rest), true).getDeltas()) {
            List<String> left = delta.getTarget().getLines();
            delta.getSource().getLines().stream()
                    .filter(line -> line.stripLeading().startsWith("#") && !left.contains(line))
                    .forEach(kept::append);
            left.forEach(kept::append);
        }
        return kept.toString();
    }

    private static List<String> lines(String text) {
        return List.of(text.split("(?<=\n)"));
    }

    private static List<String> keys(JsonPointer path) {
        return Stream.iterate(path, rest -> !rest.matches(), JsonPointer::tail)
                .map(JsonPointer::getMatchingProperty)
                .toList();
    }
}
