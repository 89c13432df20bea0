package dev.lorekeep.conversation;

import dev.lorekeep.conversation.Message.Speaker;
import dev.lorekeep.note.Text;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What clients, hooks and Lorekeep itself put into messages, and that nobody said. */
final class Noise {
    // A tag in backticks is being talked about.
    private static final Pattern BLOCK = Pattern.compile("(?<!`)<(lorekeep-notes|system-reminder|system_reminder"
            + "|command-(?:name|message|args)|local-command-(?:stdout|stderr|caveat)|bash-(?:input|stdout|stderr)"
            + "|user-prompt-submit-hook|task-notification|ide_(?:opened_file|selection|diagnostics)"
            + "|environment_context|user_instructions|turn_aborted|user_shell_command|oai-mem-citation"
            + "|system_notification|attached_files"
            + "|(?<=\\A<)think(?:ing)?)>");
    private static final Pattern NOTICE = Pattern.compile(
            "(?m)^(?:\\[Request interrupted by user[ a-z]*]|\\[REDACTED]|<image name=[^\\n]*+|</image>)$");
    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-9;?]*+[A-Za-z]|[\\p{Cc}&&[^\\n\\t]]");
    private static final String AGENTS_FILE = "# AGENTS.md instructions";
    private static final Pattern CODEX_PREAMBLE =
            Pattern.compile("(?s)\\s*+(?:<(skill|[a-z]++[_-][\\w-]++)[^>]*+>.*</\\1[^<>]*+>\\s*+|</?image>)");
    private static final Pattern CODEX_REQUEST = Pattern.compile("(?m)^## My request(?: for Codex)?:");
    private static final Pattern CURSOR_QUERY = Pattern.compile("(?m)(?:^|(?<=>))<user_query>");
    private static final DateTimeFormatter CURSOR_TIME = new DateTimeFormatterBuilder()
            .appendPattern("EEEE, MMM d, uuuu, h:mm a '(UTC'")
            .appendOffset("+H:mm", "")
            .appendLiteral(')')
            .toFormatter(Locale.ENGLISH);

    private Noise() {}

    /** Null if nothing is left. */
    static @Nullable Message remove(Message message) {
        String text = plain(message.text());
        if (message.speaker() != Speaker.USER) {
            return unlessBlank(message.speaker(), withoutBlocks(text), message.at());
        }
        if (text.startsWith("<command-")) {
            String command = inside("command-name", text) + " " + inside("command-args", text);
            return unlessBlank(Speaker.COMMAND, command, message.at());
        }
        Instant at = message.at() == null ? cursorTime(inside("timestamp", text)) : message.at();
        return unlessBlank(Speaker.USER, typed(withoutBlocks(text).strip()), at);
    }

    /** Codex sends its instructions and surroundings in the user's name. */
    static boolean isCodexPreamble(String block) {
        return block.startsWith(AGENTS_FILE) || CODEX_PREAMBLE.matcher(block).matches();
    }

    private static @Nullable Message unlessBlank(Speaker speaker, String text, @Nullable Instant at) {
        String said = NOTICE.matcher(text).replaceAll("").strip();
        return said.isEmpty() ? null : new Message(speaker, said, at);
    }

    /** Text that reads back from a note's file as it was written, which half of a surrogate pair would not. */
    private static String plain(String text) {
        String whole = new String(Text.utf8(text), StandardCharsets.UTF_8);
        return withoutControls(whole.replace("\r\n", "\n").replace('\r', '\n')).strip();
    }

    /** Text that was copied from a terminal has its colour codes. */
    static String withoutControls(String text) {
        return CONTROLS.matcher(text).replaceAll("");
    }

    /** Editors put open files, selections and the time before the user's own words. */
    private static String typed(String text) {
        if (text.startsWith(AGENTS_FILE)) {
            return "";
        }
        Matcher query = CURSOR_QUERY.matcher(text);
        if (text.startsWith("<") && query.find()) {
            int end = text.lastIndexOf("</user_query>");
            return text.substring(query.end(), end < query.end() ? text.length() : end);
        }
        Matcher request = CODEX_REQUEST.matcher(text);
        return (text.startsWith("#") || text.startsWith("<")) && request.find()
                ? text.substring(request.end())
                : text.replaceFirst("\\A<timestamp>[^<]*+</timestamp>", "");
    }

    private static String withoutBlocks(String text) {
        StringBuilder kept = new StringBuilder();
        Set<String> neverClosed = new HashSet<>();
        Matcher opening = BLOCK.matcher(text);
        int from = 0;
        while (opening.find(from)) {
            String closing = "</" + opening.group(1) + ">";
            int end = neverClosed.contains(closing) ? -1 : text.indexOf(closing, opening.end());
            if (end >= 0) {
                kept.append(text, from, opening.start());
                from = end + closing.length();
            } else if (standsAlone(opening, text)) {
                // The block was cut short.
                return kept.append(text, from, opening.start()).toString();
            } else {
                neverClosed.add(closing);
                kept.append(text, from, opening.end());
                from = opening.end();
            }
        }
        return kept.append(text, from, text.length()).toString();
    }

    private static boolean standsAlone(Matcher tag, String text) {
        return (tag.start() == 0 || text.charAt(tag.start() - 1) == '\n')
                && (tag.end() == text.length() || text.charAt(tag.end()) == '\n');
    }

    private static String inside(String tag, String text) {
        int start = text.indexOf("<" + tag + ">");
        int end = start < 0 ? -1 : text.indexOf("</" + tag + ">", start);
        return end < 0 ? "" : text.substring(start + tag.length() + 2, end).strip();
    }

    private static @Nullable Instant cursorTime(String spelled) {
        try {
            return spelled.isEmpty()
                    ? null
                    : OffsetDateTime.parse(spelled.replace('\u202F', ' '), CURSOR_TIME)
                            .toInstant();
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
