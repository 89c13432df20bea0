package dev.lorekeep.search;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Project;
import dev.lorekeep.store.Problem;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Look-ups among the notes of the newest commit, or of an earlier moment. Valid only inside {@link NoteIndex#read}. */
public final class Catalog {
    /** A note with the start of its text. */
    public record Listed(NoteEntry note, String opening, Place place) {}

    private final Table table;
    private final @Nullable BitSet moment;

    Catalog(Table table) {
        this(table, null);
    }

    private Catalog(Table table, @Nullable BitSet moment) {
        this.table = table;
        this.moment = moment;
    }

    /** The notes as the store had them then, forgotten ones included; with null, this catalog. */
    public Catalog asOf(@Nullable Instant time) throws IOException {
        return time == null ? this : new Catalog(table, Moment.revisionsAt(table, time));
    }

    public Journal journal() {
        return new Journal(table);
    }

    public LinkGraph links(Filter readable) {
        return new LinkGraph(this, readable);
    }

    public Optional<NoteEntry> byId(String id) throws IOException {
        return notes(rows(Keys.id(id))).stream().findFirst();
    }

    public Optional<NoteEntry> byPath(String path) throws IOException {
        return notes(rows(Keys.foldedPath(path))).stream()
                .filter(note -> note.path().equals(path))
                .findFirst();
    }

    /** Whether a note has this path in any letter case or Unicode form. */
    public boolean hasPathLike(String path) throws IOException {
        return table.has(Keys.foldedPath(path));
    }

    public boolean hasProject(Project project) throws IOException {
        return table.has(Keys.project(project));
    }

    /** The notes that keep this title from another note in the project. One that has ended or been replaced keeps none. */
    public List<NoteEntry> holdersOf(String title, Project project, Instant now) throws IOException {
        List<NoteEntry> holders = new ArrayList<>();
        for (NoteEntry note : titled(title)) {
            if (note.project().equals(project)
                    && !note.hasEnded(now)
                    && !isReplaced(note, Filter.holding(Set.of(project), now))) {
                holders.add(note);
            }
        }
        return holders;
    }

    /** The notes with this title in any letter case or Unicode form, in every project. */
    public List<NoteEntry> titled(String title) throws IOException {
        return notes(rows(Keys.title(title)));
    }

    /** The notes with this title in the filter's projects: those that hold, or if none does, the others. */
    public List<NoteEntry> answeringTo(String title, Filter filter) throws IOException {
        BitSet titled = rows(Keys.title(title));
        if (!titled.isEmpty()) {
            titled.and(within(filter));
        }
        BitSet holding = (BitSet) titled.clone();
        if (titled.cardinality() > 1) {
            keepHolding(holding, filter);
        }
        return notes(holding.isEmpty() ? titled : holding);
    }

    /** The notes with this text, in every project. Line ends and surrounding blanks do not count. */
    public List<NoteEntry> saying(String text) throws IOException {
        return notes(table.rows(Keys.text(text)));
    }

    /** The other notes whose files state this id. */
    public List<NoteEntry> handCopiesOf(String id) throws IOException {
        BitSet rows = table.rows(Keys.PROBLEM);
        rows.and(table.rows(Keys.NOTE));
        return notes(rows).stream()
                .filter(note -> note.isCopy() && id.equals(note.declaredId()))
                .toList();
    }

    /** The notes that say they supersede this one, whenever they hold. */
    public List<NoteEntry> successorsOf(String id) throws IOException {
        return notes(rows(Keys.supersedes(id)));
    }

    /** These ids, and those of all the notes that they supersede, directly or through others. */
    public Set<String> withPredecessors(Collection<String> ids) throws IOException {
        Set<String> all = new HashSet<>(ids);
        for (Deque<String> open = new ArrayDeque<>(ids); !open.isEmpty(); ) {
            int row = rows(Keys.id(open.pop())).nextSetBit(0);
            if (row >= 0) {
                Supersession.named(table.values(row)).stream().filter(all::add).forEach(open::push);
            }
        }
        return all;
    }

    /** Whether a successor hides the note from a read with this filter. */
    public boolean isReplaced(NoteEntry note, Filter filter) throws IOException {
        if (rows(Keys.supersedes(note.id())).isEmpty()) {
            return false;
        }
        BitSet single = rows(Keys.id(note.id()));
        removeReplaced(single, filter);
        return single.isEmpty();
    }

    /** The projects that have notes, in order. */
    public List<Project> projects() throws IOException {
        return table.keyed().after(Keys.PROJECT_PREFIX).stream()
                .map(Project::new)
                .toList();
    }

    public int count(Filter filter) throws IOException {
        return matching(filter).cardinality();
    }

    /** Every note that the filter covers, for upkeep. */
    public List<NoteEntry> all(Filter filter) throws IOException {
        return notes(matching(filter));
    }

    public long passageCount() {
        return table.passages();
    }

    /** The most recently changed notes that come after {@code place} and were changed at or after {@code since}. */
    public List<Listed> newest(Filter filter, @Nullable Instant since, Place place, int limit) throws IOException {
        return listed(place.next(
                table, matching(filter), Column.UPDATED, since == null ? Long.MIN_VALUE : since.toEpochMilli(), limit));
    }

    /** The most recently changed notes that the filter covers, and none of the others does. */
    public List<Listed> newestExcept(Filter filter, List<Filter> others, int limit) throws IOException {
        BitSet rows = matching(filter);
        for (Filter other : others) {
            rows.andNot(matching(other));
        }
        return listed(Place.TOP.next(table, rows, Column.UPDATED, Long.MIN_VALUE, limit));
    }

    private List<Listed> listed(List<Integer> rows) throws IOException {
        List<Listed> listed = new ArrayList<>();
        for (int row : rows) {
            listed.add(new Listed(
                    note(row),
                    passage(row + 1).text(),
                    new Place(table.column(Column.UPDATED)[row], table.column(Column.SEQUENCE)[row])));
        }
        return listed;
    }

    /** Notes among these that say nearly the same as the text. */
    public List<NoteEntry> similar(String text, Filter filter) throws IOException {
        return new NearDuplicates(this, text).among(filter);
    }

    /** Committed files that could not be read in full. */
    public List<Problem> problems() throws IOException {
        List<Problem> problems = new ArrayList<>();
        for (int row : table.rows(Keys.PROBLEM).stream().toArray()) {
            Map<String, String> values = table.values(row);
            String path = NoteEntry.required(values, "path");
            String reason = NoteEntry.required(values, "problem");
            if (!reason.isEmpty()) {
                problems.add(new Problem(path, ErrorCode.INVALID, reason));
            }
            Optional<NoteEntry> original = byId(values.getOrDefault("declared", ""));
            if (original.isPresent() && !original.get().path().equals(path)) {
                problems.add(new Problem(
                        path,
                        ErrorCode.EXISTS,
                        "it has the same id as " + original.get().path() + " and so goes by " + values.get("id")
                                + "; remove its id line"));
            }
        }
        return problems;
    }

    /** The rows of the notes that the filter covers. */
    BitSet matching(Filter filter) throws IOException {
        if (filter.asOf() != null && moment == null) {
            return asOf(filter.asOf()).matching(filter);
        }
        BitSet rows = within(filter);
        Filter.Labels labels = filter.labels();
        for (String tag : labels.tags()) {
            rows.and(rows(Keys.tag(tag)));
        }
        if (labels.kind() != null) {
            rows.and(rows(Keys.kind(labels.kind())));
        }
        if (labels.project() != null) {
            rows.and(rows(Keys.project(labels.project())));
        }
        if (labels.onlyPinned()) {
            rows.and(rows(Keys.PINNED));
        }
        if (labels.onlyWritten()) {
            rows.andNot(rows(Keys.TRANSCRIPT));
        }
        keepHolding(rows, filter);
        return rows;
    }

    void keepHolding(BitSet rows, Filter filter) throws IOException {
        keepInPeriod(rows, filter);
        removeReplaced(rows, filter);
    }

    /** The rows of this catalog's revisions that have the key. */
    BitSet rows(String key) throws IOException {
        BitSet rows = table.rows(key);
        if (moment != null) {
            rows.or(table.rows(Keys.past(key)));
            rows.and(moment);
        }
        return rows;
    }

    Table table() {
        return table;
    }

    NoteEntry note(int row) throws IOException {
        return NoteEntry.of(table.values(row));
    }

    Passage passage(int row) throws IOException {
        return Passage.of(table.values(row));
    }

    List<NoteEntry> notes(BitSet rows) throws IOException {
        List<NoteEntry> notes = new ArrayList<>();
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            notes.add(note(row));
        }
        return notes;
    }

    private BitSet within(Filter filter) throws IOException {
        if (filter.projects() == null) {
            return rows(Keys.NOTE);
        }
        Set<String> keys = filter.projects().stream().map(Keys::project).collect(Collectors.toSet());
        BitSet rows = table.keyed().withAny(keys);
        if (moment != null) {
            rows.or(table.keyed().withAny(keys.stream().map(Keys::past).collect(Collectors.toSet())));
            rows.and(moment);
        }
        return rows;
    }

    private void removeReplaced(BitSet rows, Filter filter) throws IOException {
        BitSet successors = filter.validAt() == null ? new BitSet() : rows(Keys.SUCCESSOR);
        if (!successors.isEmpty()) {
            successors.and(within(filter));
            keepInPeriod(successors, filter);
            BitSet guarded = filter.seal() == null ? new BitSet() : rows(Keys.project(Project.GLOBAL));
            guarded.and(rows);
            table.supersession(successors).removeReplaced(rows);
            if (filter.seal() != null && !guarded.isEmpty()) {
                successors.and(within(Filter.everythingIn(filter.seal().overriders())));
                table.supersession(successors).removeReplaced(guarded);
                rows.or(guarded);
            }
        }
    }

    private void keepInPeriod(BitSet rows, Filter filter) throws IOException {
        Instant validAt = filter.validAt();
        BitSet doubtful = filter.isNow() ? rows(Keys.TIMED) : rows;
        if (validAt == null || !doubtful.intersects(rows)) {
            return;
        }
        long time = validAt.toEpochMilli();
        long[] from = table.column(Column.VALID_FROM);
        long[] to = table.column(Column.VALID_TO);
        long[] created = filter.isNow() ? from : table.column(Column.CREATED);
        for (int row = doubtful.nextSetBit(0); row >= 0; row = doubtful.nextSetBit(row + 1)) {
            long start = from[row] != 0 ? from[row] : created[row];
            if ((start != 0 && time < start) || (to[row] != 0 && time >= to[row])) {
                rows.clear(row);
            }
        }
    }
}
