package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Browsing;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.search.JournalEntry;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Who wrote what, day by day. */
record JournalPage(Visit visit, Access access) {
    private static final int CHANGES = 40;

    Outcome show() throws IOException {
        Browsing browsing = new Browsing(access);
        Formats formats = new Formats(access.workspace().clock());
        String project = visit.optional("project");
        Browsing.Slice<JournalEntry> slice = browsing.changes(null, project, visit.optional("cursor"), CHANGES);
        Map<LocalDate, List<View>> byDay = new LinkedHashMap<>();
        for (JournalEntry change : slice.items()) {
            byDay.computeIfAbsent(formats.dateOf(change.at()), _ -> new ArrayList<>())
                    .add(Cards.change(change)
                            .with("at", formats.timeOfDay(change.at()))
                            .with("revision", change.revision())
                            .with("isRestorable", isRestorable(change)));
        }
        LocalDate today = LocalDate.now(formats.clock());
        List<View> days = byDay.entrySet().stream()
                .map(day -> View.of("name", day.getKey().equals(today) ? "Today" : Formats.day(day.getKey()))
                        .with("changes", day.getValue()))
                .toList();
        Address more = Address.of(Route.JOURNAL).with("project", project).with("cursor", slice.nextCursor());
        return new Outcome.Show(
                "journal",
                View.of("days", days)
                        .with("zone", formats.clock().getZone().getId())
                        .with("projects", Cards.projects(browsing.projects(), project))
                        .with("more", slice.nextCursor() == null ? null : more));
    }

    private boolean isRestorable(JournalEntry change) throws IOException {
        return change.after() == null
                && access.rights().allows(Permission.WRITE, change.project())
                && access.workspace()
                        .index()
                        .read(catalog -> catalog.journal().latest(change.id()))
                        .filter(last -> last.sequence() == change.sequence())
                        .isPresent();
    }
}
