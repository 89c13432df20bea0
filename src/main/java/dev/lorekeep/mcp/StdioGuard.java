package dev.lorekeep.mcp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.lorekeep.note.Limits;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the client and the MCP extension, which stops reading for good at the first line that is not JSON,
 * holds a line of any length in memory, and exits at the end of input without answering the calls under way.
 */
final class StdioGuard {
    private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(3);
    private static final Set<String> HEEDED = Set.of("notifications/initialized", "notifications/roots/list_changed");
    private static final String CALL = "tools/call";
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.MESSAGE_DEPTH)
                    .maxTokenCount(Long.MAX_VALUE) // has them counted; the id may come last
                    .build())
            .build();

    /** @param id null in a notification */
    private record Envelope(@Nullable Object id, @Nullable String method, boolean hasName, boolean isTooIntricate) {
        /** The extension would answer such a notification, with an error that has no id. */
        boolean isUnheeded() {
            return id == null && method != null && !HEEDED.contains(method);
        }
    }

    private final Lines lines;
    private final PrintStream output;
    private final Runnable onEnd;
    private final AtomicInteger unanswered = new AtomicInteger();

    StdioGuard(InputStream in, OutputStream out, Runnable onEnd) {
        this.lines = new Lines(in, Limits.MESSAGE_BYTES);
        this.onEnd = onEnd;
        output = new PrintStream(out, false, StandardCharsets.UTF_8) {
            @Override
            public void println(@Nullable String message) {
                String line = message + "\n";
                writeBytes(line.getBytes(StandardCharsets.UTF_8));
                if (!isFromServer(line)) {
                    unanswered.decrementAndGet();
                }
            }
        };
    }

    PrintStream output() {
        return output;
    }

    /** Only lines that are one JSON object each. It ends once the calls that it passed on have been answered. */
    InputStream input() {
        return new InputStream() {
            private InputStream message = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (message.available() == 0) {
                    message = new ByteArrayInputStream(nextMessage());
                }
                return message.read(into, offset, length);
            }
        };
    }

    private static boolean isFromServer(String line) {
        int result = line.indexOf("\"result\":");
        int method = line.indexOf("\"method\":", 0, result < 0 ? line.length() : result);
        return method >= 0;
    }

    private byte[] nextMessage() throws IOException {
        while (lines.next()) {
            Envelope envelope;
            try {
                envelope = readEnvelope();
            } catch (JsonProcessingException | CharConversionException e) {
                refuse(
                        null,
                        "error",
                        new JsonObject().put("code", -32700).put("message", "Each line must be one JSON object"));
                continue;
            }
            if (envelope == null || envelope.isUnheeded()) {
                continue;
            }
            byte[] line = lines.kept();
            if (line == null || envelope.isTooIntricate()) {
                refuseTooLarge(envelope);
                continue;
            }
            if (CALL.equals(envelope.method()) && !envelope.hasName()) {
                refuse(
                        envelope.id(),
                        "error",
                        new JsonObject().put("code", -32602).put("message", "A call needs the tool's name"));
                continue;
            }
            if (envelope.id() != null && envelope.method() != null) {
                unanswered.incrementAndGet();
            }
            return line;
        }
        awaitAnswers();
        onEnd.run();
        return new byte[0];
    }

    /** Streams through the line, so that even one too large to keep is answered under its own id. Null if blank. */
    private @Nullable Envelope readEnvelope() throws IOException {
        Object id = null;
        String method = null;
        boolean hasName = false;
        try (JsonParser json = JSON.createParser(lines)) {
            if (json.nextToken() == null) {
                return null;
            }

            for (String name; (name = json.nextFieldName()) != null; json.skipChildren()) {
                JsonToken value = json.nextToken();
                if (name.equals("id") && (value == JsonToken.VALUE_STRING || value.isNumeric())) {
                    id = value.isNumeric() ? json.getNumberValue() : json.getText();
                } else if (name.equals("method") && value == JsonToken.VALUE_STRING) {
                    method = json.getText();
                } else if (name.equals("params") && value == JsonToken.START_OBJECT) {
                    hasName = hasName(json);
                }
            }
            if (json.currentToken() != JsonToken.END_OBJECT
                    || !json.getParsingContext().inRoot()
                    || json.nextToken() != null) {
                throw new JsonParseException(json, "Not one object");
            }
            return new Envelope(id, method, hasName, json.currentTokenCount() > Limits.MESSAGE_TOKENS);
        } catch (StreamConstraintsException e) {
            if (id == null) {
                throw e; // it may have had one further on
            }
            return new Envelope(id, method, hasName, true);
        }
    }

    private static boolean hasName(JsonParser params) throws IOException {
        boolean has = false;
        for (String name; (name = params.nextFieldName()) != null; params.skipChildren()) {
            has |= params.nextToken() == JsonToken.VALUE_STRING && name.equals("name");
        }
        return has;
    }

    private void refuseTooLarge(Envelope envelope) {
        String message = Limits.messageTooLarge().getMessage();
        if (CALL.equals(envelope.method())) {
            JsonArray content =
                    new JsonArray().add(new JsonObject().put("type", "text").put("text", message));
            refuse(
                    envelope.id(),
                    "result",
                    new JsonObject().put("isError", true).put("content", content));
        } else {
            refuse(envelope.id(), "error", new JsonObject().put("code", -32600).put("message", message));
        }
    }

    private void refuse(@Nullable Object id, String key, JsonObject value) {
        unanswered.incrementAndGet();
        output.println(new JsonObject()
                .put("jsonrpc", "2.0")
                .put("id", id)
                .put(key, value)
                .encode());
    }

    /** Waits for as long as answers keep coming. */
    private void awaitAnswers() {
        long deadline = 0;
        for (int seen = Integer.MAX_VALUE, left; (left = unanswered.get()) > 0; seen = left) {
            if (left < seen) {
                deadline = System.nanoTime() + ANSWER_PATIENCE.toNanos();
            } else if (System.nanoTime() - deadline > 0) {
                return;
            }
            LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
        }
    }
}
