package dev.lorekeep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every command, flag, setting and script that the manual shows exists. {@link ManualIT} runs what can be run. */
class ManualTest {
    private static final Map<String, Command> COMMANDS = Cli.commands(new InProcess.NoServer());
    private static final Pattern CALL =
            Pattern.compile("(?:^|\\| |&& )(?:bin/)?lorekeep ([a-z]+)(.*?)(?= \\| | && | #|$)");
    private static final Pattern FLAG = Pattern.compile("(?<=[ \\[]--)[a-z-]+");
    private static final Pattern OWN_FILE =
            Pattern.compile("(?<=^| )(?:\\./)?(?:bench|bin|docs|examples|helm|packaging|src)/[\\w./-]+");

    @ParameterizedTest
    @MethodSource("dev.lorekeep.cli.Page#all")
    void whatAPageShowsExists(Page page, @TempDir Path home) throws IOException {
        for (Page.Step step : page.steps()) {
            assertCallsExist(step.command());
            assertThat(found(OWN_FILE, step.command().replaceFirst(" #.*", "")))
                    .allSatisfy(file -> assertThat(Path.of(file)).exists());
        }
        for (String span : page.spans()) {
            assertCallsExist(COMMANDS.containsKey(span.split(" ", 2)[0]) ? "lorekeep " + span : span);
        }
        for (var block : page.blocks()) {
            if (block.getInfo().equals("properties")) {
                Files.writeString(home.resolve("config.properties"), block.getLiteral());
                assertThat(new Settings(Map.of("LOREKEEP_HOME", home.toString())).mistakes())
                        .isEmpty();
            }
        }
    }

    @Test
    void theHelpsExamplesUseFlagsThatExist() {
        COMMANDS.forEach((name, command) ->
                command.examples().forEach(example -> assertCallsExist("lorekeep " + name + " " + example)));
    }

    @Test
    void theManualNamesEverySetting() throws IOException {
        List<String> spans = Page.all().stream()
                .flatMap(page -> Stream.concat(
                        page.spans().stream(), page.blocks().stream().map(block -> block.getLiteral())))
                .toList();
        assertThat(Settings.Key.values())
                .allSatisfy(key -> assertThat(spans).anyMatch(span -> span.contains(key.property())));
    }

    private static void assertCallsExist(String line) {
        CALL.matcher(line).results().forEach(call -> {
            assertThat(COMMANDS).as(line).containsKey(call.group(1));
            Command command = COMMANDS.get(call.group(1));
            assertThat(found(FLAG, call.group(2)))
                    .as(line)
                    .allMatch(name -> name.equals("help")
                            || command.flags().stream()
                                    .anyMatch(flag -> flag.getLongOpt().equals(name)));
            if (command.operand().label().contains("|")) {
                assertThat(found(Pattern.compile("(?<=^ )[a-z]+"), call.group(2)))
                        .as(line)
                        .isSubsetOf(command.operand().label().split("[ |]+", -1));
            }
        });
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group).toList();
    }
}
