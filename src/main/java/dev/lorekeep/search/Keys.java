package dev.lorekeep.search;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.store.Version;

/** The exact keys that rows are found by. Users' text is hashed, which bounds a key's length. */
final class Keys {
    static final String NOTE = "note";
    static final String PINNED = "pinned";
    /** A note with a period of its own. */
    static final String TIMED = "timed";

    static final String LINKING = "linking";
    static final String SUCCESSOR = "successor";
    static final String TRANSCRIPT = kind(Note.TRANSCRIPT);

    /** A past revision that has only some of its passages; see {@link Borrowed}. */
    static final String BORROWS = "borrows";

    static final String PROBLEM = "problem";
    static final String CHANGE = "change";
    static final String PROJECT_PREFIX = "project ";
    static final String CHANGE_IN_PROJECT = "change in ";
    static final String CHANGE_IN_SPACE = "change within ";

    private Keys() {}

    /** Every row that comes from the file, its passages included. */
    static String file(String path) {
        return "file " + Hashes.hex(path);
    }

    static String foldedPath(String path) {
        return "path " + folded(path);
    }

    /** A change that made a note with this content, whose file claims another note's id. */
    static String copy(String blob) {
        return "copy " + blob;
    }

    static String id(String id) {
        return "id " + id;
    }

    static String project(Project project) {
        return (project.isSpace() ? "space " : PROJECT_PREFIX) + project.name();
    }

    static String title(String title) {
        return "title " + folded(Text.oneLine(title));
    }

    static String text(String text) {
        return "text " + Hashes.hex(text.replace("\r\n", "\n").strip());
    }

    static String tag(String tag) {
        return "tag " + folded(tag);
    }

    static String kind(String kind) {
        return "kind " + folded(kind);
    }

    static String changeTo(String id) {
        return "change to " + id;
    }

    static String removal(String id, String commit) {
        return "removal of " + id + " in " + commit;
    }

    static String commit(String id) {
        return "commit " + id.substring(0, 20);
    }

    static String version(Version version) {
        return "version " + Hashes.hex(version.blob() + version.path());
    }

    static String supersedes(String id) {
        return "supersedes " + id;
    }

    static String link(String target) {
        return "link " + folded(target);
    }

    static String alias(String name) {
        return "alias " + folded(Text.oneLine(name));
    }

    /** The key under which past revisions have this one. */
    static String past(String key) {
        return "past " + key;
    }

    /** Stands for a note's id in a column. It is always odd. */
    static long number(String id) {
        return Hashes.number(id) | 1;
    }

    static long number(Project project) {
        return Hashes.number(project.name());
    }

    static String changeGiving(String id, String revision) {
        return "change to " + id + " giving " + revision;
    }

    static String changeIn(Project project) {
        return (project.isSpace() ? CHANGE_IN_SPACE : CHANGE_IN_PROJECT) + project.name();
    }

    static String changeNamed(String change) {
        return "change named " + Hashes.hex(change);
    }

    private static String folded(String text) {
        return Hashes.hex(Text.fold(text));
    }
}
