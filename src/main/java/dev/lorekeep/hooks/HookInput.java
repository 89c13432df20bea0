package dev.lorekeep.hooks;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a client tells a hook, whichever names it has for the fields.
 *
 * @param source why the conversation starts
 */
public record HookInput(
        @Nullable String session,
        @Nullable Path folder,
        @Nullable String prompt,
        String source,
        @Nullable String transcript) {
    // Gemini CLI puts what the start hook gave in front of the first prompt.
    private static final Pattern EARLIER_CONTEXT = Pattern.compile("(?s)\\A(?:<hook_context>.*?</hook_context>\\s*)++");

    public static HookInput of(Map<String, ?> fields) {
        String folder = text(fields, "cwd", "workspace_roots");
        String prompt = text(fields, "prompt");
        prompt = prompt == null ? "" : EARLIER_CONTEXT.matcher(prompt).replaceFirst("");
        return new HookInput(
                text(fields, "session_id", "conversation_id", "sessionId"),
                folder == null
                        ? null
                        : Path.of(folder.replaceFirst("^/(?=[A-Za-z]:)", "")).toAbsolutePath(),
                prompt.isBlank() ? null : prompt,
                Objects.requireNonNullElse(text(fields, "source"), "startup"),
                text(fields, "transcript_path"));
    }

    /** Whether the client has dropped what the conversation was given. */
    boolean isEmptied() {
        return source.equals("clear") || source.equals("compact");
    }

    private static @Nullable String text(Map<String, ?> fields, String... names) {
        for (String name : names) {
            Object value = fields.get(name);
            Object first = value instanceof List<?> list && !list.isEmpty() ? list.getFirst() : value;
            if (first instanceof String text && !text.isBlank()) {
                return text;
            }
        }
        return null;
    }
}
