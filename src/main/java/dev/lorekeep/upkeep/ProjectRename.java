package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Project;
import dev.lorekeep.store.ProjectTies;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves every note of a project to another, which may exist, along with the ties of its folders and remotes. A file
 * moves byte for byte unless its title, its name or one of its links has to change.
 */
public final class ProjectRename extends Errand<ProjectRename.Renamed> {
    private static final String ACTION = ProjectTies.RENAME;

    /** A note whose title was taken, with its new one. */
    public record Retitled(String id, String title) {}

    /** Of the {@code notes} that moved, {@code rewritten} had to change. */
    public record Renamed(
            String from,
            String project,
            boolean merged,
            int notes,
            int rewritten,
            List<Retitled> retitled,
            String change,
            @Nullable String notice) {}

    private final String oldName;
    private final String newName;

    public ProjectRename(String oldName, String newName) {
        this.oldName = oldName;
        this.newName = newName;
    }

    @Override
    protected Renamed run(Access access) throws IOException {
        Workspace workspace = access.workspace();
        Project from = access.target(oldName, false).project();
        Project to = destination(access, from);
        boolean merges = workspace.index().read(catalog -> catalog.hasProject(to));
        MovePlan plan = MovePlan.of(workspace, from, to);
        if (plan.moves().isEmpty()) {
            throw ErrorCode.NOT_FOUND.because(
                    "the project " + from + " has no notes; lorekeep list names the projects");
        }
        List<BulkChange.Step> steps = plan.steps();
        Access.Target here = access.target(null, false);
        String change = new BulkChange(access, ACTION, "project " + from + " became " + to)
                .commit(steps, (transaction, batch, isLast) -> {
                    plan.checkIsStillFree(transaction, batch);
                    // Last, so that an interrupted rename is finished by running it again.
                    if (isLast) {
                        batch.files().putAll(workspace.ties().moved(from, to, here.ties()));
                    }
                });
        boolean isClear = workspace.store().write(_ -> plan.removeEmptyFolders());
        return new Renamed(
                from.name(),
                to.name(),
                merges,
                steps.size(),
                plan.rewritten(),
                plan.moves().stream()
                        .filter(MovePlan.Move::isRetitled)
                        .map(move -> new Retitled(move.note().id(), move.title()))
                        .toList(),
                change,
                isClear
                        ? null
                        : "Files that are not notes stay in "
                                + workspace.store().folderOf(from.folder()));
    }

    private Project destination(Access access, Project from) throws IOException {
        if (from.equals(Project.GLOBAL)) {
            throw ErrorCode.INVALID.because(
                    "global cannot be renamed; move a note with lorekeep edit ID --project NAME");
        }
        Project meant = access.target(newName, false).project();
        // acme--billing may be renamed to billing, which until then is short for it.
        Project to = meant.equals(from) ? Project.parse(newName.strip()) : meant;
        if (to.equals(from)) {
            throw ErrorCode.INVALID.because("both names mean the project " + from + "; give another new name");
        }
        return to;
    }
}
