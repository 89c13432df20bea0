package dev.lorekeep.pages;

import dev.lorekeep.note.Text;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Times and numbers as people read them, in the server's time zone. */
record Formats(Clock clock) {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM uuuu", Locale.ENGLISH);
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm", Locale.ENGLISH);
    private static final DateTimeFormatter EXACT =
            DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm:ss O", Locale.ENGLISH);
    private static final int RECENT_DAYS = 30;

    static String number(int number) {
        return String.format(Locale.ENGLISH, "%,d", number);
    }

    static String day(LocalDate date) {
        return DAY.format(date);
    }

    String day(Instant time) {
        return day(dateOf(time));
    }

    LocalDate dateOf(Instant time) {
        return LocalDate.ofInstant(time, clock.getZone());
    }

    /** For the template {@code time}: how long ago it was. */
    View ago(Instant time) {
        Duration since = Duration.between(time, clock.instant());
        if (since.toMinutes() < 0 || since.toDays() >= RECENT_DAYS) {
            return moment(time, day(time));
        }
        String span = since.toDays() > 0
                ? Text.count(since.toDays(), "day")
                : since.toHours() > 0 ? Text.count(since.toHours(), "hour") : Text.count(since.toMinutes(), "minute");
        return moment(time, since.toMinutes() == 0 ? "just now" : span + " ago");
    }

    /** For the template {@code time}: the hour and minute. */
    View timeOfDay(Instant time) {
        return moment(time, TIME.format(time.atZone(clock.getZone())));
    }

    private View moment(Instant time, String text) {
        return View.of("text", text)
                .with("iso", time.toString())
                .with("exact", EXACT.format(time.atZone(clock.getZone())));
    }
}
