package dev.lorekeep;

import dev.lorekeep.cli.Cli;
import dev.lorekeep.cli.HookCommand;
import dev.lorekeep.mcp.StdioServer;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Settings;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Only a server starts Quarkus: a command would spend longer on that than on its work. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8));
        // There is no context to pass on, and a command would start Quarkus's configuration to find that out.
        System.setProperty("mutiny.disableCallBackDecorators", "true");

        // Mutiny's timer thread would keep the process alive after a fault.
        Thread.currentThread().setUncaughtExceptionHandler((thread, fault) -> {
            thread.getThreadGroup().uncaughtException(thread, fault);
            System.exit(1);
        });

        if (args.length > 0 && args[0].equals("hook")) {
            HookCommand.runAndExit(List.of(args).subList(1, args.length));
        }
        try {
            Settings settings = new Settings(System.getenv());
            // Describing every command would add to the time that a client waits for the handshake.
            if (args.length == 1 && args[0].equals("mcp")) {
                StdioServer.run(settings, null, false);
            } else if (Boolean.getBoolean("lorekeep.training")) {
                Training.run(settings);
            } else {
                System.exit(Cli.run(settings, args, new Servers(settings)));
            }
        } catch (LorekeepException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
