package dev.lorekeep.slim;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Redactor;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out a plan and the changes that carry it out. It writes nothing. */
final class Planner {
    private static final int LONGEST_TITLE = 80;

    /** @param changes in an order that, cut off anywhere, has lost no line */
    record Planned(Plan plan, List<Change> changes) {}

    private final Site site;
    private final Loading loading;
    private final Scope scope;
    private final Map<Shelf.Kind, Shelving> shelvings = new EnumMap<>(Shelf.Kind.class);
    private final List<Plan.Decision> decisions = new ArrayList<>();
    private final List<Plan.Finding> findings = new ArrayList<>();
    private final Map<Path, Change> rewritten = new LinkedHashMap<>();
    private final Map<Path, Integer> tokensAfter = new HashMap<>();

    private Planner(Site site, boolean isUsers) throws IOException {
        this.site = site;
        loading = new Loading(site);
        scope = new Scope(site, isUsers, loading);
        for (Shelf.Kind kind : Shelf.Kind.values()) {
            if (kind.isUsers() == isUsers) {
                shelvings.put(kind, new Shelving(site.shelf(kind)));
            }
        }
    }

    static Planned plan(Site site, boolean isUsers) throws IOException {
        return new Planner(site, isUsers).plan();
    }

    private Planned plan() throws IOException {
        findings.addAll(Audit.of(site, loading, scope::holds));
        List<Source> sources = loading.always().stream().filter(scope::covers).toList();
        for (Source source : sources) {
            Optional<String> obstacle = scope.obstacle(source);
            if (obstacle.isPresent()) {
                decide(source, 1, "(whole file)", source.tokens(), null, obstacle.get());
            } else {
                slim(source, Objects.requireNonNull(shelvings.get(scope.shelfFor(source))));
            }
        }
        List<Change> changes = new ArrayList<>();
        List<Plan.Finding> drift = new ArrayList<>();
        shelvings.values().forEach(shelving -> changes.addAll(shelving.newFiles()));
        changes.addAll(rewritten.values());
        for (Shelving shelving : shelvings.values()) {
            changes.addAll(shelving.manifestChange());
            drift.addAll(shelving.drift());
            findings.addAll(StrayRules.in(shelving.shelved));
        }
        Map<String, String> remainders = new LinkedHashMap<>();
        rewritten.forEach((file, change) -> remainders.put(site.show(file), change.after()));
        Plan plan = new Plan(
                hash(sources, changes),
                sources.stream().mapToInt(Source::tokens).sum(),
                sources.stream().mapToInt(this::tokensAfter).sum(),
                loading.byClient.entrySet().stream()
                        .map(each -> describe(each.getKey(), each.getValue()))
                        .toList(),
                findings.stream().distinct().toList(),
                decisions,
                drift,
                changes.stream().map(change -> site.show(change.file())).toList(),
                remainders);
        return new Planned(plan, changes);
    }

    private void slim(Source source, Shelving shelving) throws IOException {
        Split split = new Split(source.markdown(), source.isMemory());
        Map<Section, Path> destinations = new LinkedHashMap<>();
        Map<Section, List<String>> globs = new HashMap<>();
        Optional<ScopedRule> rule =
                shelving.shelf.kind() == Shelf.Kind.SHARED ? scope.ruleFor(source) : Optional.empty();
        // What is left of a file was judged in its original setting, and is not judged again until it changes.
        boolean isDone = shelving.isUnchanged(source);
        for (Split.Verdict verdict : isDone ? List.<Split.Verdict>of() : split.verdicts) {
            Section section = verdict.section();
            String reason = verdict.reason();
            if (verdict.moves()) {
                List<String> paths = rule.isEmpty()
                        ? List.of()
                        : PathScope.of(section, source.markdown(), site.root(), source.file());
                Path destination = reserve(source, section, shelving, rule.filter(_ -> !paths.isEmpty()));
                if (scope.wouldLose(shelving.shelf, destination)) {
                    reason = "Git ignores " + site.show(destination) + ", so teammates would lose it";
                } else {
                    globs.put(section, paths);
                    destinations.put(section, destination);
                    reason += paths.isEmpty() ? "" : "; loads for " + String.join(", ", paths);
                }
            }
            String title = section.top().heading == null ? "(opening)" : section.top().title;
            decide(
                    source,
                    source.markdown().line(section.start()),
                    title,
                    verdict.tokens(),
                    destinations.get(section),
                    reason);
        }
        if (isDone) {
            decide(source, 1, "(whole file)", source.tokens(), null, "already slimmed");
        }
        Rewrite rewrite = new Rewrite(split, source.file(), destinations);
        Labels labels = new Labels(split);
        String origin = "<!-- Moved from " + shelving.shelf.pointer(shelving.shelf.name(source.file()))
                + ", which keeps its standing rules. -->\n";
        destinations.forEach((section, destination) -> {
            List<String> paths = globs.getOrDefault(section, List.of());
            String preamble = (paths.isEmpty() ? "" : rule.orElseThrow().frontMatter(paths)) + origin;
            String topics = paths.isEmpty() ? labels.topics(section) : "work on `" + String.join("`, `", paths) + "`";
            shelving.add(source, destination, topics, file -> rewrite.moved(section, file, preamble));
        });
        String index = shelving.index(source, split);
        if (!destinations.isEmpty() || !Index.isCurrent(split, index)) {
            String remainder = rewrite.remainder(index);
            rewritten.put(source.file(), Change.replacing(source.file(), source.content(), remainder));
            tokensAfter.put(source.file(), Tokens.in(remainder));
            shelving.record(source, remainder);
        }
    }

    private Path reserve(Source source, Section section, Shelving shelving, Optional<ScopedRule> rule) {
        String setting = source.file().getParent() + "\n" + rule + "\n"
                + section.top().ancestors().stream().map(above -> above.title).toList();
        return shelving.reserve(
                setting,
                section.text(source.markdown()),
                rule.map(kind -> site.root().resolve(kind.folder)).orElse(shelving.shelf.folder()),
                Labels.name(section),
                rule.map(kind -> kind.extension).orElse(FileNames.EXTENSION));
    }

    private void decide(Source source, int line, String title, int tokens, @Nullable Path destination, String reason) {
        decisions.add(new Plan.Decision(
                site.show(source.file()),
                line,
                Text.shorten(new Redactor().redact(title), LONGEST_TITLE),
                tokens,
                destination == null ? null : site.show(destination),
                reason));
    }

    private Plan.ClientLoad describe(Client client, List<Loading.Load> loads) {
        List<Source> always = loads.stream()
                .filter(Loading.Load::isAlways)
                .map(Loading.Load::source)
                .toList();
        return new Plan.ClientLoad(
                client.label(),
                always.stream().mapToInt(Source::tokens).sum(),
                always.stream().mapToInt(this::tokensAfter).sum(),
                loads.stream()
                        .map(load -> new Plan.File(
                                site.show(load.path()),
                                load.kind().name().toLowerCase(Locale.ROOT),
                                load.source().tokens(),
                                load.isAlways()))
                        .toList());
    }

    private int tokensAfter(Source source) {
        return tokensAfter.getOrDefault(source.file(), source.tokens());
    }

    private String hash(List<Source> sources, List<Change> changes) {
        StringBuilder all = new StringBuilder();
        sources.forEach(source -> all.append(site.show(source.file())).append(Hashes.hex(source.content())));
        changes.forEach(change -> all.append(site.show(change.file()))
                .append(Hashes.hex(change.before()))
                .append(Hashes.hex(change.after())));
        return Hashes.revision(Text.utf8(all.toString()));
    }
}
