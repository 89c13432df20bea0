package dev.lorekeep.sync;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.store.History;
import dev.lorekeep.store.Inspection;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * How this store stands with one remote. It belongs to the machine, and is never committed.
 *
 * @param shared the remote's commit when it was last taken in or pushed
 * @param unclean the remote's commit if it is known to have a note that was purged here, and else empty
 * @param isOutdated whether it is unclean instead for being in clear, or under an earlier key
 * @param isQuick whether the last sync was so short that a command may as well wait for the next
 */
record Standing(
        String remote,
        String branch,
        String shared,
        String unclean,
        boolean isOutdated,
        @Nullable Instant synced,
        boolean isQuick,
        @Nullable Failure failure) {
    /** @param count how many tries in a row have failed */
    record Failure(ErrorCode code, String reason, Instant since, int count) {}

    static Standing fresh(String remote) {
        return new Standing(remote, "", History.START, "", false, null, false, null);
    }

    static Standing read(Path file, String remote) throws IOException {
        Properties saved = PropertyFile.read(file);
        if (!remote.equals(saved.getProperty("remote"))) {
            return fresh(remote);
        }
        Failure failure = saved.containsKey("failure")
                ? new Failure(
                        ErrorCode.valueOf(saved.getProperty("failure")),
                        saved.getProperty("reason"),
                        Instant.parse(saved.getProperty("since")),
                        Integer.parseInt(saved.getProperty("count")))
                : null;
        Instant synced = saved.containsKey("synced") ? Instant.parse(saved.getProperty("synced")) : null;
        return new Standing(
                remote,
                saved.getProperty("branch"),
                saved.getProperty("shared"),
                saved.getProperty("unclean", ""),
                saved.containsKey("outdated"),
                synced,
                Boolean.parseBoolean(saved.getProperty("quick")),
                failure);
    }

    void write(Path file) throws IOException {
        Map<String, String> saved = new HashMap<>(Map.of(
                "remote", remote, "branch", branch, "shared", shared, "unclean", unclean, "quick", "" + isQuick));
        if (isOutdated) {
            saved.put("outdated", "true");
        }
        if (synced != null) {
            saved.put("synced", synced.toString());
        }
        if (failure != null) {
            saved.putAll(Map.of(
                    "failure",
                    failure.code().name(),
                    "reason",
                    failure.reason(),
                    "since",
                    failure.since().toString(),
                    "count",
                    "" + failure.count()));
        }
        PropertyFile.write(file, saved);
    }

    Remote.Head head() {
        return new Remote.Head(branch, shared);
    }

    Standing sharing(Remote.Head head) {
        return new Standing(remote, head.branch(), head.commit(), "", false, synced, isQuick, failure);
    }

    /** The commits that were shared have been rewritten here, or on both sides. */
    Standing afterPurge(String stillThere) {
        return new Standing(
                remote,
                branch,
                History.START,
                stillThere,
                isOutdated && stillThere.equals(unclean),
                synced,
                isQuick,
                failure);
    }

    /** The remote keeps its history as this store did before it was converted. */
    Standing outdated(String commit) {
        return new Standing(remote, branch, History.START, commit, true, synced, isQuick, failure);
    }

    Standing succeeded(Instant now, boolean quickly) {
        return new Standing(remote, branch, shared, unclean, isOutdated, now, quickly, null);
    }

    Standing failed(LorekeepException cause, Instant now) {
        String reason = Inspection.withoutNames(cause.reason());
        Failure next = failure == null
                ? new Failure(cause.code(), reason, now, 1)
                : new Failure(cause.code(), reason, failure.since(), failure.count() + 1);
        return new Standing(remote, branch, shared, unclean, isOutdated, synced, false, next);
    }
}
