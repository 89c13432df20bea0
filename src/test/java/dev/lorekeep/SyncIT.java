package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.PlainOnly;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class SyncIT extends SyncTest {
    @Test
    void theSameLineChangedTwiceKeepsBothTextsLinked() throws IOException {
        String id = offline("remember", "Timeout is 10s", "--title", "Timeout")
                .get("id")
                .asText();
        join("laptop", "desktop");
        offline("edit", id, "--edits", "[{\"old\": \"10s\", \"new\": \"20s\"}]");
        on("laptop");
        offline("edit", id, "--edits", "[{\"old\": \"10s\", \"new\": \"45s\"}]");

        sync("laptop", "desktop", "laptop");
        String settled = git("rev-parse", "HEAD");
        sync("desktop", "laptop");

        for (String machine : List.of("laptop", "desktop")) {
            on(machine);
            JsonNode copy = run("search", "20s", "--json").json().at("/results/0");
            assertThat(text(copy.get("id").asText())).isEqualTo("Timeout is 20s");
            JsonNode note = run("fetch", id, "--json").json();
            assertThat(note.get("text").asText()).isEqualTo("Timeout is 45s");
            assertThat(note.at("/metadata/backlinks/0/id")).isEqualTo(copy.get("id"));
            assertThat(titles()).hasSize(2);
            assertThat(git("rev-parse", "HEAD")).isEqualTo(settled);
            assertHealthy();
        }
        assertThat(onRemote()).doesNotContain("<<<<<<<");
    }

    @Test
    void keysAndLinesMergeOneByOne() throws IOException {
        drop("global/plan.md", "---\r\ntags: [a, b]\r\nowner: ops\r\n---\r\nOne\r\nTwo\r\n");
        join("laptop", "desktop");
        offline("edit", "plan", "--tags", "a,c", "--append", "From the desktop");
        on("laptop");
        drop(
                "global/plan.md",
                "---\r\ntags: [a, b, d]\r\nowner: 'dev'  # since May\r\n---\r\nOne\r\n2\r\nFrom the laptop\r\n");
        offline("list");

        sync("laptop", "desktop", "laptop");

        assertThat(titles()).containsExactly("plan");
        assertThat(readable(notes).resolve("global/plan.md"))
                .content()
                .contains(
                        "tags: [a, d, c]\r\n",
                        "owner: 'dev'  # since May\r\n",
                        "One\r\n2\r\nFrom the laptop\r\nFrom the desktop\r\n");
    }

    @Test
    void theSameTitleMadeTwiceKeepsBothNotes() throws IOException {
        String first = offline("remember", "Tag first.", "--title", "Release steps")
                .get("id")
                .asText();
        on("desktop");
        String second = offline("remember", "Build first.", "--title", "RELEASE steps")
                .get("id")
                .asText();

        join("desktop", "laptop");
        sync("desktop");

        assertThat(text("Release steps")).isEqualTo("Tag first.");
        assertThat(text(second)).isEqualTo("Build first.");
        assertThat(run("fetch", second, "--json")
                        .json()
                        .at("/metadata/links/0/id")
                        .asText())
                .isEqualTo(first);
    }

    @Test
    void aSuccessorReplacesBothSidesOfAConflictAndKeepsItsTitle() throws IOException {
        String first =
                offline("remember", "Pool is 5", "--title", "Pool").get("id").asText();
        String second = offline("remember", "Pool is 10", "--title", "Pool", "--supersedes", first)
                .get("id")
                .asText();
        join("desktop", "laptop");
        sync("desktop", "laptop");
        offline("edit", first, "--tags", "old");
        offline("edit", second, "--edits", "[{\"old\": \"10\", \"new\": \"20\"}]");
        on("desktop");
        offline("edit", second, "--edits", "[{\"old\": \"10\", \"new\": \"30\"}]");
        offline("remember", "Pool is 99", "--title", "Pool", "--supersedes", second);

        sync("laptop", "desktop");

        assertThat(titles()).containsExactly("Pool");
        assertThat(text("Pool")).isEqualTo("Pool is 99");
        assertThat(run("undo", "--json").json().get("action").asText()).isEqualTo("remember");
    }

    @Test
    void notesFollowAProjectThatAnotherMachineRenamed() throws IOException {
        folder = repository("app", "git@host.example:me/app.git");
        offline("remember", "Before.");
        join("laptop", "desktop");
        Path clone = repository("app", "git@host.example:me/app.git");
        folder = clone;
        offline("remember", "Meanwhile.");
        on("laptop");
        offline("project", "rename", "me--app", "shop");

        sync("laptop", "desktop");

        folder = clone;
        assertThat(run("list", "--json").json().findValuesAsText("project")).containsExactly("shop", "shop");
    }

    @Test
    void oneConversationCapturedOnTwoMachinesIsKeptOnce() throws IOException {
        for (String machine : List.of("laptop", "desktop")) {
            on(machine);
            offline(
                    "capture",
                    write(home.resolve(machine + ".txt"), "User: Where to?\nAssistant: To Oslo.\n")
                            .toString());
        }

        join("laptop", "desktop");

        assertThat(titles()).hasSize(1);
    }

    @Test
    @PlainOnly
    void aClockYearsAheadSpoilsNoLaterChange() throws IOException {
        String id = offline("remember", "First.").get("id").asText();
        drop("global/first.md", Files.readString(notes.resolve("global/first.md")) + "From the future.\n");
        ProcessBuilder commit = new ProcessBuilder(
                        "git", "-c", "user.name=A", "-c", "user.email=a@localhost", "commit", "-qam", "Later")
                .directory(notes.toFile());
        commit.environment().put("GIT_COMMITTER_DATE", "2037-01-01T00:00:00Z");
        Run.of(commit, "").succeeded();
        offline("edit", id, "--append", "Today.");

        assertThat(offline("fetch", id, "--as-of", Instant.now().toString())
                        .get("text")
                        .asText())
                .endsWith("Today.");
        assertThat(offline("history").toString() + git("log", "-1", "--format=%cI"))
                .doesNotContain("2037-");
    }

    @Test
    void readingAndSyncingMakeNoCommit() throws IOException {
        offline("remember", "Only this.");
        join("laptop", "desktop");
        int joined = commits();
        for (int round = 0; round < 5; round++) {
            run("search", "only").succeeded();
            text("Only this");
            sync("desktop", "laptop");
        }
        assertThat(commits()).isEqualTo(joined);
        assertThat(Run.git(readable(notes), "ls-files").lines())
                .containsExactly(".lorekeep/format", "global/only-this.md");
    }

    @Test
    void anEditBeatsAForget() throws IOException {
        offline("remember", "Untouched.");
        String edited = offline("remember", "Edited.").get("id").asText();
        join("laptop", "desktop");
        offline("edit", edited, "--append", "Still true.");
        on("laptop");
        offline("forget", "Untouched");
        offline("forget", edited);

        sync("laptop", "desktop", "laptop");

        for (String machine : List.of("laptop", "desktop")) {
            on(machine);
            assertThat(titles()).containsExactly("Edited");
            assertThat(text(edited)).endsWith("Still true.");
            assertThat(run("history", edited, "--json").json().findValuesAsText("action"))
                    .containsExactly("merge", "forget", "edit", "remember");
        }
    }

    @Test
    void serversSyncByThemselvesAndCommandsPush() throws IOException {
        join("desktop", "laptop");
        environment.put("LOREKEEP_GIT_INTERVAL", "1");
        Server laptop = start();
        on("desktop");
        launch("remember", "From a command.").succeeded();
        soon(() -> assertThat(laptop.find("command")).hasSize(1));

        Server desktop = start();
        String id = laptop.save("From a server.");
        soon(() -> assertThat(desktop.find("server")).containsExactly(id));

        laptop.save("Just before the client closed.");
        laptop.close();
        soon(() -> assertThat(desktop.find("closed")).hasSize(1));
    }

    @Test
    void aRefusedPushIsReportedUntilOneSucceeds() throws IOException {
        join("laptop");
        Path hook = hook("echo 'The quota is used up' >&2; exit 1");
        for (int i = 0; i < 3; i++) {
            launch("remember", "Note " + i).succeeded();
        }

        Run failed = run("sync");

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).contains("refused the push", "The quota is used up");
        assertThat(run("doctor").out()).contains("3 unsent changes", "The quota is used up");
        assertThat(run("sync", "status", "--json").json().get("unsent").asInt()).isEqualTo(3);
        assertThat(run("forget", "Note 0", "--json").json().get("notice").asText())
                .startsWith("Sync has been failing");
        Files.delete(hook);
        sync("laptop");
        assertThat(run("doctor").succeeded()).contains("No problems");
        assertThat(run("list", "--json").json().has("notice")).isFalse();
    }

    @Test
    void beingOfflineIsMentionedOnlyAfterADay() throws IOException {
        join("laptop");
        Files.move(remote, home.resolve("unplugged"));
        assertThat(run("sync").err()).startsWith("unavailable: ");
        assertThat(run("list", "--json").json().has("notice")).isFalse();

        Path standing = notes.resolve(".git/lorekeep/sync");
        Files.writeString(standing, Files.readString(standing).replaceFirst("since=\\d{4}", "since=2020"));

        assertThat(run("list", "--json").json().get("notice").asText()).contains("since 2020", "is not there");
    }

    @Test
    @PlainOnly
    void anUnfinishedMergeByHandIsLeftAlone() throws IOException {
        Path file = drop("global/plan.md", "Base\n");
        join("laptop");
        git("switch", "-qc", "idea");
        write(file, "Idea\n");
        git("commit", "-qam", "An idea");
        git("switch", "-q", "main");
        write(file, "Other\n");
        git("commit", "-qam", "Another");
        assertThatThrownBy(() -> git("merge", "idea")).hasMessageContaining("CONFLICT");
        String unresolved = Files.readString(file);

        launch("remember", "Saved meanwhile.").succeeded();
        sync("laptop");
        join("desktop");
        launch("remember", "From the desktop.").succeeded();
        sync("desktop");
        on("laptop");

        assertThat(run("sync").err()).contains("merge or rebase is open");
        assertThat(run("doctor").out()).contains("merge or rebase is open");
        assertThat(file).hasContent(unresolved);
        assertThat(onRemote()).contains("Saved meanwhile.").doesNotContain("<<<<<<<");
        write(file, "Both\n");
        git("commit", "-qam", "Merge the idea");
        sync("laptop", "desktop");
        assertThat(titles()).containsExactlyInAnyOrder("plan", "Saved meanwhile", "From the desktop");
        assertThat(text("plan")).isEqualTo("Both");
    }

    @Test
    void theUsersSigningAndHooksDoNotApply() throws IOException {
        String settings = "[commit]\ngpgsign = true\n[push]\ngpgsign = true\n[user]\nsigningkey = 0000\n[url \""
                + remote + "\"]\ninsteadOf = notes:short\n";
        Path config = write(home.resolve(".gitconfig"), settings);
        run("list").succeeded();
        assertThat(write(notes.resolve(".git/hooks/pre-push"), "#!/bin/sh\nexit 1\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        environment.put("LOREKEEP_GIT_REMOTE", "notes:short");

        launch("remember", "Unsigned.").succeeded();

        soon(() -> assertThat(onRemote()).contains("Unsigned."));
        assertThat(config).hasContent(settings);
    }

    @Test
    @PlainOnly
    void aRemoteWithAnotherHistoryAndBranchIsJoined() throws IOException {
        Path other = repository("other", remote.toString());
        write(other.resolve("README.md"), "# Read me\n");
        Run.git(other, "add", ".");
        Run.git(other, "commit", "-qm", "Add a page");
        Run.git(other, "push", "-q", "origin", "HEAD:trunk", "HEAD^:refs/heads/main");
        Run.git(remote, "symbolic-ref", "HEAD", "refs/heads/trunk");
        offline("remember", "Mine.");

        join("laptop");

        assertThat(titles()).containsExactlyInAnyOrder("Read me", "Mine");
        assertThat(Run.git(remote, "rev-parse", "trunk")).isEqualTo(git("rev-parse", "HEAD"));
        assertHealthy();
    }

    @Test
    void aRewrittenRemoteIsReportedUntilItIsJoinedAgain() throws IOException {
        offline("remember", "First.");
        offline("remember", "Second.");
        join("laptop");
        Run.git(remote, "update-ref", "HEAD", "HEAD^");
        offline("remember", "Third.");

        assertThat(run("sync").err()).startsWith("stale: ").contains("rewritten");
        assertThat(onRemote()).doesNotContain("Second.", "Third.");
        assertThat(titles()).hasSize(3);
        join("laptop");
        assertThat(onRemote()).contains("Second.", "Third.");
    }

    @Test
    void disablingKeepsTheRemoteAndSendsNothing() throws IOException {
        offline("remember", "Shared.");
        join("laptop");
        environment.put("LOREKEEP_GIT_REMOTE", remote.toString());

        assertThat(run("sync", "disable").succeeded()).contains("disabled");
        launch("remember", "Private.").succeeded();

        assertThat(run("sync").err()).contains("disabled");
        awaitCouriers();
        assertThat(onRemote()).contains("Shared.").doesNotContain("Private.");
    }

    @Test
    @PlainOnly
    void aLaterRemoteChangeKeepsAFileThatCannotBeCommitted() throws IOException {
        Path file = drop("global/keys.md", "In the vault.\n");
        join("laptop", "desktop");
        launch("edit", "keys", "--append", "Ask ops.").succeeded();
        sync("desktop");
        write(file, "It is " + Examples.token() + "\n");

        sync("laptop");

        assertThat(text("keys")).endsWith("Ask ops.");
        assertThat(noteFiles()).anyMatch(kept -> kept.toString().contains("hand edit"));
        assertThat(onRemote()).doesNotContain(Examples.token());
    }
}
