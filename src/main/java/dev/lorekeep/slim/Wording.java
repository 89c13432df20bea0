package dev.lorekeep.slim;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The English by which a standing rule is told from a description. When in doubt, it is a rule. */
final class Wording {
    private static final String CLAUSE = "(?:^|[,;:.!(—–|#/] ?| - |\\b(?:and|but|so|please|you|we) )";
    private static final int LONGEST_MOTTO = 60;
    private static final int LONGEST_TERSE = 100;

    private static final Pattern DECORATION = Pattern.compile("[*_>\"]++|\\[[ xX]]|[\\p{So}\\uFE0F]");
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Zs}]++");
    private static final Pattern BINDING = anyOf(
            "\\b(?:never|always)\\b(?!-)",
            "\\b(?:must|mustn['’]t|shall|forbidden|prohibited|disallowed|banned|mandatory|off.limits)\\b",
            "\\b(?:not (?:be )?(?:allowed|permitted)|(?:allowed|permitted) only|under no circumstances|no exceptions)\\b",
            "\\b(?:should ?n[o'’]t|may not|make sure|be sure|at all times)\\b",
            CLAUSE + "(?:do not|don['’]?t|avoid|prefer|ensure|refrain)\\b",
            "\\b(?:important|critical|warning|caution|rule):",
            "(?-i:\\b(?:IMPORTANT|CRITICAL|WARNING|REQUIRED|ONLY)\\b)",
            "\\b(?:before|after) (?:every|each|any|doing any|commit|push|merg|finish|ending|complet|submit|you (?:commit|push|finish))",
            "\\bread (?:\\S++ ){0,3}(?:first|before)\\b",
            "^(?:every|each|any) (?:session|commit|PR|pull request|change)\\b");
    /** What follows from a design is no order: "it is cached, so it never waits". */
    private static final Pattern CONSEQUENCE =
            anyOf("\\b(?:so|because|since) (?!you |we )(?:[^\\s,;:.—]++ ){1,4}(?:never|always)\\b");

    private static final Pattern OPENING =
            Pattern.compile("(?i)[-*\\d. ]{0,5}+(?:never|always|do not|don['’]t) \\p{L}");
    private static final Pattern HABIT = anyOf(
            "\\b(?:should|you (?:need|have) to|(?:is|are) required)\\b",
            "(?:^|: )no (?!need|longer)[^,.]{1,40}(?:[.!](?: |$)|$)",
            "^(?:new|all) (?:\\S++ ){1,4}(?:go|goes|live|lives|land|lands|belong|belongs|ship|ships|need|needs|get|gets|stay|stays)\\b",
            "^(?:every|only|nothing)\\b",
            "^(?:I|we) (?:prefer|like|want|use|dislike|hate|expect)\\b");
    private static final Pattern ASIDE = Pattern.compile(" \\([^()]{0,200}+\\)");
    private static final Pattern NAMED_COMMAND = Pattern.compile("(?:[^\\s:]++ ){0,5}+[^\\s:]++: `x++`\\.?");
    private static final Pattern CLAUSE_END = Pattern.compile("[;:] | [-—–→] |, (?=so )");
    private static final Pattern CONDITION =
            anyOf("(?:when|whenever|before|after|if|for|unless|until|on|in|at|to|as|once|where|while)\\b");
    /** What makes an order hold beyond one task. */
    private static final Pattern GENERAL = anyOf(
            "\\b(?:rather than|instead|not|only|first|before|after|when|whenever|unless|every|each|all|any|at a time)\\b");

    private static final Pattern TIMING = anyOf("\\b(?:before|after|first)\\b");
    private static final Pattern RESTRICTION = anyOf(
            "\\b(?:only|no|not|never|nothing|cannot|require[sd]?|go|goes|needs?|stays?|belongs?|every|everywhere|all|unless|rather than|instead)\\b");
    private static final Pattern CONTRAST =
            anyOf("^[\\p{L}' -]++, not \\p{L}", "^(?:[\\p{L}'-]++ ){1,3}(?:over|beats|before) \\p{L}");
    private static final Pattern BOLD_SENTENCE =
            Pattern.compile("\\*\\*(?:[^*\\s]++\\s){2,20}+[^*\\s]++(?:(?<=[.!])\\*\\*|\\*\\*[.!])\\s*+");
    private static final Pattern EXPLANATION = anyOf(
            "^(?:the|an?|its?|this|these|that|those|they|there|what|see|e\\.g|for example|otherwise)\\b",
            "^(?:`|\\w++['’]s |\\w++ (?:is|are|was|were|has|have|lives?) )");
    private static final Pattern INTRODUCTION = Pattern.compile(
            "(?i)\\W*+(?:(?:project|repository) ?)?(?:overview|purpose|summary|about|what this is)?\\W*+");
    private static final Pattern POINTS_BACK =
            Pattern.compile("(?i)^(?:\\S++ ){0,3}?(?:it|its|them|they|this|these|that|those|there|otherwise)\\b");

    private Wording() {}

    static Force forceOf(String sentence) {
        if (binds(sentence)) {
            return Force.OBLIGATION;
        }
        String plain = ASIDE.matcher(plain(sentence)).replaceAll("");
        if (HABIT.matcher(plain).find() || isMotto(sentence) || isStressed(sentence)) {
            return Force.HABIT;
        }
        if (namesCommand(plain)) {
            return Force.STATEMENT;
        }
        Force force = RESTRICTION.matcher(plain).find() ? Force.RESTRICTION : Force.STATEMENT;
        for (String clause : CLAUSE_END.split(plain, -1)) {
            force = force.orStronger(forceOfClause(clause));
        }
        return (force == Force.ORDER && CONSEQUENCE.matcher(plain).find()) ? Force.HABIT : force;
    }

    /** A prohibition or an obligation, wherever it stands. */
    static boolean binds(String sentence) {
        return BINDING.matcher(CONSEQUENCE.matcher(plain(sentence)).replaceAll(""))
                .find();
    }

    /** Stricter, for a line among code. */
    static boolean opensAsRule(String line) {
        return OPENING.matcher(line).lookingAt();
    }

    /** A few words that set one thing above another, such as "Clarity over speed". */
    static boolean isMotto(String sentence) {
        String opening = CLAUSE_END.split(plain(sentence), 2)[0];
        return opening.length() <= LONGEST_MOTTO && CONTRAST.matcher(opening).find();
    }

    /** A whole sentence in bold. One of two words is only a label. */
    static boolean isStressed(String sentence) {
        return BOLD_SENTENCE.matcher(sentence).matches();
    }

    /** Short, and with no opening that marks an explanation: "Tabs for indentation". */
    static boolean isTerse(String sentence) {
        String plain = plain(sentence);
        return plain.length() <= LONGEST_TERSE && !EXPLANATION.matcher(plain).find();
    }

    static boolean introducesProject(String heading) {
        return INTRODUCTION.matcher(heading).matches();
    }

    /** Whether it makes no sense without the sentence before it. */
    static boolean pointsBack(String sentence) {
        return POINTS_BACK.matcher(plain(sentence)).find();
    }

    static Pattern anyOf(String... patterns) {
        return Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE);
    }

    /** "Run all tests: `make test`" says how, and "Run before a release: `make test`" says when. */
    private static boolean namesCommand(String plain) {
        return NAMED_COMMAND.matcher(plain).matches()
                && Imperatives.forceOf(plain) == Force.ORDER
                && !TIMING.matcher(plain).find();
    }

    private static Force forceOfClause(String clause) {
        // The order follows its condition, which may have commas of its own.
        Force force = Stream.of(clause.split(", ", CONDITION.matcher(clause).lookingAt() ? -1 : 1))
                .map(Imperatives::forceOf)
                .reduce(Force.STATEMENT, Force::orStronger);
        return force == Force.ORDER && GENERAL.matcher(clause).find() ? Force.HABIT : force;
    }

    private static String plain(String markdown) {
        return SPACES.matcher(DECORATION.matcher(markdown).replaceAll(""))
                .replaceAll(" ")
                .strip();
    }
}
