package dev.lorekeep.clients;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lorekeep.hooks.Event;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drafts the changes to one client's files. */
final class Wirer {
    private final Client client;
    private final Places places;
    private final Request request;
    private final Ledger ledger;
    private final Draft draft;
    private final Layout layout;

    Wirer(Client client, Places places, Request request, Ledger ledger, Draft draft) {
        this.client = client;
        this.places = places;
        this.request = request;
        this.ledger = ledger;
        this.draft = draft;
        layout = Layout.of(client, places, request.root());
    }

    /** Returns what the user must still do. */
    List<String> wire(Target target) {
        // The plugin brings the server, the skill and the hooks, except a capture.
        boolean hasPlugin =
                client == Client.CLAUDE_CODE && target instanceof Target.Local && ClaudeCode.hasPlugin(places);
        Map<String, JsonNode> entries = new TreeMap<>();
        if (hasPlugin) {
            removeEntries(target.server());
        } else {
            layout.servers().forEach(servers -> putEntry(servers, target, entries));
        }

        Map<Event, ObjectNode> hooks = new EnumMap<>(Event.class);
        if (layout.hooks() != null && request.hooks()) {
            hooks.putAll(new HookList(client, target.server(), layout.hooks()).wanted(target, request.captures()));
            hooks.keySet().removeIf(event -> hasPlugin && !(event == Event.END && request.captures()));
        }
        setHooks(target.server(), hooks);

        Set<String> guides = request.rules() ? guides(!hasPlugin) : Set.of();
        guides.stream().map(Path::of).forEach(file -> draft.edit(file, (text, _) -> Guidance.add(file, text)));
        removeGuides(target.server(), guides);
        record(target.server(), entries, guides);
        return new Todo(client, request, target).list(!entries.isEmpty(), !hooks.isEmpty(), hasPlugin);
    }

    /** Returns what the user must still do. */
    List<String> unwire(String server) {
        Ledger.Wiring was = ledger.find(client, request.root(), server).orElse(null);
        removeEntries(server);
        if (request.hooks()) {
            setHooks(server, Map.of());
        }
        if (request.rules()) {
            removeGuides(server, Set.of());
        }
        ledger.wirings().remove(was);
        if (was != null && !request.rules() && !was.guides().isEmpty()) {
            // So that they do not go with another client that shares them.
            record(server, Map.of(), was.guides());
        }

        List<String> todo = new ArrayList<>();
        if (was != null
                && !request.hooks()
                && client.hasToolHooks()
                && layout.hooks() != null
                && mentionsUs(layout.hooks())) {
            todo.add("Its prompt hook calls the server, so it reports an error until you install again or remove it.");
        }
        if (request.root() == null) {
            if (client == Client.CLAUDE_CODE && server.equals(Target.LOCAL) && ClaudeCode.hasPlugin(places)) {
                todo.add("The Lorekeep plugin is still on; claude plugin uninstall lorekeep removes it.");
            }
            ledger.projectsOf(client, server)
                    .forEach(root -> todo.add(
                            "Still wired in " + places.show(root) + "; run lorekeep uninstall --scope project there."));
        }
        return todo;
    }

    private void putEntry(Layout.Servers servers, Target target, Map<String, JsonNode> entries) {
        draft.editConfig(servers.file(), (config, _) -> {
            ObjectNode wanted = switch (target) {
                case Target.Local local -> servers.style().local(local, places.settings(), config.tree());
                case Target.Team team -> servers.style().team(team, config.tree());
            };
            if (wanted != null) {
                ServerEntry entry = new ServerEntry(servers.style(), target.server());
                entry.put(config, wanted);
                entries.put(servers.file().toString(), entry.in(config));
            }
        });
    }

    private void removeEntries(String server) {
        for (Layout.Servers servers : layout.servers()) {
            boolean isShared = others(server)
                    .anyMatch(other -> other.server().equals(server)
                            && other.entries().keySet().stream()
                                    .anyMatch(file -> isSame(servers.file(), Path.of(file))));
            if (!isShared && mentionsUs(servers.file())) {
                draft.editConfig(servers.file(), new ServerEntry(servers.style(), server)::remove);
            }
        }
    }

    private void setHooks(String server, Map<Event, ObjectNode> hooks) {
        Path file = layout.hooks();
        if (file != null && (!hooks.isEmpty() || mentionsUs(file))) {
            draft.editConfig(
                    file, (config, original) -> new HookList(client, server, file).set(config, hooks, original));
        }
    }

    private Set<String> guides(boolean withSkill) {
        return Stream.of(
                        layout.rules(),
                        layout.skills() == null || !withSkill
                                ? null
                                : layout.skills().resolve(Guidance.SKILL))
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A file that another client or server still uses keeps its block. */
    private void removeGuides(String server, Set<String> kept) {
        Set<String> files = guides(true);
        ledger.find(client, request.root(), server).stream()
                .flatMap(wiring -> wiring.guides().stream())
                .filter(file -> isInThisProfile(Path.of(file)))
                .forEach(files::add);
        List<String> used = Stream.concat(kept.stream(), others(server).flatMap(other -> other.guides().stream()))
                .toList();
        files.stream()
                .map(Path::of)
                .filter(file -> mentionsUs(file) && used.stream().noneMatch(other -> isSame(file, Path.of(other))))
                .forEach(file -> draft.edit(file, (text, _) -> Guidance.remove(file, text)));
    }

    /** With a variable such as {@code CLAUDE_CONFIG_DIR}, one client has several folders, each wired by itself. */
    private boolean isInThisProfile(Path guide) {
        Path rules = layout.rules();
        return request.root() != null
                || (rules != null && rules.resolveSibling("").equals(guide.getParent()));
    }

    private void record(String server, Map<String, JsonNode> entries, Set<String> guides) {
        Ledger.Wiring wiring =
                new Ledger.Wiring(client.label(), Objects.toString(request.root(), ""), server, entries, guides);
        ledger.find(client, request.root(), server)
                .ifPresentOrElse(
                        old -> ledger.wirings().set(ledger.wirings().indexOf(old), wiring),
                        () -> ledger.wirings().add(wiring));
    }

    private Stream<Ledger.Wiring> others(String server) {
        return ledger.wirings().stream().filter(wiring -> !wiring.is(client, request.root(), server));
    }

    /** A file that has nothing of ours is no concern of ours, even if it does not parse. */
    static boolean mentionsUs(Path file) {
        try {
            return UserFile.read(file).text().contains(Target.LOCAL);
        } catch (IOException | LorekeepException e) {
            return false;
        }
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }
}
