package dev.lorekeep.cli;

import dev.lorekeep.memory.Operation;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Resources;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.cli.ParseException;

/** The command line. It exits 0, 1 for a failure, and 2 for wrong usage. */
public final class Cli {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;

    private Cli() {}

    public static int run(Settings settings, String[] args, ServerCommands.Server server) {
        if (args.length == 0 || !Set.of("mcp", "serve", "ui").contains(args[0])) {
            StderrLog.install(settings.logLevel());
        }
        return run(new Invocation(settings, Path.of("").toAbsolutePath(), Terminal.ofProcess()), List.of(args), server);
    }

    static int run(Invocation invocation, List<String> args, ServerCommands.Server server) {
        Terminal terminal = invocation.terminal();
        Map<String, Command> commands = commands(server);
        String name = args.isEmpty() ? "help" : args.getFirst();
        try {
            return dispatch(invocation, commands, name, args.stream().skip(1).toList());
        } catch (ParseException e) {
            terminal.warn(
                    e.getMessage() + "\nSee lorekeep " + (commands.containsKey(name) ? name + " " : "") + "--help.");
            return WRONG_USAGE;
        } catch (LorekeepException e) {
            terminal.warn(e.getMessage());
            return FAILED;
        } catch (IOException e) {
            terminal.warn(ErrorCode.UNAVAILABLE.because(e.toString()).getMessage());
            return FAILED;
        } finally {
            terminal.flush();
        }
    }

    private static int dispatch(Invocation invocation, Map<String, Command> commands, String name, List<String> rest)
            throws IOException, ParseException {
        Command command = commands.get(name);
        if (command != null) {
            return command.run(invocation, rest);
        }
        switch (name) {
            case "help", "--help", "-h" -> {
                if (!rest.isEmpty()) {
                    return dispatch(
                            invocation,
                            commands,
                            rest.getFirst(),
                            commands.containsKey(rest.getFirst()) ? List.of("--help") : List.of());
                }
                invocation.terminal().print(overview(commands));
            }
            case "version", "--version", "-V", "-v" -> invocation.terminal().print("lorekeep " + version());
            default -> throw unknown(name, commands.keySet());
        }
        return 0;
    }

    private static ParseException unknown(String name, Set<String> commands) {
        String advice = name.startsWith("-")
                ? "Flags go after the command."
                : Spelling.meant(name, commands)
                        .map(meant -> "Did you mean " + meant + "?")
                        .orElse("There are: " + String.join(", ", commands));
        return new ParseException("Unknown command: " + name + ". " + advice);
    }

    static Map<String, Command> commands(ServerCommands.Server server) {
        Map<String, Command> commands = new LinkedHashMap<>();
        Stream.of(
                        Arrays.stream(Operation.values()).map(OperationCommand::of),
                        InstallCommands.ALL.stream(),
                        Stream.of(HookCommand.HOOK),
                        TransferCommands.ALL.stream(),
                        ConversationCommands.ALL.stream(),
                        ProjectCommands.ALL.stream(),
                        TidyCommands.ALL.stream(),
                        Stream.of(PurgeCommand.PURGE, SyncCommand.SYNC),
                        KeyCommands.ALL.stream(),
                        UpkeepCommands.ALL.stream(),
                        ServerCommands.of(server).stream(),
                        Stream.of(SlimCommand.SLIM, CompletionCommand.of(commands.values())))
                .flatMap(some -> some)
                .forEach(command -> commands.put(command.name(), command));
        return commands;
    }

    private static String overview(Map<String, Command> commands) {
        Map<String, String> rows = new LinkedHashMap<>();
        commands.forEach((name, command) -> rows.put(name, command.summary()));
        return "Usage: lorekeep COMMAND [FLAGS]\n\nOne long-term memory for all your AI agents: Markdown notes in a Git repository.\n\n"
                + Command.table(rows)
                + "\n\nNotes are in ~/.lorekeep/notes, or under LOREKEEP_HOME. See lorekeep COMMAND --help.\nTo connect your AI clients: lorekeep install";
    }

    private static String version() {
        return Resources.text(Cli.class, "version.txt").strip();
    }
}
