package dev.lorekeep.hooks;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Memory;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A hook that the client runs as a call of {@code context} on the running server, which spares it a start. Such a call
 * has the argument {@code hook} beside the hook's input, and neither is in the tool's schema.
 */
public final class ToolHook {
    private static final String EVENT = "hook";
    private static final String MISSED_START = "overview";

    private ToolHook() {}

    /** The call's arguments, with the placeholders that the client fills in. */
    public static Map<String, Object> arguments(Event event, boolean isRemote) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        arguments.put(EVENT, event.label());
        Stream.of("session_id", event == Event.START ? "source" : "prompt")
                .forEach(field -> arguments.put(field, "${" + field + "}"));
        if (!isRemote) {
            arguments.put("cwd", "${cwd}");
        } else if (event == Event.PROMPT) {
            arguments.put(MISSED_START, true);
        }
        return arguments;
    }

    /** The hook's output, or nothing for an ordinary call. */
    public static Optional<Uni<String>> answer(Memory memory, Caller caller, Map<String, Object> arguments) {
        return Event.named(String.valueOf(arguments.get(EVENT)))
                .filter(event -> event != Event.END)
                .map(event -> Recall.at(
                                event,
                                memory,
                                caller,
                                HookInput.of(arguments),
                                Objects.equals(arguments.get(MISSED_START), true))
                        .map(context -> Dialect.CLAUDE.answer(event, context)));
    }
}
