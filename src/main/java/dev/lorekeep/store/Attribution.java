package dev.lorekeep.store;

import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.FooterLine;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * Who made a commit, when and why, kept in its trailers. A commit without them was made by hand.
 *
 * @param action what was done to every note in the commit, or null where each file's difference says it
 * @param user the key of whoever was signed in, which unlike a name never changes
 * @param change names a change that spans several commits; any other is named by its commit
 */
public record Attribution(
        @Nullable String action,
        String by,
        Instant at,
        @Nullable String reason,
        @Nullable String change,
        @Nullable String user) {
    public static final String HAND = "hand";

    /** How far ahead another machine's clock may be and still set the time of the commits after its own. */
    public static final Duration MOST_SKEW = Duration.ofDays(1);

    static final String EMAIL = "lorekeep@localhost";
    private static final String PREFIX = "Lorekeep-";

    public Attribution(
            @Nullable String action, String by, Instant at, @Nullable String reason, @Nullable String change) {
        this(action, by, at, reason, change, null);
    }

    static Attribution of(RevCommit commit) {
        List<FooterLine> trailers = commit.getFooterLines();
        Instant committed = Instant.ofEpochSecond(commit.getCommitTime());
        String at = trailer(trailers, "At");
        Instant exact;
        try {
            exact = at == null || Instant.parse(at).getEpochSecond() != committed.getEpochSecond()
                    ? committed
                    : Instant.parse(at);
        } catch (DateTimeParseException e) {
            exact = committed;
        }
        return new Attribution(
                trailer(trailers, "Action"),
                Objects.requireNonNullElse(trailer(trailers, "By"), HAND),
                exact,
                trailer(trailers, "Reason"),
                trailer(trailers, "Change"),
                trailer(trailers, "User"));
    }

    static boolean isOurs(RevCommit commit) {
        return commit.getCommitterIdent().getEmailAddress().equals(EMAIL);
    }

    /** Every value is folded into one line, so that users' text cannot forge a trailer. */
    String message(String subject) {
        return Text.shorten(Text.oneLine(Objects.requireNonNullElse(action, "adopt") + ": " + subject), 72) + "\n\n"
                + line("Action", action)
                + line("By", by)
                + line("At", at.toString())
                + line("Reason", reason)
                + line("Change", change) + line("User", user);
    }

    PersonIdent author() {
        return new PersonIdent(Text.oneLine(by), EMAIL, at, ZoneOffset.UTC);
    }

    private static String line(String name, @Nullable String value) {
        return value == null ? "" : PREFIX + name + ": " + Text.oneLine(value) + "\n";
    }

    private static @Nullable String trailer(List<FooterLine> trailers, String name) {
        for (FooterLine trailer : trailers) {
            if (trailer.getKey().equals(PREFIX + name)) {
                return Text.shorten(trailer.getValue(), Limits.SENTENCE_CHARACTERS);
            }
        }
        return null;
    }
}
