package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.JsonLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON with comments and trailing commas, spliced at the parser's offsets. */
final class JsonConfig extends Config {
    // An edit holds several copies of the text and of its tree.
    private static final long MOST_CHARACTERS = Runtime.getRuntime().maxMemory() / 32;
    private static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 400;
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonLimits.factory(MOST_CHARACTERS, MOST_TOKENS))
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final Pattern NEXT_COMMA = Pattern.compile("(?:\\s++|//.*+|(?>/\\*(?s:.*?)\\*/))*+,");

    /** A member or an element: where its name starts, and where its value starts and ends. */
    private record Span(String name, int start, int value, int end) {}

    /** An object or a list, with the offsets of its brackets. */
    private record Container(int open, int close, boolean isList, List<Span> members) {
        int indexOf(JsonPointer last) {
            return isList
                    ? last.getMatchingIndex()
                    : members.stream().map(Span::name).toList().indexOf(last.getMatchingProperty());
        }
    }

    JsonConfig(String text) {
        super(text);
    }

    @Override
    JsonNode parse(String text) {
        try {
            JsonNode tree = MAPPER.readTree(text);
            if (!tree.isObject() && !tree.isMissingNode()) {
                throw ErrorCode.INVALID.because("it is not a JSON object");
            }
            return tree.isObject() ? tree : MAPPER.createObjectNode();
        } catch (StreamConstraintsException e) {
            throw ErrorCode.TOO_LARGE.because("it is too large or too deeply nested to edit; shorten it", e);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            // A token that the parser quotes may be a password.
            String cause = e.getOriginalMessage().replaceFirst("(?s)(:| \\() .*|(?<=token) '.*", "");
            throw ErrorCode.INVALID.because("it is not valid JSON" + line + " (" + cause + ")", e);
        }
    }

    @Override
    String with(JsonPointer path, JsonNode value) {
        String text = text();
        Container container = find(text, path.head());
        if (container == null) {
            text += (text.isEmpty() || text.endsWith("\n") ? "" : lineEnd()) + "{}" + lineEnd();
            container = Objects.requireNonNull(find(text, path.head()));
        }
        int index = container.indexOf(path.last());
        if (index >= 0 && index < container.members().size()) {
            Span old = container.members().get(index);
            return text.substring(0, old.value())
                    + print(value, indentAt(text, old.start()))
                    + text.substring(old.end());
        }
        String name = container.isList() ? "" : TextNode.valueOf(path.last().getMatchingProperty()) + ": ";
        return append(text, container, name, value);
    }

    @Override
    String without(JsonPointer path) {
        String text = text();
        Container container = Objects.requireNonNull(find(text, path.head()));
        int index = container.indexOf(path.last());
        Span gone = container.members().get(index);
        StringBuilder changed = new StringBuilder(text);
        int comma = commaAfter(text, gone);
        if (comma >= 0) {
            changed.deleteCharAt(comma);
        }
        int from = blankBefore(text, gone.start());
        // A line end that closes a comment stays, unless another follows.
        boolean endsLine = changed.substring(gone.end()).matches("(?s)[ \\t]*\\R.*");
        changed.delete(
                endsLine || !text.substring(from, gone.start()).contains("\n") ? from : gone.start(), gone.end());
        if (comma < 0 && index > 0) {
            changed.deleteCharAt(commaAfter(text, container.members().get(index - 1)));
        }
        return changed.toString();
    }

    @Override
    boolean wouldTakeComments(JsonPointer path) {
        Container container = Objects.requireNonNull(find(text(), path));
        Span only = container.members().getFirst();
        return (text().substring(container.open(), only.start()) + text().substring(only.end(), container.close()))
                .contains("/");
    }

    private String append(String text, Container container, String name, JsonNode value) {
        int at = blankBefore(text, container.close());
        Span last = container.members().isEmpty() ? null : container.members().getLast();
        String outer = indentAt(text, container.open());
        boolean isOpen = text.substring(at, container.close()).contains("\n");
        boolean lastHasOwnLine =
                last != null && text.substring(container.open(), last.start()).contains("\n");
        String indent = last != null && lastHasOwnLine ? indentAt(text, last.start()) : outer + step();
        String member = isOpen || last == null ? lineEnd() + indent + name + print(value, indent) : " " + name + value;
        if (last == null) {
            return text.substring(0, at) + member + (isOpen ? "" : lineEnd() + outer) + text.substring(at);
        }
        return commaAfter(text, last) >= 0
                ? text.substring(0, at) + member + "," + text.substring(at)
                : text.substring(0, last.end()) + "," + text.substring(last.end(), at) + member + text.substring(at);
    }

    /** Null if the text holds no value yet. */
    private static @Nullable Container find(String text, JsonPointer path) {
        try (JsonParser json = MAPPER.createParser(text)) {
            while (json.nextToken() != null) {
                if (json.currentToken().isStructStart()
                        && json.getParsingContext().pathAsPointer().equals(path)) {
                    return read(json);
                }
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Container read(JsonParser json) throws IOException {
        boolean isList = json.isExpectedStartArrayToken();
        int open = offset(json);
        List<Span> members = new ArrayList<>();
        while (!json.nextToken().isStructEnd()) {
            int start = offset(json);
            String name = isList ? "" : json.currentName();
            if (!isList) {
                json.nextToken();
            }
            int value = offset(json);
            json.skipChildren().finishToken();
            int end = json.currentToken() == JsonToken.VALUE_STRING
                    ? (int) json.currentLocation().getCharOffset()
                    : json.currentToken().isStructEnd() ? closing(json) + 1 : value + json.getTextLength();
            members.add(new Span(name, start, value, end));
        }
        return new Container(open, closing(json), isList, members);
    }

    private static int offset(JsonParser json) {
        return (int) json.currentTokenLocation().getCharOffset();
    }

    /** The token's own location is wrong after a trailing comma. */
    private static int closing(JsonParser json) {
        return (int) json.currentLocation().getCharOffset() - 1;
    }

    private static int commaAfter(String text, Span member) {
        Matcher comma = NEXT_COMMA.matcher(text).region(member.end(), text.length());
        return comma.lookingAt() ? comma.end() - 1 : -1;
    }

    private static int blankBefore(String text, int offset) {
        return text.substring(0, offset).stripTrailing().length();
    }

    private static String indentAt(String text, int offset) {
        String line = text.substring(text.lastIndexOf('\n', offset) + 1, offset);
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    private String print(JsonNode value, String indent) {
        DefaultIndenter lines = new DefaultIndenter(step(), lineEnd() + indent);
        Separators separators =
                Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
        try {
            return MAPPER.writer(new DefaultPrettyPrinter(separators)
                            .withObjectIndenter(lines)
                            .withArrayIndenter(lines))
                    .writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String step() {
        Matcher indented = Pattern.compile("(?m)^([ \\t]+)\"").matcher(text());
        return indented.find() ? indented.group(1) : "  ";
    }

    private String lineEnd() {
        return text().contains("\r\n") ? "\r\n" : "\n";
    }
}
