package dev.lorekeep.tidy;

import dev.lorekeep.note.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;

/** Finds the notes that nobody has changed for long, oldest first. A pin or an end date shows that someone decided. */
final class UnchangedNotes {
    private static final Duration LONG = Duration.ofDays(180);

    private UnchangedNotes() {}

    static List<Finding> find(Survey survey) {
        Instant now = survey.workspace().clock().instant();
        return survey.notes().stream()
                .filter(note -> !note.fields().pinned() && note.fields().validTo() == null)
                .filter(note -> note.entry().updatedAt().isBefore(now.minus(LONG)))
                .sorted(Comparator.comparing(note -> note.entry().updatedAt()))
                .map(note -> Finding.of(
                        Finding.STALE,
                        List.of(note),
                        "Unchanged for "
                                + Text.count(
                                        Duration.between(note.entry().updatedAt(), now)
                                                .toDays(),
                                        "day") + ".",
                        "If it no longer holds: lorekeep edit " + note.id() + " --valid-to "
                                + LocalDate.ofInstant(
                                        now, survey.workspace().clock().getZone())))
                .toList();
    }
}
