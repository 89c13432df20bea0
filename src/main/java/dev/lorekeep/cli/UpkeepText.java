package dev.lorekeep.cli;

import dev.lorekeep.note.Text;
import dev.lorekeep.transfer.Exporter;
import dev.lorekeep.transfer.Importer;
import dev.lorekeep.transfer.Remark;
import dev.lorekeep.upkeep.Doctor;
import dev.lorekeep.upkeep.Stats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The reports of upkeep as a person reads them. */
final class UpkeepText {
    private static final int PROJECTS_CHARACTERS = 120;

    private static final int LISTED_PER_REASON = 10;

    private UpkeepText() {}

    static String of(Importer.Summary summary) {
        List<String> lines = new ArrayList<>();
        lines.add("Imported " + Text.count(summary.imported(), "note")
                + (summary.project().isEmpty() ? "" : " into " + Text.shorten(summary.project(), PROJECTS_CHARACTERS))
                + part(summary.updated(), "updated")
                + part(summary.unchanged(), "already there")
                + part(summary.skipped().size(), "skipped") + ". Format: " + summary.format() + ".");
        lines.addAll(remarks("skipped", ": ", summary.skipped()));
        lines.addAll(remarks("imported", ", but ", summary.warnings()));
        if (summary.change() != null) {
            lines.add("To take it back: lorekeep undo " + summary.change());
        }
        return String.join("\n", lines);
    }

    static String of(Exporter.Summary summary) {
        List<String> lines = new ArrayList<>();
        lines.add("Exported " + Text.count(summary.exported(), "note") + " to " + summary.folder()
                + part(summary.updated(), "updated")
                + part(summary.unchanged(), "already there")
                + part(summary.removed(), "removed")
                + part(summary.skipped().size(), "left alone") + ".");
        lines.addAll(remarks("left alone", ": ", summary.skipped()));
        lines.addAll(remarks("exported", ", but ", summary.warnings()));
        return String.join("\n", lines);
    }

    static String of(Doctor.Report report) {
        List<String> lines = new ArrayList<>();
        lines.add(Text.count(report.notes(), "note") + " in " + report.home()
                + (report.healthy() ? ". No problems found." : "."));
        if (!report.clients().isEmpty()) {
            lines.add("Working clients: " + String.join(", ", report.clients()) + ".");
        }
        for (Doctor.Finding finding : report.problems()) {
            lines.add("- " + (finding.path() == null ? "" : finding.path() + ": ") + finding.problem());
        }
        return String.join("\n", lines);
    }

    static String of(Stats stats) {
        List<String> lines = new ArrayList<>();
        lines.add("Store     " + stats.home() + " (format " + stats.format()
                + (stats.encrypted() ? ", encrypted)" : ")"));
        lines.add("Notes     " + Text.count(stats.notes(), "note") + ", " + Text.count(stats.passages(), "passage")
                + ", " + Text.count(stats.changes(), "change"));
        lines.add("Model     " + Objects.requireNonNullElse(stats.model(), "off")
                + part(stats.pending(), "without vectors"));
        lines.add("Disk      notes " + size(stats.notesBytes()) + ", history " + size(stats.historyBytes()) + ", index "
                + size(stats.indexBytes()));
        String heading = "Projects";
        for (Map.Entry<String, Integer> project : stats.projects().entrySet()) {
            lines.add(ResultText.pad(heading, 10) + project.getKey() + ": " + Text.count(project.getValue(), "note"));
            heading = "";
        }
        return String.join("\n", lines);
    }

    /** A line for each file, except that a long list with one reason is cut short. */
    private static List<String> remarks(String verb, String joint, List<Remark> remarks) {
        List<String> lines = new ArrayList<>();
        remarks.stream()
                .collect(Collectors.groupingBy(Remark::reason, LinkedHashMap::new, Collectors.toList()))
                .forEach((reason, alike) -> {
                    alike.stream()
                            .limit(LISTED_PER_REASON)
                            .forEach(remark ->
                                    lines.add("  " + verb + " " + Text.oneLine(remark.path()) + joint + reason));
                    if (alike.size() > LISTED_PER_REASON) {
                        lines.add("  and " + Text.count(alike.size() - LISTED_PER_REASON, "more file")
                                + " for that reason; --json names them all");
                    }
                });
        return lines;
    }

    static String part(long count, String what) {
        return count == 0 ? "" : String.format(Locale.ROOT, "; %,d %s", count, what);
    }

    private static String size(long bytes) {
        return bytes < 1_000_000
                ? String.format(Locale.ROOT, "%.0f kB", bytes / 1e3)
                : String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
    }
}
