package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.Activity;
import dev.lorekeep.search.Filter;
import java.io.IOException;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;

/** How much a visitor may read, which tells when a report is out of date and whether a new one is quick to make. */
record Extent(String owner, int notes, int changes, Instant now) {
    private static final int FEW_NOTES = 300;

    static Extent of(Access access) throws IOException {
        Set<Project> reach = access.reach();
        Filter all = Filter.everythingIn(reach);
        String owner =
                reach == null ? "*" : reach.stream().map(Project::name).sorted().collect(Collectors.joining(" "));
        Instant now = access.workspace().clock().instant();
        return access.workspace()
                .index()
                .read(catalog -> new Extent(owner, catalog.count(all), new Activity(catalog, all).changes(), now));
    }

    boolean isSmall() {
        return notes <= FEW_NOTES;
    }

    /** A report that is wanted again when the notes change, or whatever else it depends on. */
    Snapshots.Wanted wanted(Object circumstances) {
        return new Snapshots.Wanted(owner, changes + " " + circumstances, isSmall(), now);
    }
}
