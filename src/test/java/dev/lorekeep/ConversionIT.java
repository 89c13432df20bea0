package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.EncryptionTest;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Encrypting, decrypting and rotating a store that has notes. */
@CommandsInProcess
class ConversionIT extends EncryptionTest {
    @Test
    void convertingBothWaysKeepsEveryCommitAndRefusesToLoseAFile() throws IOException {
        drop("projects/My App/" + "長".repeat(60) + ".md", "A zebra with a long name.");
        run("remember", "First zebra.", "--title", "Plan").succeeded();
        run("edit", "Plan", "--append", "Second.").succeeded();
        run("undo").succeeded();
        write(notes.resolve("picture.png"), "zebra");
        Server server = start();
        server.listed();
        assertThat(run("init", "--encrypt").err()).contains("close your AI clients");
        stopServers();
        assertThat(run("init", "--encrypt").err()).contains("would lose: picture.png");
        git("add", "picture.png");
        git("commit", "-qm", "A zebra picture");
        String head = git("rev-parse", "HEAD");
        List<String> revisions = run("history", "--json").json().findValuesAsText("revision");

        run("init", "--encrypt").succeeded();
        assertShowsNothing();
        assertHealthy();
        assertThat(run("history", "--json").json().findValuesAsText("revision")).isEqualTo(revisions);
        assertThat(run("search", "long name").succeeded()).contains("zebra");
        run("doctor").succeeded();
        run("key", "rotate").succeeded();

        run("init", "--decrypt").succeeded();
        assertThat(git("rev-parse", "HEAD")).isEqualTo(head);
        assertThat(notes.resolve("picture.png")).hasContent("zebra");
        assertHealthy();
    }

    @Test
    void aCrashOnEitherSideOfTheSwitchLeavesOneWholeStore() throws IOException {
        run("remember", "A zebra.").succeeded();
        Path plain = home.resolve("plain");
        Tools.run("cp", "-a", notes.toString(), plain.toString());
        Tools.run(
                "cp",
                "-a",
                notes.toString(),
                notes.resolveSibling(".notes.converting").toString());
        run("init", "--encrypt").succeeded();

        Files.move(notes, notes.resolveSibling(".notes.converting"));
        Files.move(plain, notes.resolveSibling(".notes.replaced"));
        write(home.resolve(".lorekeep/index/old"), MARKER);

        run("key", "export").succeeded();
        assertThat(titles()).containsExactly("A zebra");
        assertShowsNothing();

        Files.move(notes, notes.resolveSibling(".notes.replaced"));
        assertThat(titles()).containsExactly("A zebra");
    }

    @Test
    void aConversionFollowsLinksKeepsTheBranchAndSaysToBackUpAKeyThatWasLeft() throws IOException {
        run("remember", "A zebra.").succeeded();
        Path real = Files.move(notes, home.resolve("real"));
        Files.createSymbolicLink(notes, Files.createSymbolicLink(home.resolve("link"), real));
        git("branch", "-m", "mine");
        git("checkout", "-q", "--detach");
        assertThat(run("init", "--encrypt").err()).contains("switch back to a branch");
        git("checkout", "-q", "mine");
        write(
                home.resolve(".config/lorekeep/keys/"
                        + StoreKey.read(Encrypted.KEY, "").id() + ".key"),
                Encrypted.KEY);

        assertThat(run("init", "--encrypt").err()).contains("BACK UP THE KEY");
        assertShowsNothing(real);
        assertThat(git("branch", "--show-current")).isEqualTo("mine");

        Files.move(real.resolve(".git"), home.resolve("lost"));
        assertThat(run("remember", "Another zebra.").err()).contains("has lost its .git folder");
        assertThat(real.resolve(".git")).doesNotExist();
    }

    @Test
    void aRenamedProjectKeepsItsLinksAndLeavesNoFolder() throws IOException {
        drop("projects/old/other.md", "See [the rule](rule.md) and [that](../kept/that.md).");
        drop("projects/kept/that.md", "That.");
        run("init", "--encrypt").succeeded();

        assertThat(run("project", "rename", "old", "global", "--json").json().has("notice"))
                .isFalse();
        assertThat(text("other")).contains("(rule.md)", "(../projects/kept/that.md)");
        assertThat(git("clean", "-ndx")).isEmpty();
    }

    @Test
    void machinesFollowAnEncryptionAndARotationAndNoClearTextReachesTheRemoteAgain() throws IOException {
        run("remember", "Shared zebra.").succeeded();
        String purged =
                run("remember", "Purged zebra.", "--json").json().get("id").asText();
        join("laptop", "desktop", "laptop");
        run("purge", purged, "--yes", "--remote").succeeded();
        assertThat(run("init", "--encrypt").succeeded()).contains("still holds the old history");
        assertThat(run("sync").err()).contains("lorekeep sync replace");
        on("tablet");
        run("remember", "Late zebra.").succeeded();
        join("tablet");

        on("laptop");
        assertThat(run("sync").err()).contains("lorekeep sync replace");
        assertShowsNothing(home.resolve(".lorekeep"));
        run("sync", "replace").succeeded();
        String key = run("key", "export").succeeded();
        assertShowsNothing();

        on("desktop");
        offline("remember", "Unsent zebra.");
        assertThat(run("sync").err()).contains("lorekeep key import");
        assertShowsNothing(remote);
        Run.of(command("key", "import"), key).succeeded();
        sync("desktop", "laptop");
        assertThat(titles()).containsExactlyInAnyOrder("Shared zebra", "Late zebra", "Unsent zebra");

        run("key", "rotate").succeeded();
        assertThat(run("sync").err()).contains("lorekeep sync replace");
        run("sync", "replace").succeeded();
        key = run("key", "export").succeeded();
        int commits = commits();
        on("desktop");
        Run.of(command("key", "import"), key).succeeded();
        sync("desktop");
        assertThat(commits()).isEqualTo(commits);
        on("phone");
        Run.of(command("key", "import"), key).succeeded();
        join("phone");
        assertThat(titles()).hasSize(3);
        assertShowsNothing();

        assertThat(run("init", "--decrypt").succeeded()).contains("Sync is off");
        launch("remember", "Clear zebra.").succeeded();
        awaitCouriers();
        assertShowsNothing(remote);
    }
}
