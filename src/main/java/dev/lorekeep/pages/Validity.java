package dev.lorekeep.pages;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Note;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.time.Instant;

/** Whether agents are given a note now, and if not, why. */
enum Validity {
    HOLDS("Holds"),
    AHEAD("Not yet in force"),
    ENDED("Ended"),
    SUPERSEDED("Superseded");

    private final String label;

    Validity(String label) {
        this.label = label;
    }

    static Validity of(NoteEntry entry, Note note, Workspace workspace, Filter readable) throws IOException {
        Instant now = workspace.clock().instant();
        if (entry.hasEnded(now)) {
            return ENDED;
        }
        if (note.validFrom() != null && note.validFrom().isAfter(now)) {
            return AHEAD;
        }
        return workspace.index().read(catalog -> catalog.isReplaced(entry, readable)) ? SUPERSEDED : HOLDS;
    }

    String label() {
        return label;
    }
}
