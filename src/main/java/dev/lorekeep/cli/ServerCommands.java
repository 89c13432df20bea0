package dev.lorekeep.cli;

import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The commands that start a server. */
public final class ServerCommands {
    /** Each of these returns when its server has stopped. */
    public interface Server {
        void stdio(@Nullable String project, boolean confined);

        void http(boolean isTeam, @Nullable String host, @Nullable Integer port) throws IOException;

        /** Returns at once if another process serves them already. */
        void pages(@Nullable Integer port, boolean opensBrowser) throws IOException;
    }

    private ServerCommands() {}

    static List<Command> of(Server server) {
        return List.of(mcp(server), serve(server), ui(server));
    }

    private static Command mcp(Server server) {
        Option current = Command.flag("project", "PROJECT", "The current project. Default: from the client's folder");
        Option only = Command.flag("only-project", "PROJECT", "Read and write nothing but this project");
        String summary = "Serve the memory over MCP on standard input and output, for an AI client.";
        return new Command("mcp", summary, Command.Operand.NONE, List.of(current, only), List.of(), (_, line) -> {
            if (line.hasOption(current) && line.hasOption(only)) {
                throw new ParseException("Give either --project or --only-project");
            }
            server.stdio(line.getOptionValue(only, line.getOptionValue(current)), line.hasOption(only));
            return 0;
        });
    }

    private static Command serve(Server server) {
        Option port = Command.flag("port", "N", "Default: 7437, or 8080 with --team");
        Option host = Command.flag(
                "host", "ADDRESS", "Default: 127.0.0.1, or 0.0.0.0 with --team. Any but loopback needs --team");
        Option team = Command.flag("team", null, "Have people sign in through OIDC, in place of one token");
        return new Command(
                "serve",
                "Serve the memory over HTTP: MCP at /mcp, REST at /api, and the web pages.",
                Command.Operand.NONE,
                List.of(port, host, team),
                List.of("--port 7437"),
                (invocation, line) -> {
                    Integer number = port(line.getOptionValue(port));
                    if (line.hasOption(team)) {
                        serveTeam(server, invocation.settings(), line.getOptionValue(host), number);
                    } else {
                        server.http(false, line.getOptionValue(host), number);
                    }
                    return 0;
                });
    }

    /** The server stops at the first setting that it lacks, so the refusal names the rest too. */
    private static void serveTeam(Server server, Settings settings, @Nullable String host, @Nullable Integer port)
            throws IOException {
        TeamSettings.refuseMistakes(settings);
        try {
            server.http(true, host, port);
        } catch (LorekeepException e) {
            List<String> missing = TeamSettings.missing(settings);
            throw missing.size() < 2
                    ? e
                    : e.code().because(e.reason() + "\nStill to set: " + String.join(", ", missing), e);
        }
    }

    private static Command ui(Server server) {
        Option port = Command.flag("port", "N", "Default: 7437, or the next that is free");
        Option noBrowser = Command.flag("no-browser", null, "Only print a link that signs you in");
        String summary = "See and correct the notes in your browser.";
        return new Command("ui", summary, Command.Operand.NONE, List.of(port, noBrowser), List.of(), (_, line) -> {
            server.pages(port(line.getOptionValue(port)), !line.hasOption(noBrowser));
            return 0;
        });
    }

    private static @Nullable Integer port(@Nullable String number) throws ParseException {
        if (number != null && (!number.matches("\\d{1,5}") || Integer.parseInt(number) > 65_535)) {
            throw new ParseException("--port takes a number up to 65535");
        }
        return number == null ? null : Integer.valueOf(number);
    }
}
