package dev.lorekeep.clients;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Places;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wires clients and unwires them. Each client's files change together or not at all, and one that fails stops no other. */
public final class Installer {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);

    /**
     * How one client fared.
     *
     * @param files those that changed
     * @param todo what the user must still do
     */
    public record Outcome(
            String client,
            List<String> files,
            List<String> todo,
            @Nullable String error) {}

    /** Only a dry run has a diff. */
    public record Report(
            List<Outcome> clients,
            @Nullable String backups,
            @Nullable String diff) {
        public boolean hasChanged() {
            return clients.stream().anyMatch(outcome -> !outcome.files().isEmpty());
        }
    }

    private final Places places;
    private final Request request;

    public Installer(Settings settings, Request request) {
        places = new Places(settings);
        this.request = request;
    }

    public Report install(List<Target> targets) throws IOException {
        List<Client> clients = request.clients().isEmpty()
                ? Stream.of(Client.values())
                        .filter(client -> Layout.isPresent(client, places))
                        .toList()
                : request.clients();
        if (clients.isEmpty()) {
            throw ErrorCode.NOT_FOUND.because(
                    "no AI client was found on this machine; name one with --client: " + Client.labels());
        }
        return run(
                clients,
                wirer -> targets.stream()
                        .flatMap(target -> wirer.wire(target).stream())
                        .distinct()
                        .toList());
    }

    public Report uninstall(List<String> servers) throws IOException {
        return run(
                request.clients().isEmpty() ? List.of(Client.values()) : request.clients(),
                wirer -> servers.stream()
                        .flatMap(server -> wirer.unwire(server).stream())
                        .distinct()
                        .toList());
    }

    private Report run(List<Client> clients, Function<Wirer, List<String>> work) throws IOException {
        if (request.dryRun()) {
            return runAlone(clients, work);
        }
        Settings.createPrivate(places.state());
        try (var _ = ProcessLock.acquire(places.state().resolve("clients.lock"), LOCK_PATIENCE)) {
            return runAlone(clients, work);
        }
    }

    private Report runAlone(List<Client> clients, Function<Wirer, List<String>> work) throws IOException {
        Ledger ledger = Ledger.read(places);
        Draft draft = new Draft(places, ledger, request.root());
        List<Outcome> outcomes = new ArrayList<>();
        for (Client client : clients) {
            Draft attempt = draft.copy();
            List<Ledger.Wiring> before = List.copyOf(ledger.wirings());
            try {
                List<String> todo = work.apply(new Wirer(client, places, request, ledger, attempt));
                List<Draft.Change> earlier = draft.changes();
                List<String> files = attempt.changes().stream()
                        .filter(change -> !earlier.contains(change))
                        .map(change -> places.show(change.shown()))
                        .toList();
                outcomes.add(new Outcome(client.label(), files, todo, null));
                draft = attempt;
            } catch (LorekeepException e) {
                ledger.wirings().clear();
                ledger.wirings().addAll(before);
                outcomes.add(new Outcome(client.label(), List.of(), List.of(), e.getMessage()));
            }
        }
        Path backups = request.dryRun() ? null : draft.commit();
        return new Report(
                outcomes, backups == null ? null : places.show(backups), request.dryRun() ? draft.diff() : null);
    }
}
