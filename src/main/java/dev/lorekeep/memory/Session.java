package dev.lorekeep.memory;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.system.ProcessLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one conversation has been given, as marks. They are kept on disk, since its calls may come from several processes. */
public final class Session {
    private static final Duration KEPT = Duration.ofDays(7);
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(3);
    private static final Duration SAME_EVENT = Duration.ofSeconds(10);
    private static final String STARTED = "started";

    /** Chooses what to give, and adds its marks to those given so far. */
    @FunctionalInterface
    interface Choice<T> {
        T make(Set<String> given);
    }

    private final Path folder;
    private final @Nullable Path file;

    /** With no name, nothing is remembered. */
    public Session(Access access, @Nullable String name) {
        folder = access.workspace().settings().index().resolve("sessions");
        file = name == null ? null : folder.resolve(Hashes.hex(access.session(name)));
    }

    static String mark(NoteEntry note) {
        return Hashes.hex(note.id() + " " + note.revision());
    }

    /** True once for each mark. */
    public boolean isFirstTime(String mark) throws IOException {
        return give(given -> given.add(Hashes.hex(mark)));
    }

    /**
     * Notes that the conversation starts, for this reason. False if another hook has just said the same.
     *
     * @param isEmptied whether the client has dropped what it was given before
     */
    public boolean start(String reason, boolean isEmptied) throws IOException {
        String event = Hashes.hex(STARTED + reason);
        return give(given -> {
            boolean isRecent = file != null
                    && Math.abs(System.currentTimeMillis() - file.toFile().lastModified()) < SAME_EVENT.toMillis();
            if (isRecent && given.contains(event) && given.contains(STARTED)) {
                return false;
            }
            if (isEmptied) {
                given.clear();
            }
            given.addAll(List.of(event, STARTED));
            return true;
        });
    }

    /** After a prompt, a start is a new one however soon it comes. */
    public void goOn() throws IOException {
        give(given -> given.remove(STARTED));
    }

    /** Two hooks for one event run side by side, so each chooses under a lock. */
    <T> T give(Choice<T> choice) throws IOException {
        if (file == null) {
            return choice.make(new HashSet<>());
        }
        try (var _ = ProcessLock.acquire(folder.resolveSibling("sessions.lock"), LOCK_PATIENCE)) {
            boolean isKnown = Files.exists(file);
            Set<String> before = isKnown ? Set.copyOf(Files.readAllLines(file)) : Set.of();
            Set<String> given = new HashSet<>(before);
            T chosen = choice.make(given);
            if (!given.equals(before)) {
                if (!isKnown) {
                    removeOld();
                }
                Files.write(file, given);
            }
            return chosen;
        }
    }

    /** Once a day, since a busy server has many. */
    private void removeOld() throws IOException {
        Path swept = Files.createDirectories(folder).resolve("swept");
        long now = System.currentTimeMillis();
        if (now - swept.toFile().lastModified() < Duration.ofDays(1).toMillis()) {
            return;
        }
        try (Stream<Path> sessions = Files.list(folder)) {
            for (Path session : sessions.filter(path -> now - path.toFile().lastModified() > KEPT.toMillis())
                    .toList()) {
                Files.deleteIfExists(session);
            }
        }
        Files.writeString(swept, "\n");
    }
}
