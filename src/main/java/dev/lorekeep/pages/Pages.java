package dev.lorekeep.pages;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.store.TeamMark;
import io.smallrye.mutiny.Uni;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way in to the web pages. It is safe for many threads, and blocks the one that calls it. */
public final class Pages {
    public sealed interface Reply {}

    /** A page, and the failure that it reports if there was one. */
    public record Html(String text, @Nullable ErrorCode failure) implements Reply {}

    public record Redirect(String address) implements Reply {}

    private final Memory memory;
    private final TidyReports reports = new TidyReports();
    private final Checkups checkups = new Checkups();

    public Pages(Memory memory) {
        this.memory = memory;
    }

    /** A request that cannot be served gets a page that says why. */
    public Reply answer(Route route, Caller caller, Map<String, String> parameters) {
        Visit visit = new Visit(memory, caller, parameters);
        Outcome outcome;
        try {
            outcome = outcome(route, visit);
        } catch (LorekeepException e) {
            outcome = new Outcome.Show("problem", Problems.view(e.code(), e.reason()), e.code());
        }
        return switch (outcome) {
            case Outcome.Go go -> new Redirect(go.address());
            case Outcome.Show show -> {
                View view = framed(show.view(), true)
                        .with("section", route.path().split("/", -1)[1])
                        .with(
                                "user",
                                caller.user() == null ? null : caller.user().name())
                        .with("done", Done.messageOf(visit.typed("done")));
                yield new Html(Templates.render(show.template(), view), show.failure());
            }
        };
    }

    /** What every replica of a team knows and no member does. Empty where there can be only one server. */
    public Uni<Optional<String>> sharedSecret() {
        return memory.upkeep(workspace -> TeamMark.key(workspace.store().history()));
    }

    /** For someone who was not let in. */
    public static String refusal(ErrorCode code, String reason, boolean maySignOut) {
        return outside("problem", Problems.view(code, reason).with("maySignOut", maySignOut));
    }

    /** Asks for the token of a server on one's own machine. */
    public static String tokenForm(String next, @Nullable String problem) {
        return outside("token", View.of("next", next).with("problem", problem));
    }

    public static String signedOut() {
        return outside("signed-out", new View());
    }

    /** For a form that was sent too late, and that the browser can send again. */
    public static String signInEnded() {
        return outside("sign-in-ended", new View());
    }

    /** A page that only leads on. */
    public static String leadingTo(String address) {
        return Templates.render("leading-on", View.of("address", address));
    }

    private Outcome outcome(Route route, Visit visit) {
        return switch (route) {
            case OVERVIEW -> visit.read(access -> new OverviewPage(visit, access).show(reports, checkups));
            case SEARCH -> visit.read(access -> new SearchPage(visit, access).show());
            case JOURNAL -> visit.read(access -> new JournalPage(visit, access).show());
            case NOTE -> visit.read(access -> new NotePage(visit, access).show());
            case HISTORY -> visit.read(access -> new HistoryPage(visit, access).show());
            case EDITOR -> new Editor(visit).open();
            case SAVE -> new Editor(visit).save();
            case PIN -> new NoteForms(visit).pin();
            case MOVE -> new NoteForms(visit).move();
            case FORGET -> new NoteForms(visit).forget();
            case RESTORE -> new NoteForms(visit).restore();
            case TIDY -> visit.read(access -> new TidyPage(visit, access).show(reports));
            case MERGE_EDITOR -> new MergeEditor(visit).open();
            case MERGE -> new MergeEditor(visit).save();
            case SUPERSEDE -> new TidyForms(visit).supersede();
            case END -> new TidyForms(visit).end();
            case DISMISS -> new TidyForms(visit).dismiss();
        };
    }

    private static String outside(String template, View view) {
        return Templates.render(template, framed(view, false).with("done", null));
    }

    private static View framed(View view, boolean isInside) {
        return view.with("isInside", isInside)
                .with("style", Asset.STYLE.address())
                .with("script", Asset.SCRIPT.address())
                .with("icon", Asset.ICON.address());
    }
}
