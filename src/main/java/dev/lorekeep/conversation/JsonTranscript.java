package dev.lorekeep.conversation;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lorekeep.conversation.Message.Speaker;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A transcript of one JSON object a line, as Claude Code, Codex and Cursor write them. */
final class JsonTranscript extends Transcript {
    private static final ObjectMapper JSON = new ObjectMapper(
            JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build());
    private static final List<String> CLAUDE_ASIDES =
            List.of("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage");
    private static final Set<String> WORDS = Set.of("text", "input_text", "output_text");
    private static final Pattern ABSOLUTE_FOLDER = Pattern.compile("/[^\\p{Cc}\\p{Cs}]{0,4000}");
    private static final int MOST_AWAITING_TWINS = 8;
    /** What an element or a key counts for, since it takes room even when it is empty. */
    private static final int CHARACTERS_OF_MEMBER = 100;

    /** Lets through only the keys that are read, so that tools' input and output are never held in memory. */
    private final class Wanted extends TokenFilter {
        private static final Set<String> PATHS = Set.of("""
                /type /timestamp /cwd /role /origin /origin/kind /promptSource
                /isMeta /isSidechain /isCompactSummary /isApiErrorMessage
                /content /content/type /content/text
                /message /message/model /message/content /message/content/type /message/content/text
                /attachment /attachment/type /attachment/commandMode /attachment/origin /attachment/origin/kind
                /attachment/prompt /attachment/prompt/type /attachment/prompt/text
                /payload /payload/type /payload/cwd /payload/role /payload/message
                /payload/content /payload/content/type /payload/content/text""".split("\\s+", -1));

        private final String path;

        Wanted(String path) {
            this.path = path;
        }

        @Override
        public @Nullable TokenFilter includeProperty(String name) {
            String inner = path + "/" + name;
            return PATHS.contains(inner) && hasRoomFor(CHARACTERS_OF_MEMBER) ? new Wanted(inner) : null;
        }

        @Override
        public @Nullable TokenFilter includeElement(int index) {
            return hasRoomFor(CHARACTERS_OF_MEMBER) ? this : null;
        }

        @Override
        public boolean includeValue(JsonParser value) throws IOException {
            return hasRoomFor(value.getTextLength());
        }

        private boolean hasRoomFor(int characters) {
            held += characters;
            return held <= LONGEST_LINE;
        }
    }

    private record Twin(boolean isEvent, Speaker speaker, String text) {}

    private final Deque<Twin> awaited = new ArrayDeque<>();
    private boolean hasSpoken;
    /** How many characters of the current line were let through. */
    private long held;

    JsonTranscript(TranscriptLines lines, ZoneId zone) {
        super(lines, zone);
    }

    @Override
    @Nullable
    Message next() throws IOException {
        while (lines.next()) {
            JsonNode entry = entry();
            noteFolder(
                    entry.path("cwd").asText(entry.path("payload").path("cwd").asText()));
            Message message = message(entry);
            if (message != null) {
                if (!hasSpoken) {
                    client = clientOf(entry);
                    hasSpoken = true;
                }
                return message;
            }
        }
        return null;
    }

    private JsonNode entry() throws IOException {
        held = 0;
        try (JsonParser wanted = new FilteringParserDelegate(
                JSON.createParser(lines), new Wanted(""), TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH, true)) {
            JsonNode entry = JSON.readTree(wanted);
            unreadable.set(lines.number(), held > LONGEST_LINE);
            return entry == null || held > LONGEST_LINE ? MissingNode.getInstance() : entry;
        } catch (JsonProcessingException e) {
            unreadable.set(lines.number());
            return MissingNode.getInstance();
        }
    }

    private void noteFolder(String named) {
        if (folder == null && ABSOLUTE_FOLDER.matcher(named).matches()) {
            folder = Path.of(named);
        }
    }

    private static Client clientOf(JsonNode entry) {
        return switch (entry.path("type").asText()) {
            case "user", "assistant", "attachment" -> Client.CLAUDE_CODE;
            case "response_item", "event_msg", "message" -> Client.CODEX;
            default -> entry.has("message") ? Client.CURSOR : Client.OTHER;
        };
    }

    private @Nullable Message message(JsonNode entry) {
        String type = entry.path("type").asText();
        JsonNode payload = entry.path("payload");
        return switch (type) {
            case "user", "assistant" ->
                isAside(entry) ? null : said(entry, type, entry.path("message").path("content"));
            case "attachment" ->
                isTypedMidAnswer(entry)
                        ? said(entry, "user", entry.path("attachment").path("prompt"))
                        : null;
            case "response_item" ->
                unlessTwin(false, said(entry, payload.path("role").asText(), payload.path("content")));
            case "event_msg" ->
                unlessTwin(true, said(entry, payload.path("type").asText(), payload.path("message")));
            // Early Codex rollouts have no envelope, and Cursor's messages no type.
            case "message", "" ->
                said(
                        entry,
                        entry.path("role").asText(),
                        (entry.has("message") ? entry.path("message") : entry).path("content"));
            default -> null;
        };
    }

    /** Claude Code files its own notices, and its subagents' conversations, as messages. */
    private static boolean isAside(JsonNode entry) {
        return CLAUDE_ASIDES.stream().anyMatch(flag -> entry.path(flag).asBoolean())
                || !isFromPerson(entry)
                || entry.path("promptSource").asText().equals("system")
                || entry.path("message").path("model").asText().equals("<synthetic>");
    }

    private static boolean isTypedMidAnswer(JsonNode entry) {
        JsonNode attachment = entry.path("attachment");
        return attachment.path("type").asText().equals("queued_command")
                && attachment.path("commandMode").asText("prompt").equals("prompt")
                && isFromPerson(attachment)
                && !isAside(entry);
    }

    private static boolean isFromPerson(JsonNode holder) {
        return holder.path("origin").path("kind").asText("human").equals("human");
    }

    /** Codex writes most messages twice, in either order: for the model, and as an event for the screen. */
    private @Nullable Message unlessTwin(boolean isEvent, @Nullable Message message) {
        if (message == null) {
            return null;
        }
        String letters = Text.oneLine(message.text()).replace(" ", "");
        if (awaited.remove(new Twin(isEvent, message.speaker(), letters))) {
            return null;
        }
        awaited.addLast(new Twin(!isEvent, message.speaker(), letters));
        if (awaited.size() > MOST_AWAITING_TWINS) {
            awaited.removeFirst();
        }
        return message;
    }

    private @Nullable Message said(JsonNode entry, String role, JsonNode content) {
        Speaker speaker = switch (role.toLowerCase(Locale.ROOT)) {
            case "user", "user_message" -> Speaker.USER;
            case "assistant", "agent_message" -> Speaker.ASSISTANT;
            default -> null;
        };
        if (speaker == null) {
            return null;
        }
        Stream<String> blocks = content.isTextual()
                ? Stream.of(content.asText())
                : content.valueStream()
                        .filter(block -> WORDS.contains(block.path("type").asText("text")))
                        .map(block -> block.path("text").asText(""));
        // An event holds only what the user typed, even if that is all in a tag.
        boolean mayBePreamble = role.equals("user") && clientOf(entry) == Client.CODEX;
        String text = blocks.filter(block -> !(mayBePreamble && Noise.isCodexPreamble(block)))
                .collect(Collectors.joining("\n\n"));
        Instant at = text.isEmpty() ? null : time(entry.path("timestamp").asText());
        return Noise.remove(new Message(speaker, text, at));
    }
}
