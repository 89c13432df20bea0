package dev.lorekeep.slim;

import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What is wrong with the files as they are. A finding names a line, and never quotes a secret. */
final class Audit {
    private static final int FEWEST_REPEATED_LETTERS = 30;
    private static final int CODEX_BYTES = 32 << 10;
    private static final int MEMORY_LINES = 200;
    private static final int MEMORY_BYTES = 25_000;
    private static final Pattern NOT_A_WORD = Pattern.compile("^\\s*+\\d++[.)]|[^\\p{L}\\p{N}]++");

    private final Site site;
    private final Set<Plan.Finding> findings = new LinkedHashSet<>();
    private final Set<Set<String>> repeats = new HashSet<>();

    private Audit(Site site) {
        this.site = site;
    }

    /** @param isOurs whether a file is among those that this run is about */
    static List<Plan.Finding> of(Site site, Loading loading, Predicate<Source> isOurs) throws IOException {
        Audit audit = new Audit(site);
        DeadPaths deadPaths = new DeadPaths(site);
        for (Source source : loading.always()) {
            audit.findSecrets(source);
            if (isOurs.test(source)) {
                audit.findings.addAll(deadPaths.in(source));
            }
        }
        audit.findings.addAll(loading.findings);
        loading.byClient.forEach((client, loads) -> {
            List<Source> always = loads.stream()
                    .filter(Loading.Load::isAlways)
                    .map(Loading.Load::source)
                    .toList();
            audit.findRepeats(always);
            if (client == Client.CODEX) {
                audit.findCutOff(always, CODEX_BYTES, Integer.MAX_VALUE, "Codex stops reading here, at 32 KiB in all");
            }
            audit.findCutOff(
                    always.stream().filter(Source::isMemory).toList(),
                    MEMORY_BYTES,
                    MEMORY_LINES,
                    "Claude Code stops reading here, at 200 lines or 25 KB");
        });
        return List.copyOf(audit.findings);
    }

    private void findSecrets(Source source) {
        Optional<Secrets.Finding> first = Secrets.find(source.content());
        if (first.isEmpty()) {
            return;
        }
        List<String> lines = source.content().lines().toList();
        for (int line = 1; line <= lines.size(); line++) {
            Optional<Secrets.Finding> found = line == first.get().line() ? first : Secrets.find(lines.get(line - 1));
            if (found.isPresent()) {
                add(
                        "secret",
                        source,
                        line,
                        "looks like " + found.get().shape() + ", and goes to the model on every turn");
            }
        }
    }

    /** Among the files that one client loads together. A run of repeated lines is one finding. */
    private void findRepeats(List<Source> together) {
        Map<String, String> firstSeen = new HashMap<>();
        for (Source source : together) {
            Markdown markdown = source.markdown();
            String path = site.show(source.file());
            boolean isInRun = false;
            for (int at = 0; at < markdown.text.length(); at = markdown.nextLineStart(at)) {
                int end = markdown.nextLineStart(at);
                String words = Text.fold(
                        NOT_A_WORD.matcher(markdown.text.substring(at, end)).replaceAll(""));
                if (words.length() >= FEWEST_REPEATED_LETTERS
                        && !markdown.prose.substring(at, end).isBlank()) {
                    String here = path + ":" + markdown.line(at);
                    String earlier = firstSeen.putIfAbsent(words, here);
                    // Another client may load the same two files in the other order.
                    if (earlier != null && !isInRun && repeats.add(Set.of(here, earlier))) {
                        add("repeated", source, markdown.line(at), "repeats " + earlier);
                    }
                    isInRun = earlier != null;
                }
            }
        }
    }

    private void findCutOff(List<Source> inOrder, int mostBytes, int mostLines, String message) {
        int bytes = 0;
        for (Source source : inOrder) {
            List<String> lines = source.content().lines().toList();
            for (int line = 1; line <= lines.size(); line++) {
                bytes += Text.utf8(lines.get(line - 1) + source.markdown().lineEnd).length;
                if (bytes > mostBytes || line > mostLines) {
                    add("cut-off", source, line, message);
                    break;
                }
            }
        }
    }

    private void add(String kind, Source source, int line, String message) {
        findings.add(new Plan.Finding(kind, site.show(source.file()), line, message));
    }
}
