package dev.lorekeep.search;

import dev.lorekeep.embedding.Embedder;
import dev.lorekeep.embedding.Embedding;
import dev.lorekeep.embedding.Model;
import dev.lorekeep.note.Project;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.Gatherers;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Makes the vectors that passages still lack, newest first. It holds no lock that a search needs while the model
 * runs, and uses more than one core only while no request is being served.
 */
public final class Backlog implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Backlog.class);
    private static final int ROUND = 64;
    private static final int WORTH_A_WAIT = 16;
    private static final int USUAL_PASSAGES = 4;
    private static final Duration QUIET = Duration.ofMillis(40);
    private static final Duration WAIT_FOR_OTHER_PROCESS = Duration.ofMillis(400);
    private static final Duration SHORTEST_RETRY = Duration.ofSeconds(4);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

    private record Source(String text, Project project) {}

    private final NoteIndex index;
    private final Vectors vectors;
    private final Model model;
    private final Chore background;
    private volatile long busyUntil = System.nanoTime();
    private volatile @Nullable String failure;
    private volatile boolean closed;
    private volatile boolean isUnderWay;
    private Duration retry = SHORTEST_RETRY;

    Backlog(NoteIndex index, Vectors vectors, Model model) {
        this.index = index;
        this.vectors = vectors;
        this.model = model;
        background = new Chore("embedding", QUIET, Duration.ofSeconds(2), this::workInBackground);
    }

    /** Has the background look for work, once requests pause. */
    public void wake() {
        background.request();
    }

    /** Says that a request is being served. */
    public void giveWay() {
        busyUntil = System.nanoTime() + QUIET.toNanos();
    }

    /** Why the background's last try failed, if it did. */
    public @Nullable String failure() {
        return failure;
    }

    public int passages() throws IOException {
        return index.read(catalog ->
                vectors.read(catalog.table(), view -> view.rows().lacking().cardinality()));
    }

    /** Works through everything now, reporting how many passages are left. It takes turns with other processes. */
    public void finish(IntConsumer left) throws IOException {
        for (int count = passages(); count > 0 && !closed; count = passages()) {
            left.accept(count);
            if (roundInTurn() < 0) {
                LockSupport.parkNanos(WAIT_FOR_OTHER_PROCESS.toNanos());
            }
        }
        left.accept(0);
    }

    /** Makes one note's vectors now. It does not wait for a turn, since another process may have hours of work. */
    public void finish(String id) throws IOException {
        while (index.read(catalog -> vectors.read(
                        catalog.table(),
                        view -> view.rows().notesAwaiting(catalog.table().rows(Keys.id(id)))))
                > 0) {
            round();
        }
    }

    /** Embeds the newest few passages that need it now, without waiting for a turn. Returns how many there were. */
    public int round() throws IOException {
        return round(ROUND);
    }

    /** Makes about as many vectors now as that many of the newest notes need. */
    public void finishNewest(int notes) throws IOException {
        for (int left = notes * USUAL_PASSAGES; left > 0; left -= ROUND) {
            round(Math.min(left, ROUND));
        }
    }

    /**
     * Until the model has loaded the background can do nothing, so a process's first search would miss the notes that
     * were saved just before, or just as the last server stopped. If they are few, this makes their vectors now.
     */
    void finishFewAtStart() throws IOException {
        if (isUnderWay) {
            return;
        }
        int lacking = passages();
        if (lacking > 0 && lacking <= WORTH_A_WAIT) {
            try {
                round(WORTH_A_WAIT);
            } catch (IOException e) {
                LOG.debugf("Keywords stand in for new vectors: %s", e.getMessage());
            }
        }
        isUnderWay = lacking > 0 || vectors.centre().isPresent();
    }

    private synchronized int round(int most) throws IOException {
        Map<Long, Source> texts = index.read(catalog -> vectors.read(catalog.table(), view -> {
            Map<Long, Source> found = new LinkedHashMap<>();
            BitSet lacking = currentFirst(catalog.table(), view.rows().lacking());
            for (int row = lacking.length() - 1;
                    row >= 0 && found.size() < most;
                    row = lacking.previousSetBit(row - 1)) {
                found.put(
                        view.rows().key(row),
                        new Source(
                                catalog.passage(row).forModel(),
                                catalog.note(catalog.table().noteOf(row)).project()));
            }
            return found;
        }));
        if (!texts.isEmpty()) {
            embed(texts);
        }
        return texts.size();
    }

    /** Waits for the text in hand, and keeps what was made so far. */
    @Override
    public void close() {
        closed = true;
        background.close();
    }

    /** Past revisions wait until today's notes are done. */
    private static BitSet currentFirst(Table table, BitSet lacking) throws IOException {
        BitSet current = new BitSet();
        for (int row = lacking.length() - 1, found = 0;
                row >= 0 && found < 2 * ROUND;
                row = lacking.previousSetBit(row - 1)) {
            if (table.column(Column.LENGTH)[row] >= 0) {
                current.set(row);
                found++;
            }
        }
        return current.isEmpty() ? lacking : current;
    }

    private void workInBackground() {
        try {
            int embedded;
            Optional<Duration> again;
            do {
                again = vectors.refresh(index);
                embedded = roundInTurn();
            } while (embedded == ROUND && !closed);
            failure = null;
            retry = SHORTEST_RETRY;
            if (embedded != 0) {
                background.requestIn(embedded < 0 ? WAIT_FOR_OTHER_PROCESS : QUIET);
            } else {
                again.ifPresent(background::requestIn);
            }
        } catch (IOException e) {
            if (failure == null && !closed) {
                LOG.warnf("No vectors from %s: %s", model.name(), e.getMessage());
            }
            failure = String.valueOf(e.getMessage());
            background.requestIn(retry);
            retry = retry.compareTo(LONGEST_RETRY) < 0 && !(e instanceof VectorDatabase.Unavailable)
                    ? retry.multipliedBy(2)
                    : retry;
        }
    }

    /** Negative when it is another process's turn. */
    private int roundInTurn() throws IOException {
        return passages() == 0 ? 0 : vectors.inTurn(this::round);
    }

    private void embed(Map<Long, Source> texts) throws IOException {
        Embedder embedder = model.embedder();
        Queue<List<Map.Entry<Long, Source>>> batches = new ConcurrentLinkedQueue<>(texts.entrySet().stream()
                .gather(Gatherers.windowFixed(embedder.batchSize()))
                .toList());
        Queue<Vectors.Made> made = new ConcurrentLinkedQueue<>();
        List<Chore.Work> workers = new ArrayList<>();
        for (int i = 0; i < Math.min(embedder.parallelism(), batches.size()); i++) {
            boolean givesWay = i > 0;
            workers.add(() -> work(batches, made, givesWay));
        }
        try {
            Tasks.together(workers);
        } finally {
            if (!made.isEmpty()) {
                vectors.add(List.copyOf(made));
            }
        }
    }

    private void work(Queue<List<Map.Entry<Long, Source>>> batches, Queue<Vectors.Made> made, boolean givesWay)
            throws IOException {
        while (!closed && !batches.isEmpty()) {
            if (givesWay && busyUntil - System.nanoTime() > 0) {
                LockSupport.parkNanos(QUIET.toNanos() / 4);
                continue;
            }
            List<Map.Entry<Long, Source>> batch = batches.poll();
            if (batch != null) {
                List<Embedding> embeddings = model.embedPassages(
                        batch.stream().map(text -> text.getValue().text()).toList());
                for (int i = 0; i < batch.size(); i++) {
                    made.add(new Vectors.Made(
                            batch.get(i).getKey(), batch.get(i).getValue().project(), embeddings.get(i)));
                }
            }
        }
    }
}
