package dev.lorekeep.cli;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import java.io.BufferedReader;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A command's streams. Results go to {@code out}; notices, progress and errors go to {@code err}. */
record Terminal(InputStream in, PrintWriter out, PrintWriter err) {
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8));
    }

    /** A note's text must not be able to move the cursor or retitle the window. */
    static String inert(@Nullable String text) {
        return CONTROLS.matcher(String.valueOf(text).replace("\r\n", "\n")).replaceAll("\uFFFD");
    }

    @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again where there is no terminal
    static boolean isInteractive() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    /** No, where there is nobody to ask. */
    boolean confirms(String question) throws IOException {
        if (!isInteractive()) {
            return false;
        }
        out.print(question + " [y/N] ");
        out.flush();
        String answer = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    void print(String text) {
        if (!text.isEmpty()) {
            out.println(inert(text));
        }
        out.flush();
    }

    void warn(@Nullable String text) {
        if (text != null) {
            err.println(inert(text));
        }
    }

    /** All of standard input, without the line end that a shell adds. */
    String read() throws IOException {
        return text(in, "standard input");
    }

    static String text(InputStream in, String what) throws IOException {
        byte[] bytes = in.readNBytes(Limits.FILE_BYTES + 1);
        if (bytes.length > Limits.FILE_BYTES) {
            throw Limits.noteTooLarge();
        }
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return text.replace("\r\n", "\n").replace(Text.lineEnd(text), "\n").replaceAll("\\A\\uFEFF|\\n\\z", "");
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID.because(what + " is not UTF-8 text; convert it first", e);
        }
    }

    void flush() {
        out.flush();
        err.flush();
    }
}
