package dev.lorekeep.conversation;

import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Times;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A transcript that is read once, message by message. What it says about itself is known from its first message on. */
abstract class Transcript {
    enum Client {
        CLAUDE_CODE("Claude Code"),
        CODEX("Codex"),
        CURSOR("Cursor"),
        OTHER("Transcript");

        final String label;

        Client(String label) {
            this.label = label;
        }

        /** Codex stamps the messages that it copies into a fork with the time of the fork. */
        boolean keepsTimesInCopies() {
            return this != CODEX;
        }
    }

    static final int LONGEST_LINE = 20_000_000;

    private static final Pattern JSON = Pattern.compile("\\s*+(?:\\[\\s*+)?\\{\\s*+\"");
    private static final int TELLING_LINES = 10;

    final TranscriptLines lines;
    final ZoneId zone;
    /** The numbers of the lines that were passed over as damaged. */
    final BitSet unreadable = new BitSet();

    Client client = Client.OTHER;
    /** Where the conversation took place. */
    @Nullable
    Path folder;
    /** The time of the whole, for messages that have none. */
    @Nullable
    Instant date;

    Transcript(TranscriptLines lines, ZoneId zone) {
        this.lines = lines;
        this.zone = zone;
    }

    static Transcript open(InputStream in, ZoneId zone) throws IOException {
        TranscriptLines lines = new TranscriptLines(in);
        return isJson(lines.opening()) ? new JsonTranscript(lines, zone) : new TextTranscript(lines, zone);
    }

    /** The entries may follow a comment, a code fence, or the rest of a line that was cut. */
    private static boolean isJson(String opening) {
        List<String> first = opening.lines()
                .filter(line -> !line.isBlank())
                .limit(TELLING_LINES)
                .toList();
        long entries = first.stream()
                .filter(line -> line.startsWith("{\"") && (line.contains("\"type\"") || line.contains("\"role\"")))
                .count();
        return JSON.matcher(opening).lookingAt()
                || (2 * entries > first.size()
                        && TextLayout.PLAIN.labelOf(first.getFirst(), Message.Speaker.UNKNOWN) == null);
    }

    /** The next message, which is never blank, or null at the end. */
    abstract @Nullable Message next() throws IOException;

    /** Null for anything but a clear date. */
    @Nullable
    Instant time(@Nullable String spelled) {
        try {
            return spelled == null || spelled.isEmpty() ? null : Times.start("timestamp", spelled, zone);
        } catch (LorekeepException e) {
            return null;
        }
    }
}
