package dev.lorekeep;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.SyncTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trees that Lorekeep would never make, built with Git's plumbing. */
@CommandsInProcess
class OddRemotesIT extends SyncTest {
    @Test
    void theUsersRulesRewriteAFileUrl() throws IOException {
        write(home.resolve(".gitconfig"), "[url \"" + remote + "\"]\ninsteadOf = file:///moved/notes.git\n");
        offline("remember", "Redirected.");

        run("sync", "setup", "file:///moved/notes.git").succeeded();
        offline("remember", "Again.");
        sync("laptop");

        assertThat(onRemote()).contains("Redirected.", "Again.");
    }

    @Test
    void linksHugeFilesAndToolSettingsStayInGit() throws IOException {
        Path outside = Files.createDirectories(home.resolve("outside"));
        String note = blob("Harmless.\n");
        publish(tree(
                "120000 blob " + blob(outside.toString()) + "\tprojects",
                "120000 blob "
                        + blob(write(outside.resolve("private.txt"), "Walrus").toString()) + "\tlink.md",
                "100644 blob " + note + "\tglobal",
                "100644 blob " + note + "\tgood.md",
                "100644 blob " + note + "\t" + "n".repeat(300) + ".md",
                "100644 blob " + blob("big ".repeat(3 << 20)) + "\thuge.md",
                "160000 commit " + "1".repeat(40) + "\tmodule.md",
                "040000 tree " + tree("100644 blob " + note + "\tmain.js") + "\t.obsidian"));

        join("laptop");
        assertThat(git("status", "--porcelain")).isEmpty();
        run("remember", "In a project.", "--project", "shop").succeeded();
        run("remember", "Everywhere.").succeeded();
        sync("laptop");

        assertThat(titles()).contains("good", "In a project", "Everywhere").doesNotContain("link", "huge");
        assertThat(filesIn(outside)).hasSize(1);
        assertThat(Stream.of("link.md", "huge.md", ".obsidian"))
                .noneMatch(name -> Files.exists(notes.resolve(name), NOFOLLOW_LINKS));
        assertThat(Run.git(remote, "ls-tree", "--name-only", "HEAD"))
                .contains("huge.md", "link.md", ".obsidian", "nnn");
        assertThat(run("doctor").out()).contains("huge.md");
        assertHealthy();
    }

    @Test
    void namesThatDifferOnlyByCaseAreSetApart() throws IOException {
        publish(tree(
                "100644 blob " + blob("Upper.\n") + "\tTodo.md",
                "100644 blob " + blob("Lower.\n") + "\ttodo.md",
                "040000 tree " + tree("100644 blob " + blob("One.\n") + "\ta.md") + "\tWork",
                "040000 tree " + tree("100644 blob " + blob("Two.\n") + "\tb.md") + "\twork"));

        join("laptop", "desktop");

        assertThat(noteFiles())
                .hasSize(4)
                .extracting(file -> file.toString().toLowerCase(Locale.ROOT))
                .doesNotHaveDuplicates();
        assertThat(notes.resolve("work")).doesNotExist();
        assertThat(run("search", "upper lower", "--json").json().get("results")).hasSize(2);
        assertHealthy();
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", ".git", ".GIT"})
    void aPathThatLeavesTheFolderIsRefused(String name) throws IOException {
        offline("remember", "Mine.");
        publish(tree("040000 tree " + tree("100644 blob " + blob("Escaped.\n") + "\tescaped.md") + "\t" + name));

        assertThat(run("sync", "setup", remote.toString()).err())
                .startsWith("invalid: ")
                .contains("unsafe");

        assertThat(filesIn(home)).noneMatch(file -> file.endsWith("escaped.md"));
        assertThat(titles()).containsExactly("Mine");
        assertHealthy();
    }

    @Test
    void aTreeThatUnfoldsIntoMillionsIsRefused() throws IOException {
        String tree = tree("100644 blob " + blob("Again.\n") + "\tagain.md");
        for (int depth = 0; depth < 9; depth++) {
            String inner = tree;
            tree = tree(IntStream.range(0, 10)
                    .mapToObj(i -> "040000 tree " + inner + "\td" + i)
                    .toArray(String[]::new));
        }
        publish(tree);

        assertThat(run("sync", "setup", remote.toString()).err()).startsWith("too_large: ");
        assertThat(titles()).isEmpty();
    }

    @Test
    void aTeamsRepositoryIsRefusedAndNotRemembered() throws IOException {
        offline("remember", "Personal.");
        publish(tree("040000 tree " + tree("100644 blob " + blob("\n") + "\tteam") + "\t.lorekeep"));

        assertThat(run("sync", "setup", remote.toString()).err())
                .startsWith("forbidden: ")
                .contains("team server");

        assertThat(run("sync", "status").succeeded()).startsWith("Sync is off");
        assertThat(onRemote()).doesNotContain("Personal.");
    }

    private String blob(String content) {
        return plumbing(content, "hash-object", "-w", "--stdin");
    }

    private String tree(String... entries) {
        return plumbing(String.join("\n", entries) + "\n", "mktree", "--missing");
    }

    private void publish(String tree) {
        Run.git(remote, "update-ref", "HEAD", Run.git(remote, "commit-tree", "-m", "Odd", tree));
    }

    private String plumbing(String input, String... arguments) {
        return Run.of(
                        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments))
                                        .toList())
                                .directory(remote.toFile()),
                        input)
                .succeeded()
                .strip();
    }
}
