package dev.lorekeep.http;

import dev.lorekeep.memory.Caller;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Settings;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Each user's share of this replica, so that one agent in a loop cannot take it from the others. */
final class Allowances {
    private static final int AT_ONCE = 32;

    private record Allowance(Bucket requests, Bucket bytes, Semaphore underWay) {}

    private final int requestsAMinute;
    private final long bytesADay;
    // Only members get an entry, so it is as large as the team.
    private final Map<String, Allowance> byUser = new ConcurrentHashMap<>();

    Allowances(Settings settings) {
        requestsAMinute = settings.number(Settings.Key.TEAM_RATE, 1_200, 1, 100_000_000);
        bytesADay = (long) settings.number(Settings.Key.TEAM_UPLOAD, 100, 1, 1_000_000) << 20;
    }

    /** Fails with a {@link Refusal}, or counts the request until it ends. */
    void begin(RoutingContext request, Caller caller) {
        Allowance allowance = of(caller);
        if (allowance != null) {
            take(allowance.requests(), 1, "you have made over " + requestsAMinute + " requests in a minute");
            // Vert.x calls no end handler that comes after the client has left, as it may while its token is checked.
            if (request.response().closed()) {
                return;
            }
            if (!allowance.underWay().tryAcquire()) {
                throw tooMany("you have " + AT_ONCE + " requests under way", 1);
            }
            request.addEndHandler(_ -> allowance.underWay().release());
        }
    }

    void write(Caller caller, long bytes) {
        Allowance allowance = of(caller);
        if (allowance != null && bytes > 0) {
            take(
                    allowance.bytes(),
                    Math.min(bytes, bytesADay),
                    "you have written over " + (bytesADay >> 20) + " MiB in a day");
        }
    }

    private @Nullable Allowance of(Caller caller) {
        return caller.user() == null
                ? null
                : byUser.computeIfAbsent(
                        caller.user().key(),
                        _ -> new Allowance(
                                bucket(requestsAMinute, Duration.ofMinutes(1)),
                                bucket(bytesADay, Duration.ofDays(1)),
                                new Semaphore(AT_ONCE)));
    }

    private static Bucket bucket(long size, Duration period) {
        return Bucket.builder()
                .addLimit(limit -> limit.capacity(size).refillGreedy(size, period))
                .build();
    }

    private static void take(Bucket bucket, long amount, String why) {
        ConsumptionProbe probe = bucket.tryConsumeAndReturnRemaining(amount);
        if (!probe.isConsumed()) {
            throw tooMany(why, 1 + TimeUnit.NANOSECONDS.toSeconds(probe.getNanosToWaitForRefill()));
        }
    }

    private static Refusal tooMany(String why, long seconds) {
        return new Refusal(
                429,
                ErrorCode.UNAVAILABLE,
                why + "; try again in " + Text.count(seconds, "second"),
                Map.of("Retry-After", String.valueOf(seconds)));
    }
}
