package dev.lorekeep.upkeep;

import dev.lorekeep.embedding.Model;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Catalog;
import dev.lorekeep.search.Filter;
import dev.lorekeep.store.Problem;
import dev.lorekeep.sync.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with a store and says how to mend it. It rewrites no file. */
public final class Doctor {
    /**
     * One problem, with its remedy.
     *
     * @param path the file that it is about, within the notes folder
     */
    public record Finding(@Nullable String path, String problem) {}

    public record Report(
            boolean healthy,
            String home,
            int notes,
            List<Finding> problems,
            List<String> clients,
            @Nullable String notice) {
        /** With the wired clients that work, and the problems of the others. */
        public Report with(List<String> working, List<Finding> more) {
            return new Report(
                    healthy && more.isEmpty(),
                    home,
                    notes,
                    Stream.concat(problems.stream(), more.stream()).toList(),
                    working,
                    notice);
        }
    }

    private final Workspace workspace;
    private final List<Finding> findings = new ArrayList<>();

    private Doctor(Workspace workspace) {
        this.workspace = workspace;
    }

    public static Report examine(Workspace workspace) throws IOException {
        Doctor doctor = new Doctor(workspace);
        doctor.checkHome();
        doctor.checkRepository();
        doctor.checkFiles();
        String unsent = doctor.checkSync();
        doctor.checkModel();
        int notes = workspace.index().read(catalog -> catalog.count(Filter.everything()));
        int pending = workspace.search().pending(Filter.everything());
        String notice = pending == 0
                ? null
                : "Only keywords find " + Text.count(pending, "note")
                        + " so far; a running server makes their vectors, as does lorekeep reindex";
        return new Report(
                doctor.findings.isEmpty(),
                workspace.settings().home().toString(),
                notes,
                doctor.findings,
                List.of(),
                notice == null || unsent == null ? (notice == null ? unsent : notice) : notice + ". " + unsent);
    }

    private void checkHome() throws IOException {
        Path home = workspace.settings().home();
        if (isOpenToOthers(home)
                && (isOpenToOthers(workspace.store().folder())
                        || isOpenToOthers(workspace.settings().index()))) {
            add("other users can read " + home + "; run chmod 700 on it");
        }
        if (!Files.isWritable(workspace.store().folder())) {
            add(workspace.store().folder() + " is read-only, so nothing can be saved; check its permissions");
        }
        workspace.settings().mistakes().forEach(this::add);
    }

    private static boolean isOpenToOthers(Path folder) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(folder, PosixFileAttributeView.class);
        return view != null
                && Files.exists(folder)
                && !PosixFilePermissions.toString(view.readAttributes().permissions())
                        .endsWith("------");
    }

    private void checkRepository() throws IOException {
        try {
            workspace.store().format().isRecorded();
        } catch (LorekeepException e) {
            add(e.reason());
        }
        if (workspace.store().isMidMerge()) {
            add("a merge or rebase is open in " + workspace.store().folder()
                    + ", so hand edits and changes from the remote wait; finish or abort it with git");
        }
    }

    private void checkFiles() throws IOException {
        for (Problem problem : workspace.handEdits().adoptAll()) {
            add(problem, "not committed (" + problem.code().label() + "): ");
        }
        for (Problem problem : workspace.index().read(Catalog::problems)) {
            add(problem, "");
        }
    }

    /** Returns a notice for work that is unsent only because no sync has run since. */
    private @Nullable String checkSync() throws IOException {
        try {
            Sync.Status status = workspace.sync().status();
            String unsent = Text.count(status.unsent(), "unsent change") + " for " + status.remote();
            if (status.error() != null) {
                add((status.unsent() == 0 ? status.remote() : unsent) + ": sync has been failing since "
                        + status.failingSince() + ", as " + status.error());
            }
            return status.enabled() && status.error() == null && status.unsent() > 0
                    ? unsent + "; lorekeep sync sends them now"
                    : null;
        } catch (LorekeepException e) {
            add("sync cannot start: " + e.reason());
            return null;
        }
    }

    private void checkModel() {
        Model model = workspace.model();
        try {
            if (model != null) {
                model.embedQuery("Is the model working?");
            }
        } catch (IOException e) {
            add("search uses keywords alone, since the model is unavailable: " + e.getMessage());
        }
    }

    private void add(Problem problem, String state) {
        String path = Secrets.find(problem.path()).isPresent() ? Text.shorten(problem.path(), 16) : problem.path();
        findings.add(new Finding(path, state + problem.reason()));
    }

    private void add(String problem) {
        findings.add(new Finding(null, problem));
    }
}
