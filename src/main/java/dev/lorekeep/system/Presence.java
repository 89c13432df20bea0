package dev.lorekeep.system;

import dev.lorekeep.note.ErrorCode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Says that this process has a store open, so that no other replaces the store under it. */
public final class Presence implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final String FILE = "open.lock";

    /** A process can lock a file only once, so its users share the lock. */
    private record Held(@Nullable FileChannel channel, Set<Presence> users) {}

    private static final Map<Path, Held> HELD = new HashMap<>();

    private final Path file;

    private Presence(Path file) {
        this.file = file;
    }

    /** Beside any number of others. */
    public static Presence in(Path home) throws IOException {
        return enter(home, true, "the store is being encrypted or decrypted; try again when that has ended");
    }

    /** Keeps all other processes out. This one must not be in yet, and may come in afterwards. */
    public static Presence aloneIn(Path home) throws IOException {
        return enter(
                home,
                false,
                "another Lorekeep process has the store open; close your AI clients and any lorekeep serve, and run this again");
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            Held held = HELD.get(file);
            if (held != null && held.users().remove(this) && held.users().isEmpty()) {
                HELD.remove(file);
                if (held.channel() != null) {
                    held.channel().close();
                }
            }
        }
    }

    private static Presence enter(Path home, boolean isShared, String refusal) throws IOException {
        Presence presence = new Presence(home.toRealPath().resolve(FILE));
        synchronized (HELD) {
            Held held = isShared ? HELD.get(presence.file) : null;
            if (held == null) {
                // Nobody can replace a store that nobody can write.
                held = new Held(
                        Files.isWritable(home) ? lock(presence.file, isShared, refusal) : null, new HashSet<>());
                HELD.put(presence.file, held);
            }
            held.users().add(presence);
        }
        return presence;
    }

    private static FileChannel lock(Path file, boolean isShared, String refusal) throws IOException {
        FileChannel channel =
                FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        for (long deadline = System.nanoTime() + PATIENCE.toNanos();
                channel.tryLock(0, Long.MAX_VALUE, isShared) == null; ) {
            if (System.nanoTime() - deadline > 0) {
                channel.close();
                throw ErrorCode.UNAVAILABLE.because(refusal);
            }
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        return channel;
    }
}
