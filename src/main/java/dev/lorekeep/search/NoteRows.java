package dev.lorekeep.search;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.store.History;
import dev.lorekeep.store.Version;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.internal.hppc.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a row for every revision, followed by its passages. Those of the target commit's files are current. All
 * others are past: they have keys and terms of their own, so that only a question about the past meets them.
 */
final class NoteRows {
    /** A past revision with more passages holds only those that the note's other past revisions lack. */
    private static final int MOST_COPIED = 8;

    record Parsed(Version version, String revision, Note note) {}

    private final Table table;
    private final History history;
    private final ZoneId zone;

    NoteRows(Table table, History history, ZoneId zone) {
        this.table = table;
        this.history = history;
        this.zone = zone;
    }

    /** Null for a file that cannot be a note, which is put down as a problem. */
    @Nullable
    Parsed read(Version version) throws IOException {
        try {
            return parse(version);
        } catch (LorekeepException e) {
            if (isInTarget(version)) {
                retire(version.path());
                table.add(new Row()
                        .key(Keys.file(version.path()))
                        .key(Keys.PROBLEM)
                        .value("path", version.path())
                        .value("problem", "it is committed but left out of results: " + e.reason()));
            }
            return null;
        }
    }

    void add(JournalEntry change, Note note) throws IOException {
        NoteEntry entry = change.note();
        Optional<NoteEntry> holder =
                isInTarget(entry.version()) ? new Catalog(table).byPath(entry.path()) : Optional.empty();
        // Two machines may have made the same file, and the newer change stands whichever arrived first.
        boolean isOvertaken = holder.isPresent()
                && holder.get().id().equals(entry.id())
                && !new Journal(table).latest(entry.id()).orElseThrow().equals(change)
                && holder.get().version().equals(entry.version());
        if (isInTarget(entry.version()) && !isOvertaken) {
            retire(entry.path());
            addCurrent(entry, note, change.sequence());
        } else {
            addPast(entry, note, change.sequence());
        }
    }

    /** Makes past whatever is current at this path. */
    void retire(String path) throws IOException {
        int row = table.rows(Keys.file(path)).nextSetBit(0);
        Map<String, String> values = row < 0 ? Map.of() : table.values(row);
        if (values.containsKey("id")) {
            NoteEntry entry = NoteEntry.of(values);
            addPast(entry, parse(entry.version()).note(), Long.parseLong(NoteEntry.required(values, "sequence")));
        }
        if (row >= 0) {
            table.delete(Keys.file(path));
        }
    }

    private Parsed parse(Version version) throws IOException {
        byte[] bytes = history.read(version);
        return new Parsed(version, Hashes.revision(bytes), Note.read(version.path(), NoteFile.parse(bytes), zone));
    }

    private boolean isInTarget(Version version) throws IOException {
        return version.equals(history.file(table.position().target(), version.path()));
    }

    private void addCurrent(NoteEntry entry, Note note, long sequence) {
        List<Passage> passages = Passage.split(note);
        String file = Keys.file(entry.path());
        Row row = row(entry, note, sequence, passages.size()).key(file).key(Keys.text(note.text()));
        keys(entry, note, row).forEach(row::key);
        if (entry.isCopy() || !note.problems().isEmpty()) {
            row.key(Keys.PROBLEM).value("problem", String.join("; ", note.problems()));
        }
        table.add(row);
        passages.forEach(passage -> table.add(passage.row(false).key(file)));
    }

    private void addPast(NoteEntry entry, Note note, long sequence) throws IOException {
        List<Passage> all = Passage.split(note);
        List<Passage> own = new ArrayList<>(all);
        if (all.size() > MOST_COPIED) {
            LongHashSet kept = Borrowed.heldFor(table, entry.id());
            own.subList(1, own.size()).removeIf(passage -> kept.contains(passage.hash()));
        }
        Row row = row(entry, note, sequence, own.size());
        keys(entry, note, row).forEach(key -> row.key(Keys.past(key)));
        if (own.size() < all.size()) {
            row.key(Keys.BORROWS).value("passages", Borrowed.list(all));
        }
        table.add(row);
        own.forEach(passage -> table.add(passage.row(true)));
    }

    private static Row row(NoteEntry entry, Note note, long sequence, int passages) {
        return entry.row()
                .value("sequence", sequence)
                .number(Column.PASSAGES, passages)
                .number(Column.SEQUENCE, sequence)
                .number(Column.NOTE, Keys.number(entry.id()))
                .number(Column.PROJECT, Keys.number(entry.project()))
                .number(Column.ASKS, note.text().contains("?") ? 1 : 0)
                .number(
                        Column.SOURCE,
                        note.source() == null
                                ? 0
                                : Hashes.number(entry.project().name() + " " + note.source()))
                .time(Column.CREATED, entry.createdAt())
                .time(Column.UPDATED, entry.updatedAt())
                .time(Column.VALID_FROM, note.validFrom())
                .time(Column.VALID_TO, note.validTo());
    }

    /** What a revision is found by. The row gains the values that go with those keys. */
    private static Set<String> keys(NoteEntry entry, Note note, Row row) {
        Set<String> keys = new HashSet<>(List.of(
                Keys.NOTE,
                Keys.foldedPath(entry.path()),
                Keys.id(entry.id()),
                Keys.project(entry.project()),
                Keys.title(entry.title())));
        note.tags().forEach(tag -> keys.add(Keys.tag(tag)));
        if (note.kind() != null) {
            keys.add(Keys.kind(note.kind()));
        }
        if (note.validFrom() != null || note.validTo() != null) {
            keys.add(Keys.TIMED);
        }
        if (note.pinned()) {
            keys.add(Keys.PINNED);
        }
        Supersession.describe(entry, note, row, keys);
        LinkGraph.describe(entry, note, row, keys);
        return keys;
    }
}
