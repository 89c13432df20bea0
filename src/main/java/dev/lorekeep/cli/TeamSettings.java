package dev.lorekeep.cli;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Settings;
import java.util.List;
import java.util.stream.Stream;

/** Looks over an operator's settings as a whole. Each value is checked where it is used. */
final class TeamSettings {
    private TeamSettings() {}

    /** A misspelt {@code team.readers} would open its projects to every member. */
    static void refuseMistakes(Settings settings) {
        List<String> mistakes = settings.mistakes();
        if (!mistakes.isEmpty()) {
            throw ErrorCode.INVALID.because(String.join("\n", mistakes));
        }
    }

    /** The variables that a team server needs and has not been given. */
    static List<String> missing(Settings settings) {
        Stream<Settings.Key> forMembers = settings.get(Settings.Key.TEAM_OWNER).isPresent()
                ? Stream.of()
                : Stream.of(Settings.Key.TEAM_MEMBERS, Settings.Key.DATABASE_URL);
        return Stream.concat(Stream.of(Settings.Key.PUBLIC_URL, Settings.Key.OIDC_ISSUER), forMembers)
                .filter(key -> settings.get(key).isEmpty())
                .map(Settings.Key::variable)
                .toList();
    }
}
