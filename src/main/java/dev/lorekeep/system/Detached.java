package dev.lorekeep.system;

import dev.lorekeep.note.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Programs that nobody waits for. They hold none of our streams, which would keep a client or a shell waiting. */
public final class Detached {
    private Detached() {}

    public static void start(List<String> command, String input) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(Text.utf8(input));
        }
    }
}
