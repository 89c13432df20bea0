package dev.lorekeep.slim;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How much a place presumes that what it holds is a rule. */
enum Setting {
    STEPS(Force.OBLIGATION),
    PROSE(Force.RESTRICTION),
    /** Nothing announces rules, but half the sentences are plainly rules, so a numbered list is no procedure. */
    AMONG_RULES(Force.RESTRICTION),
    /** Here each paragraph and item also opens with a rule, however that is worded. */
    RULES(Force.RESTRICTION);

    private static final int FEWEST_RULES = 2;

    private static final Pattern RULE_HEADING = Wording.anyOf(
            "\\b(?:rules?|conventions?|principles|guidelines|guardrails|polic(?:y|ies)|safety|security|constraints)\\b",
            "\\b(?:invariants|standards|preferences|etiquette|hygiene|boundaries|restrictions|non.negotiables?)\\b",
            "\\b(?:important|critical|required|warnings?|style|practices|don['’]?ts|do not|anti.?patterns|feedback)\\b",
            "\\b(?:philosophy|discipline|agreements?|expectations|tenets|red lines|definition of done|naming|commit messages?)\\b",
            "\\bhow (?:to|we|I|you) (?:work|behave|communicate|collaborate)\\b|\\b(?:ways? of working|working with (?:me|us))\\b",
            "\\b(?:every|each|any) (?:task|session|change|commit|PR)\\b");
    private static final Pattern REFERENCE_HEADING = Wording.anyOf(
            "\\b(?:architectur(?:e|al)|concepts|overview|commands|locations|layout|tech stack|setup|reference)\\b");
    private static final Pattern PROCEDURE_HEADING = Wording.anyOf(
            "\\b(?:steps?|how to (?:run|build|install|set up|deploy|release)|procedure|troubleshooting|examples?)\\b");

    private final Force least;

    Setting(Force least) {
        this.least = least;
    }

    /** @param sentences those under its own heading */
    static Setting of(Topic topic, List<Sentence> sentences) {
        if (announcesRules(topic.title)) {
            return RULES;
        }
        List<Topic> announcing = topic.ancestors().stream()
                .filter(above -> announcesRules(above.title))
                .toList();
        if (!announcing.isEmpty()) {
            // "Commands" are commands even under "Rules".
            boolean isMixed = announcesReference(topic.title)
                    || announcing.stream().allMatch(above -> isOnlyPartlyRules(above.title));
            return isMixed ? AMONG_RULES : RULES;
        }
        long rules = sentences.stream()
                .filter(sentence -> sentence.force().reaches(Force.HABIT))
                .count();
        if (rules >= FEWEST_RULES && 2 * rules >= sentences.size()) {
            return AMONG_RULES;
        }
        return PROCEDURE_HEADING.matcher(topic.title).find() ? STEPS : PROSE;
    }

    static boolean announcesRules(String heading) {
        return RULE_HEADING.matcher(heading).find() || Wording.binds(heading) || Wording.isMotto(heading);
    }

    boolean admits(Sentence sentence) {
        return sentence.force().reaches(least) || (this == RULES && Wording.isTerse(sentence.prose()));
    }

    /** How many sentences of a paragraph are rules however they are worded. One in bold may only name the next. */
    int rulesOpening(Sentence first) {
        String prose = first.prose().strip();
        if (this == RULES || (prose.startsWith("**") && Wording.isMotto(prose))) {
            return prose.endsWith("**") ? 2 : 1;
        }
        return Wording.isStressed(prose) ? 1 : 0;
    }

    /** As "Architecture and invariants" is, and "Architecture rules" is not. */
    private static boolean isOnlyPartlyRules(String heading) {
        return Stream.of(heading.split("[&,]| and ", -1))
                .anyMatch(part -> announcesReference(part) && !announcesRules(part));
    }

    private static boolean announcesReference(String heading) {
        return REFERENCE_HEADING.matcher(heading).find();
    }
}
