package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Completion in real shells. */
class CompletionIT extends UserTest {
    /** What is typed before Tab, and the last argument afterwards. */
    private record Case(String typed, String completed) {}

    private static final List<Case> CASES = List.of(
            new Case("reme", "remember"),
            new Case("search cents --valid-", "--valid-at"),
            new Case("remember text --pinned --supers", "--supersedes"),
            new Case("sync stat", "status"),
            new Case("completion fi", "fish"),
            new Case("install --client claude-d", "claude-desktop"),
            new Case("import My", "My notes.md"),
            new Case("search My", "My"),
            new Case("import --project My", "My"),
            new Case("sync setup stat", "stat"),
            new Case("list --supers", "--supers"));

    @BeforeEach
    void makeAFileToComplete() throws IOException {
        write(home.resolve("My notes.md"), "");
    }

    @Test
    void bashCompletes() throws IOException {
        assertTabCompletes("bash --norc -i", "source " + script("bash", "completion"));
    }

    @Test
    void zshCompletesFromASourcedScript() throws IOException {
        assertTabCompletes(
                shell("zsh") + " -f -i", "autoload compinit; compinit -u -D; source " + script("zsh", "completion"));
    }

    @Test
    void zshCompletesFromItsFunctionPath() throws IOException {
        script("zsh", "functions/_lorekeep");
        assertTabCompletes(shell("zsh") + " -f -i", "fpath+=($PWD/functions); autoload compinit; compinit -u -D");
    }

    @Test
    void fishCompletes() throws IOException {
        String complete = "source " + script("fish", "completion") + "; complete -C \"lorekeep $argv\"";
        for (Case each : CASES) {
            Run offered = inHome(List.of(shell("fish"), "--no-config", "-c", complete, each.typed()));
            assertThat(offered.err()).isEmpty();
            assertThat(offered.succeeded().lines().map(line -> line.replaceAll("\t.*", "")))
                    .as(each.typed())
                    .isEqualTo(each.typed().endsWith(" " + each.completed()) ? List.of() : List.of(each.completed()));
        }
    }

    @Test
    void anotherShellIsWrongUsage() {
        Run refused = run("completion", "tcsh");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("bash, zsh or fish", "tcsh");
    }

    private void assertTabCompletes(String shell, String setup) {
        String driver = Path.of("src/test/shell/press-tab.zsh").toAbsolutePath().toString();
        List<String> command = new ArrayList<>(List.of(shell("zsh"), "-f", driver, shell, setup));
        CASES.forEach(each -> command.add(each.typed()));
        assertThat(inHome(command).succeeded().lines().map(line -> line.replaceAll(".*<|>", "")))
                .containsExactlyElementsOf(CASES.stream().map(Case::completed).toList());
    }

    private String script(String shell, String name) throws IOException {
        write(home.resolve(name), run("completion", shell).succeeded());
        return "./" + name;
    }

    private Run inHome(List<String> words) {
        ProcessBuilder command = command().command(words);
        command.environment().put("PATH", System.getenv("PATH"));
        command.environment().put("TERM", "vt100");
        return Run.of(command, "");
    }

    private static String shell(String name) {
        return Stream.of("zsh", "fish").allMatch(each -> Tools.works(each, "--version"))
                ? name
                : Tools.cached("shells", folder -> Tools.installFromCondaForge(folder, "zsh", "fish"))
                        .resolve("bin/" + name)
                        .toString();
    }
}
