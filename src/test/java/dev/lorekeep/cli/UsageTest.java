package dev.lorekeep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A slip is answered with what to type instead, before anything is touched. */
class UsageTest {
    /** Refuses to start, as a server that lacks a setting does. */
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serch x                          | Did you mean search?
            isntall                          | Did you mean install?
            frobnicate                       | There are: search, fetch
            --project shop search x          | Flags go after the command
            search x --projct=shop           | Did you mean --project?
            search x -p shop                 | There are: --project, --tags
            search x --limit                 | --limit needs a value
            search x --limit many            | --limit takes a whole number
            remember --kind lesson -x_is_bad | goes last, after --
            search                           | lorekeep search "how do we
            install cursor                   | lorekeep install --client cursor
            edit Steps New_text              | lorekeep edit ID --append
            stats now                        | Unexpected argument: now
            project use                      | project use NAME
            """)
    void wrongUsageExitsTwoAndSaysWhatToType(String typed, String advice) {
        Run wrong = run(typed);

        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).contains(advice, "--help");
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void replacingATextNamesTheFlagThatItNeeds() {
        assertThat(run("edit Steps --text New").err()).startsWith("stale: ").contains("--revision", "--editor");
    }

    @Test
    void aTeamServerNamesEverySettingThatItLacks() {
        environment.put("LOREKEEP_OIDC_ISSUER", "https://login.example.com");
        assertThat(run("serve --team").err())
                .contains("Still to set: LOREKEEP_PUBLIC_URL, LOREKEEP_TEAM_MEMBERS, LOREKEEP_DATABASE_URL");
    }

    @Test
    void aTeamServerDoesNotStartWithAMisspeltRule() throws IOException {
        environment.putAll(
                Map.of("LOREKEEP_PORT", "tcp://10.0.0.1:80", "LOREKEEP_TEAM_PORT", "80", "LOREKEEP_KEY", "k"));
        assertThat(run("serve --team").err()).contains("the server was asked");

        environment.put("LOREKEEP_TEAM_WRITER", "payroll=hr");
        Files.writeString(
                Files.createDirectory(home.resolve(".lorekeep")).resolve("config.properties"),
                "team.reader = payroll=hr\npayroll = audit\n");
        assertThat(run("serve --team").err())
                .contains("team.reader; write team.readers", "unknown key payroll", "write LOREKEEP_TEAM_WRITERS")
                .doesNotContain("the server was asked");
    }

    /** An underscore stands for a space within an argument. */
    private Run run(String typed) {
        environment.put("HOME", home.toString());

        List<String> arguments = List.of(typed.split(" ", -1)).stream()
                .map(word -> word.replace('_', ' '))
                .toList();
        return InProcess.run(environment, home, arguments);
    }
}
