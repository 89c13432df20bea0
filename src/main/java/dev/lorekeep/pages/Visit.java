package dev.lorekeep.pages;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.EditRequest;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Operation;
import dev.lorekeep.memory.RememberRequest;
import dev.lorekeep.memory.RememberResult;
import dev.lorekeep.note.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request for a page. Its reads and writes block.
 *
 * @param parameters from the path, the query and the form
 */
record Visit(Memory memory, Caller caller, Map<String, String> parameters) {
    private static final int MOST_POSITION = 1_000_000;

    /** As it was typed, or empty. A browser sends every line end as CRLF. */
    String typed(String name) {
        return parameters.getOrDefault(name, "").replace("\r\n", "\n");
    }

    @Nullable
    String optional(String name) {
        return typed(name).isBlank() ? null : typed(name).strip();
    }

    String required(String name) {
        String value = optional(name);
        if (value == null) {
            throw ErrorCode.INVALID.because(name + " is required and must not be empty");
        }
        return value;
    }

    boolean has(String name) {
        return parameters.containsKey(name);
    }

    /** What commas separate. */
    List<String> list(String name) {
        return Stream.of(typed(name).split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** A place in a list, counted from one. */
    int position(String name) {
        String typed = typed(name);
        return typed.matches("\\d{1,9}") ? Math.clamp(Integer.parseInt(typed), 1, MOST_POSITION) : 1;
    }

    <T> T read(Errand.Work<T> work) {
        return memory.read(caller, Errand.of(work)).await().indefinitely();
    }

    <T> T write(Errand<T> errand) {
        return memory.write(caller, errand).await().indefinitely();
    }

    void edit(EditRequest request) {
        memory.edit(caller, request).await().indefinitely();
    }

    RememberResult remember(RememberRequest request) {
        return memory.remember(caller, request).await().indefinitely();
    }

    /** An operation, with arguments as a tool takes them. */
    void call(Operation operation, Map<String, ?> arguments) {
        operation.call(memory, caller, arguments).await().indefinitely();
    }
}
