package dev.lorekeep.slim;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An audit, and what slimming would do.
 *
 * @param plan the hash that applies it, which any change to its files makes stale
 * @param tokensBefore of the always-loaded files that this run is about, each counted once, imports included
 * @param writes the files that applying it creates or changes
 * @param remainders what would be left of each instruction file that changes
 */
public record Plan(
        String plan,
        int tokensBefore,
        int tokensAfter,
        List<ClientLoad> clients,
        List<Finding> findings,
        List<Decision> sections,
        List<Finding> drift,
        List<String> writes,
        @JsonIgnore Map<String, String> remainders) {

    /** The tokens are those loaded on every turn, from the repository's files and the user's alike. */
    public record ClientLoad(String client, int tokensBefore, int tokensAfter, List<File> files) {}

    public record File(String path, String kind, int tokens, boolean always) {}

    /** Something wrong at a line, or with the whole file where that is zero. */
    public record Finding(String kind, String path, int line, String message) {}

    /** What becomes of a section. One that stays has no destination. */
    public record Decision(
            String path,
            int line,
            String title,
            int tokens,
            @Nullable String destination,
            String reason) {}
}
