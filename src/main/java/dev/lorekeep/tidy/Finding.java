package dev.lorekeep.tidy;

import dev.lorekeep.note.Times;
import dev.lorekeep.search.NoteEntry;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that {@code tidy} suggests looking at.
 *
 * @param evidence why, in a sentence
 * @param advice how to settle it, with the command
 * @param safe whether {@code --apply} settles it, by merging the other notes into the first
 */
public record Finding(String kind, List<Mention> notes, String evidence, String advice, boolean safe) {
    public static final String CONFLICT = "conflict";
    public static final String CONTRADICTION = "contradiction";
    public static final String DUPLICATE = "duplicate";
    public static final String BROKEN_LINK = "broken_link";
    public static final String UNLINKED = "unlinked";
    public static final String STALE = "stale";

    /** A note that a finding is about. */
    public record Mention(
            String id,
            String title,
            String project,
            String updatedAt,
            @Nullable String excerpt) {
        static Mention of(NoteEntry note, @Nullable String excerpt) {
            return new Mention(
                    note.id(), note.title(), note.project().label(), Times.format(note.updatedAt()), excerpt);
        }
    }

    static Finding of(String kind, List<Survey.Item> notes, String evidence, String advice) {
        return new Finding(kind, notes.stream().map(Survey.Item::mention).toList(), evidence, advice, false);
    }

    /** The command that drops a note. Forgetting a successor would bring back the notes that only it replaces. */
    static String dropping(Survey.Item dropped, String keptId, List<String> keptSupersedes) {
        return keptSupersedes.containsAll(dropped.fields().supersedes())
                ? "lorekeep forget " + dropped.id()
                : superseding(dropped, keptId, keptSupersedes);
    }

    static String dropping(Survey.Item dropped, Survey.Item kept) {
        return dropping(dropped, kept.id(), kept.fields().supersedes());
    }

    /** The flag replaces the whole list, so it repeats what the successor supersedes already. */
    static String superseding(Survey.Item older, String successorId, List<String> already) {
        return "lorekeep edit " + successorId + " --supersedes "
                + Stream.concat(already.stream(), Stream.of(older.id()))
                        .distinct()
                        .collect(Collectors.joining(","));
    }

    Finding withFirst(int most) {
        return new Finding(kind, notes.stream().limit(most).toList(), evidence, advice, safe);
    }
}
