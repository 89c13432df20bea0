package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lorekeep.note.ErrorCode;
import java.nio.file.Path;

/** A settings file's text, changed one value at a time so that all else keeps its bytes. */
abstract sealed class Config permits JsonConfig, TomlConfig {
    private String text;
    private JsonNode tree = MissingNode.getInstance();

    Config(String text) {
        this.text = text;
    }

    /** Fails with {@code invalid}, naming the line, if the text does not parse. */
    static Config of(Path file, String text) {
        Config config = file.toString().endsWith(".toml") ? new TomlConfig(text) : new JsonConfig(text);
        config.tree = config.parse(text);
        return config;
    }

    String text() {
        return text;
    }

    JsonNode tree() {
        return tree;
    }

    /** Makes the objects on the way. An index one past the end adds to a list. */
    void put(JsonPointer path, JsonNode value) {
        JsonNode parent = tree.at(path.head());
        JsonPointer last = path.last();
        if (parent.isMissingNode() || parent.isNull()) {
            put(
                    path.head(),
                    last.mayMatchElement()
                            ? JsonNodeFactory.instance.arrayNode().add(value)
                            : JsonNodeFactory.instance.objectNode().set(last.getMatchingProperty(), value));
            return;
        }
        if (last.mayMatchElement() ? !parent.isArray() : !parent.isObject()) {
            throw ErrorCode.INVALID.because(
                    path.head() + " is not " + (last.mayMatchElement() ? "a list" : "an object"));
        }
        if (!tree.at(path).equals(value)) {
            JsonNode expected = tree.deepCopy();
            if (expected.at(path.head()) instanceof ArrayNode list && last.getMatchingIndex() < list.size()) {
                list.set(last.getMatchingIndex(), value);
            } else if (expected.at(path.head()) instanceof ArrayNode list) {
                list.add(value);
            } else {
                ((ObjectNode) expected.at(path.head())).set(last.getMatchingProperty(), value);
            }
            accept(with(path, value), expected);
        }
    }

    /** Also removes the containers that this empties, except those that the original had or that hold comments. */
    void remove(JsonPointer path, JsonNode original) {
        if (tree.at(path).isMissingNode()) {
            return;
        }
        if (!path.head().matches()
                && tree.at(path.head()).size() == 1
                && original.at(path.head()).isMissingNode()
                && !wouldTakeComments(path.head())) {
            remove(path.head(), original);
            return;
        }
        JsonNode expected = tree.deepCopy();
        if (expected.at(path.head()) instanceof ArrayNode list) {
            list.remove(path.last().getMatchingIndex());
        } else {
            ((ObjectNode) expected.at(path.head())).remove(path.last().getMatchingProperty());
        }
        accept(without(path), expected);
    }

    abstract JsonNode parse(String text);

    /** The text with this value set, in a container that exists. */
    abstract String with(JsonPointer path, JsonNode value);

    abstract String without(JsonPointer path);

    /** Whether removing this container, which has one member, would take comments beside that member with it. */
    abstract boolean wouldTakeComments(JsonPointer container);

    private void accept(String changed, JsonNode expected) {
        if (!parse(changed).equals(expected)) {
            throw ErrorCode.INVALID.because("it is laid out in a way that cannot be edited safely");
        }
        text = changed;
        tree = expected;
    }
}
