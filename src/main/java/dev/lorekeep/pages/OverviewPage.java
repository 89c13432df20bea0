package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Browsing;
import dev.lorekeep.memory.Hosting;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Activity;
import dev.lorekeep.search.Filter;
import dev.lorekeep.tidy.Dismissals;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The first page: what there is, what happened lately, and what needs looking at. */
final class OverviewPage {
    private static final int DAYS = 60;
    private static final int MOST_PROJECTS = 12;
    private static final int RECENT_CHANGES = 7;

    private record Counts(Map<Project, Integer> notes, List<Integer> changesByDay) {}

    private final Visit visit;
    private final Access access;
    private final Workspace workspace;
    private final Browsing browsing;
    private final Formats formats;

    OverviewPage(Visit visit, Access access) {
        this.visit = visit;
        this.access = access;
        workspace = access.workspace();
        browsing = new Browsing(access);
        formats = new Formats(workspace.clock());
    }

    Outcome show(TidyReports reports, Checkups checkups) throws IOException {
        Extent extent = Extent.of(access);
        View view = View.of("health", checkups.view(visit, access, extent)).with("hasChanges", extent.changes() > 0);
        if (extent.notes() == 0) {
            Hosting hosting = workspace.hosting();
            return new Outcome.Show("welcome", view.with("server", hosting.rules() == null ? null : hosting.address()));
        }
        LocalDate today = LocalDate.now(workspace.clock());
        List<LocalDate> days =
                today.minusDays(DAYS - 1).datesUntil(today.plusDays(1)).toList();
        Counts counts = count(days);
        int holding =
                counts.notes().values().stream().mapToInt(Integer::intValue).sum();
        view.with("notes", Text.count(holding, "note"))
                .with("projectCount", Text.count(counts.notes().size(), "project"))
                .with("past", extent.notes() > holding ? Formats.number(extent.notes() - holding) : null)
                .with("projects", projects(counts.notes()))
                .with("hasMoreProjects", counts.notes().size() > MOST_PROJECTS)
                .with("activity", activity(days, counts.changesByDay()))
                .with(
                        "changes",
                        browsing.changes(null, null, null, RECENT_CHANGES).items().stream()
                                .map(change -> Cards.change(change).with("at", formats.ago(change.at())))
                                .toList());
        Dismissals dismissals = Dismissals.in(workspace);
        View tidy = reports.getIfCheap(visit, access, extent)
                .map(report -> {
                    int open = report.value().open(dismissals).size();
                    return View.of("findings", open == 0 ? null : Text.count(open, "finding"))
                            .with("made", formats.ago(report.at()));
                })
                .orElse(null);
        return new Outcome.Show("overview", view.with("tidy", tidy));
    }

    private Counts count(List<LocalDate> days) throws IOException {
        Filter readable = browsing.readable();
        List<Project> projects = browsing.projects();
        List<Instant> starts = days.stream()
                .map(day -> day.atStartOfDay(workspace.clock().getZone()).toInstant())
                .toList();
        return workspace.index().read(catalog -> {
            Activity activity = new Activity(catalog, readable);
            return new Counts(
                    activity.notesIn(projects),
                    IntStream.of(activity.changesFrom(starts)).boxed().toList());
        });
    }

    private static List<View> projects(Map<Project, Integer> notes) {
        int most = notes.values().stream().max(Integer::compare).orElse(0);
        return notes.entrySet().stream()
                .sorted(Map.Entry.<Project, Integer>comparingByValue().reversed())
                .limit(MOST_PROJECTS)
                .map(project -> View.of("name", project.getKey().label())
                        .with(
                                "href",
                                Address.of(Route.SEARCH)
                                        .with("project", project.getKey().label()))
                        .with("count", Formats.number(project.getValue()))
                        .with("share", share(project.getValue(), most)))
                .toList();
    }

    private static View activity(List<LocalDate> days, List<Integer> changes) {
        int most = Collections.max(changes);
        List<View> bars = IntStream.range(0, days.size())
                .mapToObj(day -> View.of("x", day)
                        .with("height", share(changes.get(day), most))
                        .with("isEmpty", changes.get(day) == 0)
                        .with("label", Formats.day(days.get(day)) + ": " + Text.count(changes.get(day), "change")))
                .toList();
        return View.of("bars", bars)
                .with("days", DAYS)
                .with(
                        "total",
                        Text.count(changes.stream().mapToInt(Integer::intValue).sum(), "change"))
                .with("most", Formats.number(most))
                .with("first", Formats.day(days.getFirst()));
    }

    /** In hundredths, and never too small to see. */
    private static long share(int part, int whole) {
        return part == 0 ? 2 : Math.max(4, 100L * part / whole);
    }
}
