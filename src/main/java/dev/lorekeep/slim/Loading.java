package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each client loads in a folder, imports included. Each file is read once. */
final class Loading {
    static final int MOST_FILES = 3_000;

    private static final int MOST_CHARACTERS = 4 << 20;
    private static final int MOST_ELEMENTS = 500_000;

    /** @param path as the client finds it, which may be a link */
    record Load(Source source, Path path, Client.Kind kind, boolean isAlways) {}

    private record Step(Client.Place place, int hops) {}

    final Map<Client, List<Load>> byClient = new EnumMap<>(Client.class);
    /** What was met on the way: imports that cannot be read, or lie too deep. */
    final List<Plan.Finding> findings = new ArrayList<>();

    private final Site site;
    private final Map<Path, Source> sources = new HashMap<>();
    private long characters;
    private long elements;

    Loading(Site site) throws IOException {
        this.site = site;
        for (Client client : Client.values()) {
            List<Load> loads = new ArrayList<>();
            Set<Path> seen = new HashSet<>();
            for (Client.Place place : client.places(site)) {
                follow(client, place, seen, loads);
            }
            if (!loads.isEmpty()) {
                byClient.put(client, loads);
            }
        }
    }

    static Optional<Path> imported(Site site, Source from, String written) {
        return written.startsWith("~/")
                ? TextFiles.resolve(site.home(), written.substring(2))
                : TextFiles.resolve(from.file().resolveSibling(""), written);
    }

    /** Those that some client loads on every turn, each once. */
    List<Source> always() {
        Set<Path> seen = new HashSet<>();
        return byClient.values().stream()
                .flatMap(List::stream)
                .filter(load -> load.isAlways() && seen.add(load.source().file()))
                .map(Load::source)
                .toList();
    }

    private void follow(Client client, Client.Place origin, Set<Path> seen, List<Load> loads) throws IOException {
        Queue<Step> steps = new ArrayDeque<>(List.of(new Step(origin, 0)));
        for (Step step = steps.poll(); step != null; step = steps.poll()) {
            Client.Place place = step.place();
            Path file = place.path().toRealPath();
            if (step.hops() > client.hops && !seen.contains(file)) {
                String message = client.label() + " follows imports " + client.hops + " deep, so this never loads";
                findings.add(new Plan.Finding("cut-off", site.show(file), 1, message));
                continue;
            }
            Source source = seen.add(file) ? read(file, origin, step.hops() > 0) : null;
            if (source != null) {
                boolean isAlways = client.alwaysLoads(place, source.markdown());
                loads.add(new Load(source, place.path(), place.kind(), isAlways));
                if (isAlways && client.hops > 0 && place.kind() != Client.Kind.MEMORY) {
                    int hops = step.hops() + 1;
                    source.markdown().imports.values().stream()
                            .flatMap(written -> imported(site, source, written.text()).stream())
                            .filter(Files::isRegularFile)
                            .forEach(path -> steps.add(
                                    new Step(new Client.Place(path, Client.Kind.IMPORT, origin.isUsers()), hops)));
                }
            }
        }
    }

    /** Null for an import that cannot be read. */
    private @Nullable Source read(Path file, Client.Place origin, boolean isImport) throws IOException {
        if (!sources.containsKey(file)) {
            String content;
            try {
                content = TextFiles.read(file);
            } catch (LorekeepException e) {
                if (!isImport) {
                    throw e;
                }
                findings.add(new Plan.Finding("unreadable", site.show(file), 1, "not counted: " + e.reason()));
                return null;
            }
            Markdown markdown = new Markdown(content);
            characters += content.length();
            elements += markdown.elements();
            if (sources.size() >= MOST_FILES || characters > MOST_CHARACTERS || elements > MOST_ELEMENTS) {
                throw ErrorCode.TOO_LARGE.because(
                        "the instructions here pass " + MOST_FILES + " files, 4 MiB or 500,000 Markdown elements at "
                                + file + ", the most that slim reads; remove some imports or rules");
            }
            sources.put(file, new Source(file, content, markdown, Tokens.in(content), origin));
        }
        return sources.get(file);
    }
}
