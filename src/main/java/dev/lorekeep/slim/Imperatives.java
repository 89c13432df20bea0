package dev.lorekeep.slim;

import dev.lorekeep.search.LooseTexts;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells an English order by its opening verb, which is either a common one or any bare word before an object. */
final class Imperatives {
    /** These ask for a way of working, whatever follows them. */
    private static final Set<String> OF_HABIT = words("""
            use keep follow preserve ask write treat match report respond reply answer stick put update favor favour be
            stop confirm explain commit remember respect maintain leave validate verify reuse stay say tell think
            assume choose wait protect""");

    private static final Set<String> OTHERS = words("""
            add run read check create make call test import return raise throw pass wrap define name store log include
            extract edit work do state mark grep search handle document allow apply build bump catch change clean close
            collect declare delete describe design enforce escape fail fetch filter fix flag format give implement
            inspect let limit list load look measure mention merge mock move open pick pin place prevent propose prove
            provide push record reject remove rename replace require resolve review route save select send separate set
            show skip split start surface take trace track trust try""");

    private static final Pattern OPENING = Pattern.compile(
            "(?i)(?:(?:only|please|also|just|first|then|so|\\p{L}{4,20}ly) )?(\\p{L}[\\p{L}-]{1,24}+),? (\\S++)(?! (?:is|are) )");
    private static final Pattern OBJECT = Pattern.compile("the|an?|every|each|all|any|your|it|them|existing");
    private static final Pattern NOT_A_VERB = Pattern.compile(".*(?:[^s]s|[^e]ed|ing|ly)|see|note");
    private static final Pattern MADE_VERB = Pattern.compile(".{3,}(?:ize|ify)");
    /** What follows a noun that is spelt like a verb. */
    private static final Pattern AFTER_A_SUBJECT = Pattern.compile("is|are|was|were|has|have|of|[-—–(=→+&/].*");

    private Imperatives() {}

    /** An order, a habit, or else a statement. */
    static Force forceOf(String clause) {
        Matcher opening = OPENING.matcher(clause);
        if (!opening.lookingAt()) {
            return Force.STATEMENT;
        }
        String word = opening.group(1).toLowerCase(Locale.ROOT);
        String next = opening.group(2);
        if (AFTER_A_SUBJECT.matcher(next).matches()) {
            return Force.STATEMENT;
        }
        if (OF_HABIT.contains(word)) {
            return Force.HABIT;
        }
        boolean isVerb = OTHERS.contains(word)
                || MADE_VERB.matcher(word).matches()
                || (OBJECT.matcher(next).matches()
                        && !NOT_A_VERB.matcher(word).matches()
                        && !LooseTexts.terms(word).isEmpty());
        return isVerb ? Force.ORDER : Force.STATEMENT;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s", -1));
    }
}
