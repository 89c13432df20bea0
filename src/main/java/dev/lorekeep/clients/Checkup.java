package dev.lorekeep.clients;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Redactor;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Places;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks each wired client by doing what it would do: starting the command, or asking the team's server. */
public final class Checkup {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** One entry, whose problem is null if it works. */
    public record Result(
            String client,
            String server,
            String file,
            @Nullable String problem) {}

    private final Places places;
    private final Ledger ledger;
    private final Map<Object, Optional<String>> tried = new HashMap<>();
    private final List<Result> results = new ArrayList<>();

    private Checkup(Places places) throws IOException {
        this.places = places;
        ledger = Ledger.read(places);
    }

    /** The user's own files, and those of the wired projects around this folder. */
    public static List<Result> of(Settings settings, Path folder) throws IOException {
        Checkup checkup = new Checkup(new Places(settings));
        List<Path> roots = checkup.ledger.wirings().stream()
                .map(wiring -> Path.of(wiring.root()))
                .filter(root -> root.isAbsolute() && folder.startsWith(root))
                .distinct()
                .toList();
        for (Client client : Client.values()) {
            checkup.check(client, null);
            roots.forEach(root -> checkup.check(client, root));
        }
        return checkup.results;
    }

    private void check(Client client, @Nullable Path root) {
        for (Layout.Servers servers : Layout.of(client, places, root).servers()) {
            for (String server : List.of(Target.LOCAL, Target.TEAM)) {
                JsonNode recorded = ledger.find(client, root, server)
                        .map(wiring -> wiring.entries().get(servers.file().toString()))
                        .orElse(null);
                Consumer<Optional<String>> report = problem -> results.add(new Result(
                        client.label(),
                        server,
                        places.show(servers.file()),
                        problem.map(text -> Text.shorten(Text.oneLine(new Redactor().redact(text)), 400))
                                .orElse(null)));
                if (recorded == null && (root != null || !Wirer.mentionsUs(servers.file()))) {
                    continue;
                }
                try {
                    JsonNode entry = new ServerEntry(servers.style(), server)
                            .in(Config.of(
                                    servers.file(),
                                    UserFile.read(servers.file()).text()));
                    if (entry.isObject()) {
                        // A project's file may have come with a pull, and must not choose what is run.
                        report.accept(
                                root != null && !entry.equals(recorded)
                                        ? Optional.of(
                                                "its entry has changed since install, so it was not tried; read it, then install again")
                                        : problemOf(client, servers.style(), entry, root));
                    } else if (recorded != null) {
                        String flags = " --client " + client.label() + (root == null ? "" : " --scope project");
                        report.accept(Optional.of(
                                "the entry " + server + " is gone; install it again, or run lorekeep uninstall" + flags
                                        + " --only " + (server.equals(Target.LOCAL) ? "local" : "team")));
                    }
                } catch (IOException | LorekeepException e) {
                    if (recorded != null || server.equals(Target.LOCAL)) {
                        report.accept(
                                Optional.of(e instanceof LorekeepException refusal ? refusal.reason() : e.toString()));
                    }
                }
            }
        }
    }

    private Optional<String> problemOf(Client client, EntryStyle style, JsonNode entry, @Nullable Path root) {
        if (!entry.has("command")) {
            String url = entry.path("url").asText(entry.path("serverUrl").asText());
            return tried.computeIfAbsent(url, _ -> ask(url));
        }
        if (client == Client.CLAUDE_CODE && ClaudeCode.hasPlugin(places)) {
            return Optional.of(
                    "the plugin lists the same tools; lorekeep install --client claude-code leaves them to it");
        }
        Launch launch = Launch.of(style, entry);
        return tried.computeIfAbsent(launch, _ -> launch.tryIn(root == null ? places.home() : root));
    }

    /** Only the client has a token, so a challenge to sign in is the best answer there is. */
    private static Optional<String> ask(String url) {
        try (HttpClient http = HttpClient.newBuilder().connectTimeout(PATIENCE).build()) {
            HttpResponse<Void> answer = http.send(
                    HttpRequest.newBuilder(URI.create(url))
                            .timeout(PATIENCE)
                            .POST(HttpRequest.BodyPublishers.noBody())
                            .build(),
                    HttpResponse.BodyHandlers.discarding());
            return answer.statusCode() == 401
                            && answer.headers().firstValue("WWW-Authenticate").isPresent()
                    ? Optional.empty()
                    : Optional.of(url + " answers " + answer.statusCode()
                            + " where it should ask to sign in; check the address");
        } catch (IOException | IllegalArgumentException e) {
            return Optional.of("cannot reach " + url + " (" + e.getClass().getSimpleName() + ")");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of("the check was interrupted");
        }
    }
}
