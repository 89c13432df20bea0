package dev.lorekeep.sync;

import dev.lorekeep.system.Detached;
import dev.lorekeep.system.Installation;
import dev.lorekeep.system.ProcessLock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that pushes what another left unsent, so that neither a command nor a closing client waits for the network. */
public final class Courier {
    private static final List<String> ARGUMENTS = List.of("sync", "--unattended");

    private Courier() {}

    /** One that is still waiting for its turn will push these writes too. */
    static void send(Sync sync) throws IOException {
        if (!Installation.isPackaged()) {
            return;
        }
        try (ProcessLock queue = ProcessLock.tryAcquire(queueFile(sync))) {
            if (queue == null) {
                return;
            }
        }
        List<String> command = new ArrayList<>(Installation.command());
        command.addAll(ARGUMENTS);
        Detached.start(command, "");
    }

    /** What the process does. */
    public static void deliver(Sync sync) throws IOException {
        ProcessLock turn;
        try (ProcessLock queue = ProcessLock.tryAcquire(queueFile(sync))) {
            if (queue == null) {
                return;
            }
            turn = sync.awaitTurn();
        }
        try (turn) {
            sync.runUnattended();
        }
    }

    private static Path queueFile(Sync sync) {
        return sync.stateFile("courier.lock");
    }
}
