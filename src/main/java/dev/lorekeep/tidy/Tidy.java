package dev.lorekeep.tidy;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Budget;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports what may be worth tidying. It changes nothing. */
public final class Tidy extends Errand<Tidy.Report> {
    /** Looks for one sort of finding. It runs outside any read of the index, and may start its own. */
    @FunctionalInterface
    interface Finder {
        List<Finding> find(Survey survey) throws IOException;
    }

    /** The findings, and how many notes were looked at. */
    public record Report(
            int notes, List<Finding> findings, @Nullable String notice) {}

    /** In the order of the report: the most pressing first. */
    private static final List<Finder> FINDERS =
            List.of(SyncConflicts::find, SimilarNotes::find, Copies::find, LinkFindings::find, UnchangedNotes::find);

    private final @Nullable String project;
    private final boolean keepsDismissed;

    /** With no project, it covers what a read would. */
    public Tidy(@Nullable String project) {
        this(project, false);
    }

    private Tidy(@Nullable String project, boolean keepsDismissed) {
        this.project = project;
        this.keepsDismissed = keepsDismissed;
    }

    /** Of every project, for a caller that keeps the report and applies the {@link Dismissals} of the moment. */
    public static Tidy withDismissed() {
        return new Tidy("*", true);
    }

    @Override
    protected Report run(Access access) throws IOException {
        Survey survey = Survey.of(access, project);
        List<Finding> findings = new ArrayList<>();
        for (Finder finder : FINDERS) {
            findings.addAll(finder.find(survey));
        }
        if (!keepsDismissed) {
            findings.removeIf(Dismissals.in(access.workspace())::covers);
        }
        int pending = access.workspace().search().pending(survey.filter());
        String byWords =
                pending == 0 ? null : "Compared by words alone, for lack of vectors: " + Text.count(pending, "note");
        return new Report(survey.notes().size(), findings, Budget.notices(survey.notice(), byWords));
    }
}
