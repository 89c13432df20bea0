package dev.lorekeep.search;

/** A number that rows carry for filtering and ranking. Zero means that the row has none. */
enum Column {
    /** How many passage rows follow a note's row. */
    PASSAGES,
    CREATED,
    UPDATED,
    VALID_FROM,
    VALID_TO,
    /** A hash of the project and source, which neighbouring notes share. */
    SOURCE,
    /** One if the note asks a question. */
    ASKS,
    /** The position in the journal. */
    SEQUENCE,
    /** A hash of the note's id. */
    NOTE,
    /** A hash of the note's project. */
    PROJECT,
    /** When a change was made. */
    AT,
    /** A hash of the id of the note that this one supersedes. */
    SUPERSEDES,
    /** A hash of the id of the note that this is a conflict copy of, whose successors replace it too. */
    ORIGINAL,
    /** A hash of the names that a revision answers to. */
    NAMES,
    /** A passage's number of terms, negated in a past revision. */
    LENGTH,
    /** A hash of a passage's text, by which its vectors are stored. */
    VECTOR
}
