package dev.lorekeep.pages;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The latest results of work that is too slow for a page to wait for. They are made one at a time in the background,
 * only when asked for, and kept in memory alone.
 */
final class Snapshots<T> {
    private static final int MOST_KEPT = 32;
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    /** Slow work rests this many times as long as it took, so that a busy store does not keep a core on it. */
    private static final int REST = 5;

    /** @param stamp the state of the store when the work began */
    private record Made<T>(T value, Instant at, String stamp, long restsUntil) {}

    /** @param isBehind whether the store has changed since */
    record Snapshot<T>(T value, Instant at, boolean isBehind) {}

    /**
     * @param owner the same only for those who may see the same
     * @param stamp differs whenever the result might
     * @param isQuick whether the work is worth a short wait
     */
    record Wanted(String owner, String stamp, boolean isQuick, Instant now) {}

    private final Executor background;
    private final Map<String, Made<T>> made = new LinkedHashMap<>(MOST_KEPT, 1, true);
    private final Map<String, CompletableFuture<?>> underWay = new HashMap<>();
    private final Map<String, RuntimeException> failures = new HashMap<>();

    Snapshots(String name) {
        background = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().daemon().name("lorekeep " + name).factory());
    }

    /** Empty until the first is made. If the work failed, one call throws its failure and the next starts it again. */
    Optional<Snapshot<T>> get(Wanted wanted, Supplier<T> work) {
        CompletableFuture<?> running = startIfBehind(wanted, work);
        if (running != null && wanted.isQuick()) {
            running.copy()
                    .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        return peek(wanted);
    }

    /** Starts nothing. */
    synchronized Optional<Snapshot<T>> peek(Wanted wanted) {
        return Optional.ofNullable(made.get(wanted.owner()))
                .map(last ->
                        new Snapshot<>(last.value(), last.at(), !last.stamp().equals(wanted.stamp())));
    }

    private synchronized @Nullable CompletableFuture<?> startIfBehind(Wanted wanted, Supplier<T> work) {
        RuntimeException failure = failures.remove(wanted.owner());
        if (failure != null) {
            throw failure;
        }
        Made<T> last = made.get(wanted.owner());
        boolean isDue = last == null
                || (!last.stamp().equals(wanted.stamp())
                        && (wanted.isQuick() || System.nanoTime() - last.restsUntil() > 0));
        return isDue
                ? underWay.computeIfAbsent(
                        wanted.owner(), _ -> CompletableFuture.runAsync(() -> make(wanted, work), background))
                : null;
    }

    private void make(Wanted wanted, Supplier<T> work) {
        long start = System.nanoTime();
        try {
            T value = work.get();
            long end = System.nanoTime();
            keep(wanted.owner(), new Made<>(value, wanted.now(), wanted.stamp(), end + REST * (end - start)));
        } catch (RuntimeException e) {
            fail(wanted.owner(), e);
        }
    }

    private synchronized void keep(String owner, Made<T> result) {
        underWay.remove(owner);
        made.put(owner, result);
        if (made.size() > MOST_KEPT) {
            made.remove(made.keySet().iterator().next());
        }
    }

    private synchronized void fail(String owner, RuntimeException failure) {
        underWay.remove(owner);
        failures.put(owner, failure);
    }
}
