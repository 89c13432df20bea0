package dev.lorekeep.conversation;

import dev.lorekeep.conversation.Message.Speaker;
import dev.lorekeep.note.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A transcript in text or Markdown, whose speakers may or may not be named. */
final class TextTranscript extends Transcript {
    private static final int LONG_MESSAGE = 1 << 20;
    private static final Pattern ASIDE = Pattern.compile("(?i)\\[(thinking|tool call|tool result)]");
    private static final Pattern DAY_AND_MONTH = Pattern.compile("(\\d\\d?)[/.](\\d\\d?)[/.](\\d{4})");

    /** What the lines being read belong to. */
    private enum Part {
        SPEECH,
        THINKING,
        TOOL_CALL,
        TOOL_RESULT
    }

    private final TextLayout layout;
    private final Deque<Message> ready = new ArrayDeque<>();
    private final StringBuilder said = new StringBuilder();
    private Speaker speaker = Speaker.UNKNOWN;
    private @Nullable Instant at;
    private Part part = Part.SPEECH;
    private boolean followsBlank;
    private boolean isInCode;
    private boolean isInKey;

    TextTranscript(TranscriptLines lines, ZoneId zone) {
        super(lines, zone);
        layout = TextLayout.of(lines.opening());
        client = layout == TextLayout.PLAIN ? Client.OTHER : Client.CURSOR;
        Matcher header = TextLayout.EXPORT_HEADER.matcher(lines.opening());
        if (layout == TextLayout.CURSOR_EXPORT && header.find()) {
            date = time(yearFirst(header.group(1)));
        }
    }

    @Override
    @Nullable
    Message next() throws IOException {
        while (ready.isEmpty() && lines.next()) {
            line().lines().map(Noise::withoutControls).forEach(this::take);
        }
        if (ready.isEmpty()) {
            endMessage();
        }
        return ready.poll();
    }

    /** Without whatever a client has only begun to write: half of a character, or of a label. */
    private String line() throws IOException {
        byte[] bytes = lines.readNBytes(LONGEST_LINE);
        boolean isWhole = lines.skipRest();
        if (bytes.length == LONGEST_LINE) {
            unreadable.set(lines.number());
            return "";
        }
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        ByteBuffer undecoded = ByteBuffer.wrap(bytes);
        CoderResult result = decoder.decode(undecoded, decoded, isWhole);
        String line = decoded.flip().toString();
        if (result.isError() || line.indexOf('\0') >= 0) {
            String flaw = result.isError() ? " is not UTF-8" : " holds NUL bytes, as binary and UTF-16 files do";
            throw ErrorCode.INVALID.because(
                    "line " + lines.number() + flaw + "; save the transcript as UTF-8 text, and capture it again");
        }
        boolean isHalfWritten = !isWhole && speaker != Speaker.UNKNOWN && !line.isBlank() && layout.isHalfWritten(line);
        unreadable.set(lines.number(), isHalfWritten || undecoded.hasRemaining());
        return isHalfWritten ? "" : line;
    }

    private void take(String line) {
        // Cursor's labels are too particular to be code, and its code blocks are not always closed.
        TextLayout.Label label = isInCode && layout == TextLayout.PLAIN ? null : layout.labelOf(line, speaker);
        if (label != null) {
            endMessage();
            speaker = label.speaker();
            at = time(label.time());
            part = Part.SPEECH;
            say(label.rest());
        } else {
            part = partOf(line);
            if (part == Part.SPEECH) {
                say(line);
            }
        }
        followsBlank = line.isBlank();
    }

    /** Asides have no closing mark. A call's arguments may hold anything, so only the next mark or label ends them. */
    private Part partOf(String line) {
        Matcher mark = ASIDE.matcher(line);
        if (speaker == Speaker.ASSISTANT && mark.lookingAt()) {
            return Part.valueOf(mark.group(1).toUpperCase(Locale.ROOT).replace(' ', '_'));
        }
        boolean isAtMargin = !line.isEmpty() && !Character.isWhitespace(line.charAt(0));
        return switch (part) {
            case SPEECH, TOOL_CALL -> part;
            case THINKING -> isAtMargin ? Part.SPEECH : part;
            case TOOL_RESULT -> isAtMargin && followsBlank ? Part.SPEECH : part;
        };
    }

    private void say(String line) {
        said.append(line).append('\n');
        isInCode ^= line.startsWith("```") && line.lastIndexOf("```") <= 2;
        isInKey = !line.contains("-----END") && (isInKey || line.contains("-----BEGIN"));
        // A secret that was cut in two would not be recognised.
        if (said.length() > LONG_MESSAGE && ((line.isBlank() && !isInKey) || said.length() > 4 * LONG_MESSAGE)) {
            endMessage();
        }
    }

    private void endMessage() {
        boolean isExport = layout == TextLayout.CURSOR_EXPORT;
        String text = said.toString().strip();
        said.setLength(0);
        Message message =
                Noise.remove(new Message(speaker, isExport ? text.replaceFirst("(?:^|\\n)---\\z", "") : text, at));
        if (message != null && !(isExport && speaker == Speaker.UNKNOWN)) {
            ready.add(message);
        }
    }

    /** 6/16/2031 and 16/6/2031 are the same day; 6/7/2031 is left as it is, and so is no clear date. */
    private static String yearFirst(String date) {
        Matcher numbers = DAY_AND_MONTH.matcher(date);
        if (!numbers.matches()) {
            return date;
        }
        int first = Integer.parseInt(numbers.group(1));
        int second = Integer.parseInt(numbers.group(2));
        int day = Math.max(first, second);
        return day > 12 || first == second ? numbers.group(3) + "-" + Math.min(first, second) + "-" + day : date;
    }
}
