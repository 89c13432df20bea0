package dev.lorekeep.hooks;

import dev.lorekeep.conversation.Capturer;
import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.sync.Courier;
import dev.lorekeep.upkeep.Indexing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * What is done as a conversation ends: a sync, after a capture for those who asked for one.
 *
 * @param transcript the file to capture, if any
 */
public record Farewell(
        Memory memory, Caller caller, @Nullable String transcript) {
    private static final Logger LOG = Logger.getLogger(Farewell.class);

    public boolean hasWork() {
        return transcript != null
                || await(workspace -> workspace.sync().status().enabled());
    }

    public void finish() {
        if (transcript != null) {
            try {
                new Capturer(memory, caller).capture(Path.of(transcript), null);
            } catch (IOException | LorekeepException e) {
                LOG.warnf("The conversation was not captured: %s", e.getMessage());
            }
        }
        await(workspace -> {
            Courier.deliver(workspace.sync());
            return transcript == null ? Optional.empty() : Indexing.embedAll(workspace, (_, _, _) -> {});
        });
    }

    private <T> T await(Memory.Job<T> job) {
        return memory.upkeep(job).await().indefinitely();
    }
}
