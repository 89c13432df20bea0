package dev.lorekeep.slim;

import dev.lorekeep.note.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds rules that are in a moved file and not in the file that it came from: either one was written where agents
 * seldom look, or it was changed in the instruction file and its copy was not.
 */
final class StrayRules {
    private StrayRules() {}

    static List<Plan.Finding> in(Shelved shelved) {
        Set<String> changed = shelved.drift().stream().map(Plan.Finding::path).collect(Collectors.toSet());
        Map<String, Set<String>> loaded = new HashMap<>();
        List<Plan.Finding> findings = new ArrayList<>();
        for (Manifest.Moved entry : shelved.manifest().moved()) {
            String path = shelved.shelf().pointer(entry.path());
            String from = shelved.shelf().pointer(entry.from());
            String text = shelved.moved().get(entry.path());
            String source = shelved.sources().get(entry.from());
            if (text == null || source == null || !(changed.contains(path) || changed.contains(from))) {
                continue;
            }
            Set<String> known = loaded.computeIfAbsent(
                    from, _ -> source.lines().flatMap(StrayRules::sentences).collect(Collectors.toSet()));
            Markdown markdown = new Markdown(text);
            Topic.outline(markdown)
                    .withDescendants()
                    .filter(topic -> topic.marker() != Marker.MOVE)
                    .flatMap(Topic::blocks)
                    .forEach(block -> {
                        for (int at = block.start(); at < block.end(); at = markdown.nextLineStart(at)) {
                            int end = markdown.nextLineStart(at);
                            if (Wording.binds(markdown.prose.substring(at, end))
                                    && sentences(markdown.text.substring(at, end))
                                            .anyMatch(each -> Wording.binds(each) && !known.contains(each))) {
                                String message = "a rule that " + from + " lacks; copy it there, or delete it here";
                                findings.add(new Plan.Finding("stray-rule", path, markdown.line(at), message));
                            }
                        }
                    });
        }
        return findings;
    }

    /** Without bullets and link targets, which differ between the two files. */
    private static Stream<String> sentences(String line) {
        return Stream.of(line.replaceAll("]\\([^)\\s]{0,500}+\\)", "]").split("[.!?][*_)\"”]{0,4}+(?:\\s|$)", -1))
                .map(sentence -> Text.oneLine(sentence.replaceFirst("^[\\s>*+\\d.)-]++", "")));
    }
}
