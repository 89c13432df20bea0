package dev.lorekeep.cli;

import dev.lorekeep.clients.Client;
import dev.lorekeep.clients.Installer;
import dev.lorekeep.clients.Request;
import dev.lorekeep.system.Installation;
import dev.lorekeep.system.Places;
import dev.lorekeep.system.Settings;
import java.util.ArrayList;
import java.util.List;

/** What {@code install} and {@code uninstall} did, as a person reads it. */
final class InstallText {
    private InstallText() {}

    static String installed(Installer.Report report, Request request, boolean isLocal, Settings settings) {
        List<String> lines = new ArrayList<>();
        for (Installer.Outcome outcome : report.clients()) {
            if (outcome.error() == null) {
                boolean isDone = outcome.files().isEmpty();
                lines.add(
                        heading(outcome, isDone ? "nothing to change" : request.dryRun() ? "would be wired" : "wired"));
                outcome.files().forEach(file -> lines.add("  " + file));
                outcome.todo().forEach(todo -> lines.add("  -> " + todo));
            }
        }
        if (report.hasChanged() && !request.dryRun()) {
            lines.add("\nRestart the clients. lorekeep doctor checks them, and lorekeep uninstall"
                    + (request.root() == null ? "" : " --scope project") + " takes this back.");
            if (!new Places(settings).isOnPath("lorekeep")) {
                lines.add("lorekeep is not on your PATH, so run it as " + Installation.launcher() + ".");
            }
            if (isLocal && request.root() != null) {
                lines.add("These files name a path on this machine, so keep them out of your commits.");
            }
            List<String> variables = settings.ownVariables().stream()
                    .filter(name -> !name.equals("LOREKEEP_HOME"))
                    .toList();
            if (isLocal && !variables.isEmpty()) {
                lines.add("Clients may not see " + String.join(", ", variables) + "; such settings belong in "
                        + settings.file() + ".");
            }
        }
        return withEnding(lines, report);
    }

    static String uninstalled(Installer.Report report, Request request, Settings settings) {
        List<String> lines = new ArrayList<>();
        for (Installer.Outcome outcome : report.clients()) {
            boolean isDone = outcome.files().isEmpty();
            if (!isDone || !outcome.todo().isEmpty()) {
                lines.add(heading(
                        outcome, isDone ? "nothing to change" : request.dryRun() ? "would be unwired" : "unwired"));
                outcome.files().forEach(file -> lines.add("  " + file));
                outcome.todo().forEach(todo -> lines.add("  -> " + todo));
            }
        }
        lines.add(
                report.hasChanged()
                        ? "\nYour notes stay in " + settings.notes() + "."
                        : "Nothing was unwired."
                                + (request.root() == null
                                        ? " For a project's own files, add --scope project there."
                                        : ""));
        return withEnding(lines, report);
    }

    private static String heading(Installer.Outcome outcome, String state) {
        return Client.named(outcome.client()).title() + ": " + state;
    }

    private static String withEnding(List<String> lines, Installer.Report report) {
        if (report.backups() != null) {
            lines.add("Backups are in " + report.backups() + ".");
        }
        if (report.diff() != null && !report.diff().isEmpty()) {
            lines.add("\n" + report.diff());
        }
        return String.join("\n", lines);
    }
}
