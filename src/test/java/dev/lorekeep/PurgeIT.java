package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.PlainOnly;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class PurgeIT extends SyncTest {
    private static final String WORD = "zanzibar";

    @Test
    void nothingOfTheNoteIsLeftAndAllElseIsWhole() throws IOException {
        environment.remove("LOREKEEP_EMBEDDING");
        String id = offline("remember", "The code word is " + WORD, "--title", "Trip to " + WORD)
                .get("id")
                .asText();
        String other = offline("remember", "Lunch is at noon.").get("id").asText();
        git("branch", "earlier");
        git("tag", "-am", "A tag", "marked");
        offline("edit", id, "--project", "travel", "--append", "Or " + WORD + " two.");
        String path = "projects/travel/" + (isEncrypted() ? "trip-to-" + WORD : "moved") + ".md";
        if (!isEncrypted()) {
            git("mv", "projects/travel/trip-to-" + WORD + ".md", path);
            git("commit", "-qm", "Rename the " + WORD + " note");
        }
        offline("edit", other, "--append", "On Fridays at one.");
        offline("forget", id, "--reason", "about " + WORD);
        offline("undo");
        git("gc", "-q");
        offline("reindex");
        Server running = start();
        assertThat(running.find(WORD)).containsExactly(id);

        Run preview = run("purge", id);
        assertThat(preview.status()).isEqualTo(1);
        assertThat(preview.out() + preview.err()).contains("would erase", path, "--yes");
        assertThat(text(id)).contains(WORD);
        long vectors = vectorBytesInUse();
        run("purge", id, "--yes").succeeded();

        assertThat(vectorBytesInUse()).isPositive().isLessThan(vectors / 2);
        assertThat(running.find(WORD)).doesNotContain(id);
        assertThat(running.refusal("history", "id", id)).startsWith("not_found");
        assertThat(running.call("history", "id", other).findValuesAsText("action"))
                .containsExactly("edit", "remember");
        assertThat(running.call("search", "query", "when do we eat").has("pending"))
                .isFalse();
        running.save("And it still takes writes.");
        stopServers();
        assertErased();
        assertThat(git("ls-tree", "-r", "--name-only", "earlier").lines())
                .filteredOn(file -> file.matches(".*\\.(md|enc)"))
                .hasSize(isEncrypted() ? 2 : 1);
    }

    @Test
    void otherMachinesEraseItTooAndKeepTheirUnsentWork() throws IOException {
        String id = offline("remember", "Timeout is " + WORD, "--title", "Timeout")
                .get("id")
                .asText();
        offline("remember", "Shared.");
        join("laptop", "desktop", "tablet");
        offline("edit", id, "--append", "More " + WORD);
        offline("remember", "Unsent on the tablet.");
        on("desktop");
        offline("edit", id, "--edits", "[{\"old\": \"is\", \"new\": \"was\"}]");
        on("laptop");
        offline("edit", id, "--edits", "[{\"old\": \"is\", \"new\": \"will be\"}]");
        sync("laptop", "desktop", "laptop");
        assertThat(titles()).hasSize(3);

        assertThat(run("purge", id, "--yes").succeeded()).contains("purge --remote");
        assertErased();
        on("desktop");
        offline("remember", "Pushed after the purge.");
        sync("desktop");
        on("laptop");
        assertThat(run("sync").err()).contains("purge --remote");
        assertThat(onRemote()).contains(WORD);
        assertErased();
        run("purge", "--remote", "--yes").succeeded();
        sync("tablet", "desktop", "laptop", "tablet");

        for (String machine : List.of("laptop", "desktop", "tablet")) {
            on(machine);
            assertThat(titles()).containsExactlyInAnyOrder("Shared", "Unsent on the tablet", "Pushed after the purge");
            assertThat(run("history", "--json").json().findValuesAsText("action"))
                    .containsExactly("remember", "remember", "remember");
            assertErased();
        }
        assertThat(everyObject(remote)).doesNotContain(WORD);
    }

    @Test
    void aNoteThatWasNeverSentNeedsNoForce() throws IOException {
        offline("remember", "Shared.");
        join("laptop");
        offline("remember", WORD);

        assertThat(run("purge", WORD, "--yes").succeeded()).doesNotContain("--remote");

        sync("laptop");
        assertThat(everyObject(remote)).contains("Shared.").doesNotContain(WORD);
    }

    @Test
    @PlainOnly
    void aSecretCommittedByHandIsPurgedByItsPath() throws IOException {
        offline("remember", "First.");
        drop("global/keys.md", WORD + " " + Examples.token() + "\n");
        git("add", ".");
        git("commit", "-qm", "Add keys");

        git("mv", "global/keys.md", "global/moved.md");
        git("commit", "-qm", "Move them");
        drop("global/moved.md", "The keys are gone now.\n");

        run("purge", "global/moved.md", "--yes").succeeded();

        assertErased();
        assertThat(titles()).containsExactly("First");
    }

    @Test
    void importAndCaptureDoNotBringItBack() throws IOException {
        Path source =
                write(home.resolveSibling("source/trip.md"), "# Trip\n" + WORD).getParent();
        Path transcript = write(home.resolveSibling("chat.txt"), "User: Where to?\nAssistant: To " + WORD + ".\n");
        for (int round = 0; round < 2; round++) {
            run("import", source.toString()).succeeded();
            run("capture", transcript.toString()).succeeded();
            List<String> ids = run("search", WORD, "--json").json().findValuesAsText("id");
            assertThat(ids)
                    .hasSize(round == 0 ? 2 : 0)
                    .allSatisfy(id -> run("purge", id, "--yes").succeeded());
        }
        assertErased();
    }

    @Test
    void anotherMachinesOwnNotesStayThoughTheyShareTheId() throws IOException {
        String id = offline("remember", WORD, "--title", "Private").get("id").asText();
        join("laptop", "desktop");
        drop("global/other.md", "---\nid: " + id + "\ntitle: Other\n---\nFrom a template.\n");
        on("tablet");
        drop("global/todo.md", "The tablet's own.\n");
        offline("edit", "todo", "--append", "More.");
        on("laptop");
        drop("global/todo.md", WORD + "\n");
        sync("laptop");

        run("purge", id, "--yes", "--remote").succeeded();
        run("purge", "global/todo.md", "--yes", "--remote").succeeded();
        join("tablet");
        sync("desktop");

        assertThat(titles()).containsExactlyInAnyOrder("Other", "todo");
        assertThat(text("todo")).endsWith("More.");
        assertErased();
    }

    @Test
    @PlainOnly
    void aPullByHandDoesNotBringItBack() throws IOException {
        offline("remember", "Shared.");
        offline("remember", WORD);
        join("laptop");
        offline("remember", "Unsent.");
        run("purge", WORD, "--yes").succeeded();
        git("pull", "-q", "--no-rebase", "--no-edit", remote.toString(), "HEAD");

        run("purge", "--remote", "--yes").succeeded();

        assertThat(titles()).containsExactlyInAnyOrder("Shared", "Unsent");
        assertThat(everyObject(remote)).doesNotContain(WORD);
        assertErased();
    }

    @Test
    void aNotePurgedOnTwoMachinesLeavesNeitherWaiting() throws IOException {
        offline("remember", "Shared.");
        offline("remember", WORD);
        join("laptop", "desktop");
        run("purge", WORD, "--yes").succeeded();
        on("laptop");
        run("purge", WORD, "--yes", "--remote").succeeded();

        sync("desktop", "laptop");

        assertThat(run("history", "--json").json().get("changes")).hasSize(1);
    }

    private void assertErased() throws IOException {
        assertThat(everyObject(notes)).doesNotContain(WORD);
        for (Path file : filesIn(home.resolve(".lorekeep"))) {
            assertThat(file + Files.readString(file, StandardCharsets.ISO_8859_1))
                    .as(file.toString())
                    .doesNotContain(WORD);
        }
        assertThat(git("fsck", "--strict", "--unreachable")).isEmpty();
        assertHealthy();
    }

    private String everyObject(Path repository) {
        return Run.git(readable(repository), "cat-file", "--batch-all-objects", "--batch");
    }

    private long vectorBytesInUse() throws IOException {
        long used = 0;
        for (Path file : filesIn(home.resolve(".lorekeep/index"))) {
            used += file.endsWith("tokens")
                    ? Files.readString(file, StandardCharsets.ISO_8859_1)
                            .chars()
                            .filter(value -> value != 0)
                            .count()
                    : 0;
        }
        return used;
    }
}
