package dev.lorekeep.cli;

import dev.lorekeep.clients.Client;
import dev.lorekeep.hooks.Dialect;
import dev.lorekeep.hooks.Event;
import dev.lorekeep.hooks.Farewell;
import dev.lorekeep.hooks.HookInput;
import dev.lorekeep.hooks.Recall;
import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Json;
import dev.lorekeep.memory.JsonInput;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Detached;
import dev.lorekeep.system.Installation;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** {@code hook}. Whatever happens, it prints one JSON object and exits 0 in good time, since anything else can block a prompt. */
public final class HookCommand {
    private static final int SECONDS = 4;
    /** The client is starting all its servers just then, and there is no second chance. Clients are told to allow 10. */
    private static final int SECONDS_AT_THE_START = 8;

    private static final Option CLIENT =
            Command.flag("client", "CLIENT", "The client that runs it. Default: claude-code");
    private static final Option HOME =
            Command.flag("home", "DIR", "In place of LOREKEEP_HOME, which a client may not pass on");
    private static final Option CAPTURE = Command.flag("capture", null, "At the end, save the conversation as notes");
    private static final Option DETACHED =
            Command.flag("detached", null, "At the end, do the work in this process, however long it takes");

    static final Command HOOK = new Command(
            "hook",
            "What a client's hooks run. Reads the client's JSON on standard input, and always exits 0.",
            new Command.Operand("start | prompt | end", "The moment of the conversation", 1, 1),
            List.of(CLIENT, HOME, CAPTURE, DETACHED),
            List.of("prompt --client cursor"),
            HookCommand::run);

    private static final AtomicBoolean ANSWERED = new AtomicBoolean();
    private static volatile int seconds = SECONDS;

    private HookCommand() {}

    /** Comes before the settings are read, since even that can fail. */
    public static void runAndExit(List<String> arguments) {
        Terminal terminal = Terminal.ofProcess();
        if (!arguments.contains("--" + DETACHED.getLongOpt())) {
            Thread.ofPlatform().daemon().start(() -> {
                for (int waited = 0; waited < seconds; waited++) {
                    LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
                }
                exit(terminal);
            });
        }
        try {
            Settings settings = new Settings(System.getenv());
            StderrLog.install(settings.logLevel());
            ANSWERED.set(arguments.contains("--help") || arguments.contains("-h"));
            HOOK.run(new Invocation(settings, Path.of("").toAbsolutePath(), terminal), arguments);
        } catch (ParseException | LorekeepException e) {
            terminal.warn("lorekeep hook: " + e.getMessage());
        } catch (IOException | RuntimeException e) {
            // Its message may quote the prompt.
            terminal.warn("lorekeep hook: " + e.getClass().getSimpleName());
        } finally {
            exit(terminal);
        }
    }

    private static int run(Invocation invocation, CommandLine line) throws IOException, ParseException {
        Event event = Event.named(line.getArgList().getFirst())
                .orElseThrow(() -> new ParseException("The event is start, prompt or end"));
        Client client = Client.named(line.getOptionValue(CLIENT, Client.CLAUDE_CODE.label()));
        Settings settings =
                line.hasOption(HOME) ? invocation.settings().at(line.getOptionValue(HOME)) : invocation.settings();
        seconds = settings.number(
                Settings.Key.HOOK_SECONDS, event == Event.START ? SECONDS_AT_THE_START : SECONDS, 1, 60);
        if (!Files.isDirectory(settings.notes())) {
            return 0;
        }
        Workspace.Mode mode = line.hasOption(DETACHED) ? Workspace.Mode.COMMAND : Workspace.Mode.HOOK;
        try (Memory memory = new Memory(settings, Clock.system(ZoneId.systemDefault()), mode)) {
            if (event == Event.PROMPT) {
                memory.warmUp();
            }
            Map<String, Object> fields = JsonInput.object(invocation.terminal().in());
            HookInput input = HookInput.of(fields);
            Caller caller = new Caller(
                    client.label(),
                    settings.get(Settings.Key.PROJECT).orElse(null),
                    Objects.requireNonNullElse(input.folder(), invocation.folder()),
                    false);
            if (event != Event.END) {
                String context =
                        Recall.at(event, memory, caller, input, false).await().indefinitely();
                answer(invocation.terminal(), client.dialect().asSeenIn(fields).answer(event, context));
                return 0;
            }
            Farewell farewell = new Farewell(memory, caller, line.hasOption(CAPTURE) ? input.transcript() : null);
            if (line.hasOption(DETACHED)) {
                farewell.finish();
            } else if (farewell.hasWork()) {
                detach(line, settings, fields);
            }
        }
        return 0;
    }

    /** Clients give the last hook a second or so, which is too little for a network. */
    private static void detach(CommandLine line, Settings settings, Map<String, Object> input) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Installation.launcher().toString(),
                "hook",
                "end",
                "--detached",
                "--client",
                line.getOptionValue(CLIENT, Client.CLAUDE_CODE.label()),
                "--home",
                settings.home().toString()));
        if (line.hasOption(CAPTURE)) {
            command.add("--capture");
        }
        Detached.start(command, Json.write(input));
    }

    private static synchronized void answer(Terminal terminal, String json) {
        if (!ANSWERED.getAndSet(true)) {
            terminal.out().println(json);
        }
        terminal.flush();
    }

    /** Whatever is still under way is safe to cut off, as it would be by a crash. */
    private static void exit(Terminal terminal) {
        answer(terminal, Dialect.NOTHING);
        Runtime.getRuntime().halt(0);
    }
}
