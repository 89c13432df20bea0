package dev.lorekeep.slim;

import java.util.regex.Pattern;

/** The English by which a standing rule is told from a description. When in doubt, it is a rule. */
final class Wording {
    private static final String CLAUSE = "(?:^|[,;:.!(—–|#/] ?| - |\\b(?:and|but|so|please|you|we) )";
    private static final String HABITS = "use|keep|follow|preserve|ask|write|treat|match|report|respond|reply|answer"
            + "|stick|put|update|favou?r|be|stop|confirm|explain|commit|remember|respect|maintain|leave|validate|verify";
    private static final String ORDERS = HABITS + "|add|run|read|check|create|make|call|test|import|return|raise|throw"
            + "|pass|wrap|define|name|store|log|include|extract|edit|work|do|state|mark|grep|search|handle|document";

    private static final Pattern DECORATION = Pattern.compile("[*_>\"]++|\\[[ xX]]|[\\p{So}\\uFE0F]");
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Zs}]++");
    private static final Pattern BINDING = anyOf(
            "\\b(?:never|always|must|mustn['’]t|shall|forbidden|prohibited|disallowed|banned|mandatory|off.limits)\\b",
            "\\b(?:not (?:be )?(?:allowed|permitted)|(?:allowed|permitted) only|under no circumstances|no exceptions)\\b",
            "\\b(?:should ?n[o'’]t|may not|make sure|be sure|at all times)\\b",
            CLAUSE + "(?:do not|don['’]?t|avoid|prefer|ensure|refrain)\\b",
            "\\b(?:important|critical|warning|caution|rule):",
            "(?-i:\\b(?:IMPORTANT|CRITICAL|WARNING|REQUIRED|ONLY)\\b)",
            "\\b(?:before|after) (?:every|each|any|doing any|commit|push|merg|finish|ending|complet|submit|you (?:commit|push|finish))",
            "\\bread (?:\\S++ ){0,3}(?:first|before)\\b",
            "^(?:every|each|any) (?:session|commit|PR|pull request|change)\\b");
    private static final Pattern ORDER =
            anyOf("^(?:(?:if|when|unless) .{1,160}, |[^,]{1,80}, )?(?:" + ORDERS + ") (?!is |are )");
    private static final Pattern OPENING =
            Pattern.compile("(?i)[-*\\d. ]{0,5}+(?:never|always|do not|don['’]t) \\p{L}");
    private static final Pattern HABIT = anyOf(
            "\\b(?:should|you (?:need|have) to|(?:is|are) required)\\b",
            "^(?:only |please )?(?:" + HABITS + ") (?!\\(|is |are )",
            "^(?:when|whenever|before|after)\\b[^,]{0,120}, (?:" + ORDERS + ") ",
            "^(?:if|for|unless|on|in)\\b[^,]{0,120}, (?:" + HABITS + ") ",
            "^(?:" + ORDERS + ") .{0,200}?(?:rather than|instead of|[,—] not |\\bonly\\b|\\bfirst\\b|\\bbefore\\b)",
            "^no (?!need|longer)[^,.]{1,40}(?:[.!](?: |$)|$)",
            "^new \\w+ (?:go|goes|live|lives|land|lands|belong|belongs|ship|ships|need|needs|get|gets)\\b",
            "^(?:I|we) (?:prefer|like|want|use|dislike|hate|expect)\\b");
    private static final Pattern RULE_HEADING = anyOf(
            "\\b(?:rules?|conventions?|principles|guidelines|guardrails|polic(?:y|ies)|safety|security|constraints)\\b",
            "\\b(?:invariants|standards|preferences|etiquette|hygiene|boundaries|restrictions|non.negotiables?)\\b",
            "\\b(?:important|critical|required|warnings?|style|practices|don['’]?ts|do not|anti.?patterns|feedback)\\b");
    private static final Pattern PROCEDURE_HEADING = anyOf(
            "\\b(?:steps?|how to (?:run|build|install|set up|deploy|release)|procedure|troubleshooting|examples?)\\b");
    private static final Pattern STATEMENT = anyOf(
            "^(?:the|an?|its?|this|these|that|those|they|there|what|see|e\\.g|for example|otherwise)\\b",
            "^(?:`|\\w++['’]s |\\w++ (?:is|are|was|were|has|have|lives?) )");
    private static final Pattern RESTRICTION = anyOf("\\b(?:only|no|not|requires?|go|goes|needs?)\\b");
    private static final Pattern INTRODUCTION = Pattern.compile(
            "(?i)\\W*+(?:(?:project|repository) ?)?(?:overview|purpose|summary|about|what this is)?\\W*+");
    private static final Pattern POINTS_BACK =
            Pattern.compile("(?i)^(?:\\S++ ){0,3}?(?:it|its|them|they|this|these|that|those|there|otherwise)\\b");

    private Wording() {}

    /** A prohibition or an obligation, wherever it stands. */
    static boolean binds(String sentence) {
        return BINDING.matcher(plain(sentence)).find();
    }

    /** Stricter, for a line among code. */
    static boolean opensAsRule(String line) {
        return OPENING.matcher(line).lookingAt();
    }

    /** A milder instruction, which in a list of steps is only a step. */
    static boolean statesHabit(String sentence) {
        return HABIT.matcher(plain(sentence)).find();
    }

    /** Any instruction. After a prohibition, it says what to do instead. */
    static boolean orders(String sentence) {
        return ORDER.matcher(plain(sentence)).find();
    }

    /** Whether it opens as a statement of fact, and restricts nothing. */
    static boolean explains(String sentence) {
        String plain = plain(sentence);
        return STATEMENT.matcher(plain).find() && !RESTRICTION.matcher(plain).find();
    }

    static boolean announcesProcedure(String heading) {
        return PROCEDURE_HEADING.matcher(heading).find();
    }

    static boolean announcesRules(String heading) {
        return RULE_HEADING.matcher(heading).find() || binds(heading);
    }

    static boolean introducesProject(String heading) {
        return INTRODUCTION.matcher(heading).matches();
    }

    /** Whether it makes no sense without the sentence before it. */
    static boolean pointsBack(String sentence) {
        return POINTS_BACK.matcher(plain(sentence)).find();
    }

    private static String plain(String markdown) {
        return SPACES.matcher(DECORATION.matcher(markdown).replaceAll(""))
                .replaceAll(" ")
                .strip();
    }

    private static Pattern anyOf(String... patterns) {
        return Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE);
    }
}
