package dev.lorekeep.note;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads ISO 8601 and the other unambiguous ways to spell a date. 01/02/2031 is refused, not guessed. */
public final class Times {
    private static final DateTimeFormatter WRITTEN = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final List<DateTimeFormatter> SPELLINGS = Stream.of(
                    "uuuu-M-d",
                    "uuuu/M/d",
                    "uuuu.M.d",
                    "uuuuMMdd",
                    "d MMMM uuuu",
                    "d MMM uuuu",
                    "d-MMM-uuuu",
                    "MMMM d[,] uuuu",
                    "MMM d[,] uuuu")
            .map(Times::withOptionalTime)
            .toList();

    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999Z");

    private Times() {}

    public static String format(Instant time) {
        return WRITTEN.format(time);
    }

    /** A time in a note, where a date alone means its start. */
    public static Instant start(String name, String text, ZoneId zone) {
        return parse(name, text, zone, LocalTime.MIN);
    }

    /** A time in a question, where a date alone means its end. */
    public static Instant end(String name, String text, ZoneId zone) {
        return parse(name, text, zone, LocalTime.MAX);
    }

    private static Instant parse(String name, String text, ZoneId zone, LocalTime timeOfBareDate) {
        DateTimeParseException failure = null;
        for (DateTimeFormatter spelling : SPELLINGS) {
            try {
                TemporalAccessor parsed = spelling.parse(text.strip());
                LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), timeOfBareDate);
                ZoneId stated = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
                LocalDate date = LocalDate.from(parsed);
                if (date.getYear() >= 0 && date.getYear() <= 9999) {
                    // West of Greenwich, the end of 9999 is in a year that could not be read back.
                    Instant instant = date.atTime(time).atZone(stated).toInstant();
                    return instant.isAfter(LAST) ? LAST : instant.isBefore(FIRST) ? FIRST : instant;
                }
            } catch (DateTimeParseException e) {
                failure = e;
            }
        }
        String message = name + " \"" + Text.shorten(Text.oneLine(text), 40)
                + "\" is not a clear date; write it like 2031-05-01 or 2031-05-01T09:30:00Z";
        throw failure == null ? ErrorCode.INVALID.because(message) : ErrorCode.INVALID.because(message, failure);
    }

    private static DateTimeFormatter withOptionalTime(String date) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(date)
                .optionalStart()
                .appendPattern("['T'][' ']")
                .append(DateTimeFormatter.ISO_LOCAL_TIME)
                .appendPattern("[' '][XXX][XX][X]")
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
