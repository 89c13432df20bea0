package dev.lorekeep.hooks;

import dev.lorekeep.memory.Json;
import java.util.Map;

/** What a client calls the events, and how it takes added context. */
public enum Dialect {
    CLAUDE("SessionStart", "UserPromptSubmit", "SessionEnd"),
    GEMINI("SessionStart", "BeforeAgent", "SessionEnd"),
    CURSOR("sessionStart", "beforeSubmitPrompt", "sessionEnd"),
    COPILOT("sessionStart", "userPromptSubmitted", "sessionEnd");

    /** The answer that every client takes for "go on as you were". */
    public static final String NOTHING = "{}";

    private final String start;
    private final String prompt;
    private final String end;

    Dialect(String start, String prompt, String end) {
        this.start = start;
        this.prompt = prompt;
        this.end = end;
    }

    /** Several clients also run the hooks that were written for Claude Code, so the input has the last word. */
    public Dialect asSeenIn(Map<String, ?> input) {
        if (input.containsKey("cursor_version")) {
            return CURSOR;
        }
        if (input.containsKey("sessionId")) {
            return COPILOT;
        }
        return this == COPILOT && input.containsKey("hook_event_name") ? CLAUDE : this;
    }

    public String nameOf(Event event) {
        return switch (event) {
            case START -> start;
            case PROMPT -> prompt;
            case END -> end;
        };
    }

    public String answer(Event event, String context) {
        if (context.isEmpty()) {
            return this == CURSOR && event == Event.PROMPT ? Json.write(Map.of("continue", true)) : NOTHING;
        }
        return Json.write(
                switch (this) {
                    case CLAUDE, GEMINI ->
                        Map.of(
                                "hookSpecificOutput",
                                Map.of("hookEventName", nameOf(event), "additionalContext", context));
                    case CURSOR ->
                        event == Event.PROMPT
                                ? Map.of("continue", true, "additional_context", context)
                                : Map.of("additional_context", context);
                    case COPILOT -> Map.of("additionalContext", context);
                });
    }
}
