package dev.lorekeep.slim;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.LooseTexts;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Words by which an agent can tell a moved section from the file's others, taken from the section itself. */
final class Labels {
    private static final int NAME_WORDS = 4;
    private static final int TOPIC_WORDS = 4;
    private static final int MOST_SUBHEADINGS = 6;
    private static final int LONGEST_LABEL = 40;
    private static final int TELLING_LENGTH = 8;

    private final Map<Section, List<LooseTexts.Term>> terms = new HashMap<>();
    private final Map<String, Integer> sectionsWith = new HashMap<>();

    Labels(Split split) {
        for (Split.Verdict verdict : split.verdicts) {
            List<LooseTexts.Term> found = LooseTexts.terms(verdict.section().text(split.markdown));
            terms.put(verdict.section(), found);
            found.stream()
                    .map(LooseTexts.Term::stem)
                    .distinct()
                    .forEach(stem -> sectionsWith.merge(stem, 1, Integer::sum));
        }
    }

    /** A file name without its extension. */
    static String name(Section section) {
        Topic top = section.top();
        if (top.heading == null || (top.isOpening() && !top.children.isEmpty())) {
            return "overview";
        }
        List<String> words = List.of(FileNames.slug(bare(top.title)).split("-", -1));
        String name = words.stream()
                .filter(word ->
                        words.size() <= NAME_WORDS || !LooseTexts.terms(word).isEmpty())
                .limit(NAME_WORDS)
                .collect(Collectors.joining("-"));
        return FileNames.slug(name);
    }

    /** Its subheadings, or else the words that it uses most and other sections least. */
    String topics(Section section) {
        if (section.topics().size() > 2) {
            return section.topics().stream()
                    .skip(1)
                    .limit(MOST_SUBHEADINGS)
                    .map(topic -> Text.shorten(bare(topic.title), LONGEST_LABEL))
                    .collect(Collectors.joining(", "));
        }
        Set<String> named = new HashSet<>();
        LooseTexts.terms(name(section).replace('-', ' ')).forEach(term -> named.add(term.stem()));
        Map<String, String> spellings = new LinkedHashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (LooseTexts.Term term : terms.getOrDefault(section, List.of())) {
            if (!named.contains(term.stem()) && term.written().matches("\\p{L}{3,20}")) {
                spellings.putIfAbsent(term.stem(), term.written());
                counts.merge(term.stem(), 1, Integer::sum);
            }
        }
        // Among words that are used as often, the longer are the more particular.
        return spellings.keySet().stream()
                .sorted(Comparator.comparingDouble(stem -> -Math.sqrt(counts.getOrDefault(stem, 0))
                        * Math.min(stem.length(), TELLING_LENGTH)
                        * Math.log((terms.size() + 1.0) / sectionsWith.getOrDefault(stem, 1))))
                .limit(TOPIC_WORDS)
                .map(spellings::get)
                .collect(Collectors.joining(", "));
    }

    /** Without its number, its aside, and any mark that would mean something in the index. */
    private static String bare(String title) {
        String bare = title.replaceFirst("^[\\d.)]+ ", "").replaceFirst("(?<=.) \\(.*", "");
        return Text.oneLine(bare.replaceAll("[^\\p{L}\\p{M}\\p{N}./&+'-]", " "));
    }
}
