package dev.lorekeep.slim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applying and undoing, when something gets in the way. */
class RunsTest {
    private Checkout checkout;
    private Map<String, String> before;

    @BeforeEach
    void checkOut(@TempDir Path temporary) throws IOException {
        checkout = new Checkout(temporary);
        checkout.write("CLAUDE.md", Checkout.reference("Billing", "ledger"));
        checkout.write("AGENTS.md", Checkout.reference("Mail", "outbox"));
        before = checkout.snapshot();
    }

    @Test
    void aStalePlanIsRefusedAndAnAppliedOneIsHarmless() throws IOException {
        String plan = checkout.slim().preview().plan();
        Path rule = checkout.write("GEMINI.md", "New.\n");

        assertThatThrownBy(() -> checkout.slim().apply(plan)).hasMessageStartingWith("stale: ");

        Files.delete(rule);
        assertThat(checkout.snapshot()).isEqualTo(before);
        assertThat(checkout.slim().apply(plan).writes()).isNotEmpty();
        assertThat(checkout.slim().apply(plan).writes()).isEmpty();
    }

    @Test
    void undoStopsForLaterEditsAndKeepsThemWhenForced() throws IOException {
        checkout.apply();
        checkout.write("CLAUDE.md", "Rewritten.\n");
        checkout.write("agent-docs/mail.md", "Improved.\n");
        Map<String, String> edited = checkout.snapshot();

        assertThatThrownBy(() -> checkout.slim().undo(false))
                .hasMessageContainingAll("CLAUDE.md", "agent-docs/mail.md", "--force");
        assertThat(checkout.snapshot()).isEqualTo(edited);

        assertThat(checkout.slim().undo(true).keptEdits())
                .map(copy -> Files.readString(Path.of(copy)))
                .containsExactlyInAnyOrder("Rewritten.\n", "Improved.\n");
        assertThat(checkout.snapshot()).isEqualTo(before);
        assertThatThrownBy(() -> checkout.slim().undo(false)).hasMessageStartingWith("not_found: ");
    }

    @Test
    void undoNamesOnlyWhatItChanged() throws IOException {
        checkout.apply();
        checkout.write("CLAUDE.md", Checkout.reference("Billing", "ledger"));
        Files.delete(checkout.root.resolve("agent-docs/billing.md"));

        Slim.Undone undone = checkout.slim().undo(false);

        assertThat(undone.restored()).containsExactly("AGENTS.md");
        assertThat(undone.removed()).containsExactly("agent-docs/mail.md", "agent-docs/slim.json");
    }

    @Test
    void aRunCutOffAfterAnyFileEndsAsAllOrNothing() throws IOException {
        Site site = Site.of(new Settings(Map.of("HOME", checkout.home.toString())), checkout.root);
        List<Change> changes = Planner.plan(site, false).changes();
        Path backups =
                checkout.home.resolve(".local/state/lorekeep/slim").resolve(Hashes.hex(checkout.root.toString()));
        for (int done = 0; done <= changes.size(); done++) {
            checkout.apply();
            Map<String, String> after = checkout.snapshot();
            Backup backup = Backup.latest(backups).orElseThrow();
            Backup.Contents contents = backup.contents();
            backup.advance(Backup.State.UNDOING);
            for (Change change : changes.reversed().subList(0, done)) {
                change.revert();
            }
            checkout.slim().preview();
            assertThat(checkout.snapshot()).isEqualTo(before);

            Backup.save(backups, contents);
            for (Change change : changes.subList(0, done)) {
                change.make();
            }
            boolean hadReachedInstructions = changes.subList(0, done).stream().anyMatch(Change::existed);
            checkout.slim().preview();
            assertThat(checkout.snapshot()).isEqualTo(hadReachedInstructions ? after : before);
            if (hadReachedInstructions) {
                checkout.slim().undo(false);
            }
        }
        assertThat(checkout.notices).hasSize(2 * (changes.size() + 1)).allMatch(notice -> notice.contains("cut off"));
    }

    @Test
    void backupsArePrivateAndOutsideLorekeepsHome() throws IOException {
        checkout.apply();

        Path state = checkout.home.resolve(".local/state/lorekeep");
        assertThat(state).isDirectoryRecursivelyContaining("glob:**.applied.json");
        assertThat(Files.getPosixFilePermissions(state)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(checkout.home.resolve(".lorekeep")).doesNotExist();
    }

    @Test
    void aCommitThatLeftOutTheMovedFilesIsDrift(@TempDir Path elsewhere) throws IOException {
        checkout.apply();
        Checkout clone = new Checkout(elsewhere);
        clone.write("CLAUDE.md", checkout.read("CLAUDE.md"));

        assertThat(clone.slim().preview().drift()).containsExactly(Shelved.missing("agent-docs/billing.md"));

        clone.apply();
        assertThat(clone.slim().preview().drift()).isEmpty();
    }

    @Test
    void aWriteThatFailsTakesBackTheOthers() throws IOException {
        checkout.write(".AGENTS.md.slim-draft/in-the-way", "");
        Map<String, String> blocked = checkout.snapshot();

        assertThatThrownBy(checkout::apply).isInstanceOf(IOException.class);

        assertThat(checkout.snapshot()).isEqualTo(blocked);
    }

    @Test
    void nothingOutsideTheRepositoryIsWritten() throws IOException {
        Path outside = checkout.write("../other/notes.md", Checkout.sample()).getParent();
        checkout.write(".git/notes.md", Checkout.sample());
        checkout.write("CLAUDE.local.md", "@../other/notes.md @~/other/notes.md @.git/notes.md\n");
        Files.createSymbolicLink(checkout.root.resolve("GEMINI.md"), outside.resolve("notes.md"));
        Path shelf = Files.createSymbolicLink(checkout.root.resolve("agent-docs"), outside);
        assertThat(checkout.slim().preview().writes()).isEmpty();

        Files.delete(shelf);
        assertThat(checkout.apply().writes())
                .containsExactly(
                        "agent-docs/billing.md",
                        "agent-docs/mail.md",
                        "CLAUDE.md",
                        "AGENTS.md",
                        "agent-docs/slim.json");

        Files.createSymbolicLink(shelf, Files.move(shelf, outside.resolve("moved")));
        Map<String, String> linked = checkout.snapshot();
        assertThatThrownBy(() -> checkout.slim().undo(true)).hasMessageStartingWith("forbidden: ");
        assertThat(checkout.snapshot()).isEqualTo(linked);
    }
}
