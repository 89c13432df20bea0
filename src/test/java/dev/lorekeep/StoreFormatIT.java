package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** An older Lorekeep, after a newer one has changed the store's format. */
class StoreFormatIT extends SyncTest {
    private static final String UPGRADE = "upgrade Lorekeep";

    @Test
    void aServerThatWasAlreadyRunningStopsWritingAndGoesOnReading() throws IOException {
        Server server = start();
        String id = server.save("From before the upgrade.");
        raiseTheFormat();
        String head = git("rev-parse", "HEAD");

        assertThat(server.refusal("remember", "text", "After.")).contains(UPGRADE);
        assertThat(server.refusal("edit", "id", id, "append", "More.")).contains(UPGRADE);
        assertThat(server.refusal("forget", "id", id)).contains(UPGRADE);
        assertThat(run("undo").status()).isOne();
        assertThat(run("purge", id, "--yes").err()).contains(UPGRADE);
        drop("global/by-hand.md", "Dropped in afterwards.");

        assertThat(server.text(id)).isEqualTo("From before the upgrade.");
        assertThat(restart().find("upgrade")).containsExactly(id);
        stopServers();
        assertThat(git("rev-parse", "HEAD")).isEqualTo(head);
    }

    @Test
    void itMergesNothingIntoTheNewerStore() throws IOException {
        join("laptop", "desktop");
        run("remember", "From the desktop.").succeeded();
        sync("desktop");
        on("laptop");
        offline("remember", "From the laptop.");
        raiseTheFormat();
        String head = git("rev-parse", "HEAD");

        assertThat(run("sync").err()).contains(UPGRADE);
        assertThat(git("rev-parse", "HEAD")).isEqualTo(head);
    }

    private void raiseTheFormat() throws IOException {
        // Git's index follows a write after a moment.
        soon(() ->
                assertThat(git("--no-optional-locks", "status", "--porcelain")).isEmpty());
        drop(".lorekeep/format", "999\n");
        soon(() -> git("commit", "-qam", "Upgrade"));
    }
}
