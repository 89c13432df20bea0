package dev.lorekeep.cli;

import dev.lorekeep.note.Redactor;
import dev.lorekeep.note.Text;
import dev.lorekeep.slim.Plan;
import dev.lorekeep.slim.Slim;
import dev.lorekeep.slim.SlimBriefing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Slim's results for a person. */
final class SlimText {
    private static final int FINDINGS_OF_A_KIND = 8;
    private static final int TITLE_WIDTH = 34;

    private final String command;
    private final boolean isUsers;

    /** @param folder as it was typed, if it was */
    SlimText(String folder, boolean isUsers) {
        this.isUsers = isUsers;
        command = "lorekeep slim" + (folder.isEmpty() ? "" : " " + SlimBriefing.quoted(folder))
                + (isUsers ? " --user" : "");
    }

    String preview(Plan plan) {
        return blocks(
                loaded(plan),
                findings("Drift", plan.drift()),
                findings("Findings", plan.findings()),
                sections(plan),
                offer(plan));
    }

    String checked(Plan plan) {
        return plan.drift().isEmpty()
                ? blocks("No drift.", plan.writes().isEmpty() ? "" : "There is more to slim; see " + command)
                : blocks(
                        findings("Drift", plan.drift()),
                        findings("Findings", plan.findings()),
                        sections(plan),
                        offer(plan));
    }

    String remainders(Plan plan) {
        String files = plan.remainders().entrySet().stream()
                .map(file -> "==> " + file.getKey() + " <==\n"
                        + new Redactor().redact(file.getValue()).strip())
                .collect(Collectors.joining("\n\n"));
        return blocks(files, offer(plan));
    }

    String applied(Plan plan) {
        if (plan.writes().isEmpty()) {
            return "Nothing to change.";
        }
        return "Wrote " + Text.count(plan.writes().size(), "file") + ":\n  " + String.join("\n  ", plan.writes())
                + "\n\n" + saving(plan) + (isUsers ? "" : " Commit the files together.") + "\nTo reverse it: " + command
                + " --undo";
    }

    String undone(Slim.Undone undone) {
        List<String> lines = new ArrayList<>();
        if (!undone.restored().isEmpty()) {
            lines.add("Restored " + String.join(", ", undone.restored()) + ".");
        }
        if (!undone.removed().isEmpty()) {
            lines.add("Removed " + Text.count(undone.removed().size(), "file") + ".");
        }
        if (!undone.keptEdits().isEmpty()) {
            lines.add("Later edits are kept in:\n  " + String.join("\n  ", undone.keptEdits()));
        }
        return lines.isEmpty()
                ? "The files were already as before the apply, which now counts as undone."
                : String.join("\n", lines);
    }

    private String offer(Plan plan) {
        if (plan.writes().isEmpty()) {
            return plan.sections().isEmpty()
                    ? "No instruction files "
                            + (isUsers ? "of your own." : "of this folder's. For your own, add --user.")
                    : "Nothing to move: " + Text.count(plan.tokensBefore(), "token") + " stay loaded.";
        }
        String effect = plan.remainders().isEmpty()
                ? "Nothing to move; the plan records the files as they are now."
                : saving(plan);
        return effect + " Nothing has been written.\nTo apply it: " + command + " --apply " + plan.plan();
    }

    private static String saving(Plan plan) {
        long percent =
                Math.round(100.0 * (plan.tokensAfter() - plan.tokensBefore()) / Math.max(1, plan.tokensBefore()));
        return String.format(
                Locale.ROOT,
                "Tokens on every turn: %,d -> %,d (%+d%%).",
                plan.tokensBefore(),
                plan.tokensAfter(),
                percent);
    }

    /** Clients that load the same files share their lines. */
    private static String loaded(Plan plan) {
        List<String> lines = new ArrayList<>();
        grouped(plan.clients(), Plan.ClientLoad::files).forEach((files, clients) -> {
            lines.add(clients.stream().map(Plan.ClientLoad::client).collect(Collectors.joining(", ")) + ": "
                    + Text.count(clients.getFirst().tokensBefore(), "token") + " on every turn");
            files.stream()
                    .filter(Plan.File::always)
                    .forEach(file -> lines.add(tokens(file.tokens())
                            + file.path()
                            + (file.kind().equals("instructions") ? "" : " (" + file.kind() + ")")));
            List<Plan.File> later =
                    files.stream().filter(file -> !file.always()).toList();
            if (!later.isEmpty()) {
                lines.add(tokens(later.stream().mapToInt(Plan.File::tokens).sum()) + "more on demand, in "
                        + Text.count(later.size(), "file"));
            }
        });
        return String.join("\n", lines);
    }

    private static String findings(String heading, List<Plan.Finding> findings) {
        List<String> lines = new ArrayList<>(List.of(heading));
        grouped(findings, Plan.Finding::kind).forEach((kind, alike) -> {
            alike.stream()
                    .limit(FINDINGS_OF_A_KIND)
                    .forEach(finding -> lines.add("  " + kind + ": " + finding.path()
                            + (finding.line() == 0 ? " " : ":" + finding.line() + ": ") + finding.message()));
            if (alike.size() > FINDINGS_OF_A_KIND) {
                lines.add("  " + kind + ": " + (alike.size() - FINDINGS_OF_A_KIND) + " more, which --json lists");
            }
        });
        return findings.isEmpty() ? "" : String.join("\n", lines);
    }

    private static String sections(Plan plan) {
        List<String> lines = new ArrayList<>();
        grouped(plan.sections(), Plan.Decision::path).forEach((path, sections) -> {
            lines.add("Plan for " + path);
            sections.forEach(section -> lines.add(tokens(section.tokens())
                    + ResultText.pad(Text.shorten(section.title(), TITLE_WIDTH), TITLE_WIDTH + 2)
                    + (section.destination() == null ? "stays" : "-> " + section.destination())
                    + " (" + section.reason() + ")"));
        });
        return String.join("\n", lines);
    }

    private static String tokens(int count) {
        return String.format(Locale.ROOT, "%,8d  ", count);
    }

    private static <K, V> Map<K, List<V>> grouped(List<V> values, Function<V, K> key) {
        return values.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static String blocks(String... blocks) {
        return Stream.of(blocks).filter(block -> !block.isEmpty()).collect(Collectors.joining("\n\n"));
    }
}
