package dev.lorekeep.cli;

import dev.lorekeep.clients.ClaudeCode;
import dev.lorekeep.clients.Client;
import dev.lorekeep.clients.Installer;
import dev.lorekeep.clients.Request;
import dev.lorekeep.clients.Target;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Project;
import dev.lorekeep.store.ProjectTies;
import dev.lorekeep.system.Places;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** {@code install} and {@code uninstall}. */
final class InstallCommands {
    private static final Option CLIENT =
            Command.flag("client", "CLIENT", "One or more of " + Client.labels() + ". Default: all that are found");
    private static final Option SCOPE =
            Command.flag("scope", "user|project", "project: only the repository around this folder. Default: user");
    private static final Option DRY_RUN = Command.flag("dry-run", null, "Show the diff, and write nothing");
    private static final Option URL =
            Command.flag("url", "URL", "Wire this team server, as lorekeep-team, instead of the local store");
    private static final Option LOCAL = Command.flag("local", null, "With --url: wire the local store as well");
    private static final Option CLIENT_ID =
            Command.flag("client-id", "ID", "With --url: the OAuth client that your operator registered");
    private static final Option PROJECT = Command.flag(
            "project", "PROJECT", "With --url: the team's name for this repository. Implies --scope project");
    private static final Option CAPTURE = Command.flag("capture", null, "Save each conversation as notes when it ends");
    private static final Option ONLY = Command.flag("only", "local|team", "Unwire one of the two. Default: both");

    static final List<Command> ALL = List.of(
            new Command(
                    "install",
                    "Connect your AI clients: the server, hooks that recall notes, a few rules and a skill.",
                    Command.Operand.NONE,
                    List.of(
                            CLIENT,
                            SCOPE,
                            URL,
                            LOCAL,
                            CLIENT_ID,
                            PROJECT,
                            CAPTURE,
                            Command.flag("no-hooks", null, "Without hooks"),
                            Command.flag("no-rules", null, "Without the rules and the skill"),
                            DRY_RUN,
                            Command.JSON),
                    List.of(
                            "--client cursor,codex --dry-run",
                            "--url https://memory.example.com --client-id lorekeep-agent --scope project"),
                    InstallCommands::install),
            new Command(
                    "uninstall",
                    "Take Lorekeep out of your AI clients. The notes stay.",
                    Command.Operand.NONE,
                    List.of(
                            CLIENT,
                            SCOPE,
                            ONLY,
                            Command.flag("no-hooks", null, "Leave the hooks"),
                            Command.flag("no-rules", null, "Leave the rules and the skill"),
                            DRY_RUN,
                            Command.JSON),
                    List.of("--client cursor"),
                    InstallCommands::uninstall));

    private InstallCommands() {}

    private static int install(Invocation invocation, CommandLine line) throws IOException, ParseException {
        if (!line.hasOption(URL) && (line.hasOption(CLIENT_ID) || line.hasOption(PROJECT))) {
            throw new ParseException(
                    "--client-id and --project go with --url. For the local store, lorekeep project use names a project");
        }
        Request request = request(invocation, line);
        boolean isLocal = !line.hasOption(URL) || line.hasOption(LOCAL);
        List<Target> targets = new ArrayList<>(isLocal ? List.of(Target.Local.of(invocation.settings())) : List.of());
        String url = Command.once(line, URL);
        if (url != null) {
            targets.add(Target.Team.at(url, Command.once(line, CLIENT_ID), project(invocation, line, request.root())));
        }
        Installer.Report report = new Installer(invocation.settings(), request).install(targets);
        invocation.show(
                line, report, () -> InstallText.installed(report, request, isLocal, invocation.settings()), null);
        boolean hasWiredClaude = report.clients().stream()
                .anyMatch(outcome -> outcome.client().equals(Client.CLAUDE_CODE.label())
                        && !outcome.files().isEmpty());
        if (isLocal && hasWiredClaude && !request.dryRun() && !line.hasOption(Command.JSON)) {
            offerImport(invocation);
        }
        return failures(invocation, report);
    }

    private static int uninstall(Invocation invocation, CommandLine line) throws IOException, ParseException {
        List<String> servers = switch (line.getOptionValue(ONLY, "")) {
            case "" -> List.of(Target.TEAM, Target.LOCAL);
            case "local" -> List.of(Target.LOCAL);
            case "team" -> List.of(Target.TEAM);
            default -> throw new ParseException("--only takes local or team");
        };
        Request request = request(invocation, line);
        Installer.Report report = new Installer(invocation.settings(), request).uninstall(servers);
        invocation.show(line, report, () -> InstallText.uninstalled(report, request, invocation.settings()), null);
        return failures(invocation, report);
    }

    private static Request request(Invocation invocation, CommandLine line) throws ParseException {
        List<Client> clients;
        try {
            clients = Stream.of(Objects.requireNonNullElse(line.getOptionValues(CLIENT), new String[0]))
                    .flatMap(names -> Stream.of(names.split(",", -1)))
                    .map(Client::named)
                    .distinct()
                    .toList();
        } catch (LorekeepException e) {
            throw new ParseException("--client: " + e.reason());
        }
        Path root = switch (line.getOptionValue(SCOPE, line.hasOption(PROJECT) ? "project" : "user")) {
            case "user" -> null;
            case "project" -> root(invocation);
            default -> throw new ParseException("--scope takes user or project");
        };
        return new Request(
                clients,
                root,
                !line.hasOption("no-hooks"),
                !line.hasOption("no-rules"),
                line.hasOption(CAPTURE),
                line.hasOption(DRY_RUN));
    }

    private static Path root(Invocation invocation) throws ParseException {
        Path home = invocation.settings().userHome();
        if (home.startsWith(invocation.folder())) {
            throw new ParseException("Run this in the project's own folder, or without --scope project");
        }
        return Stream.iterate(
                        invocation.folder(), folder -> folder != null && !home.startsWith(folder), Path::getParent)
                .filter(folder -> Files.exists(folder.resolve(".git")))
                .findFirst()
                .orElse(invocation.folder());
    }

    /** A team's server cannot see the folder, so the entry says what the local store would call it. */
    private static @Nullable Project project(Invocation invocation, CommandLine line, @Nullable Path root)
            throws IOException {
        if (line.hasOption(PROJECT)) {
            return Project.parse(line.getOptionValue(PROJECT).strip());
        }
        if (root == null) {
            return null;
        }
        Optional<Project> tied = Files.isDirectory(invocation.settings().notes())
                ? invocation.upkeep(workspace -> workspace.ties().resolve(root).map(ProjectTies.Resolved::project))
                : Optional.empty();
        return tied.isPresent() ? tied.get() : ProjectTies.untied(root);
    }

    private static void offerImport(Invocation invocation) throws IOException, ParseException {
        Path memory = ClaudeCode.memory(new Places(invocation.settings())).orElse(null);
        if (memory == null) {
            return;
        }
        if (invocation
                .terminal()
                .confirms("\nClaude Code has a memory of its own. Import it, leaving its files as they are?")) {
            TransferCommands.IMPORT.run(invocation, List.of(memory.toString()));
        } else {
            invocation.terminal().print("To bring in Claude Code's own memory: lorekeep import \"" + memory + "\"");
        }
    }

    private static int failures(Invocation invocation, Installer.Report report) {
        List<String> errors = report.clients().stream()
                .filter(outcome -> outcome.error() != null)
                .map(outcome -> outcome.error() + ". Nothing of "
                        + Client.named(outcome.client()).title() + " was changed; mend that and run this again.")
                .toList();
        errors.forEach(invocation.terminal()::warn);
        return errors.isEmpty() ? 0 : 1;
    }
}
