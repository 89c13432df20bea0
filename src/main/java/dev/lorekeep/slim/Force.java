package dev.lorekeep.slim;

/** How much a sentence, by its wording alone, sounds like a standing rule. Weakest first. */
enum Force {
    /** "The cache holds a day's prices." */
    STATEMENT,
    /** "Only the worker writes to the cache." */
    RESTRICTION,
    /** "Clear the cache." */
    ORDER,
    /** "Clear the cache after a change of prices." */
    HABIT,
    /** "Never clear the cache." */
    OBLIGATION;

    Force orStronger(Force other) {
        return reaches(other) ? this : other;
    }

    boolean reaches(Force least) {
        return compareTo(least) >= 0;
    }
}
