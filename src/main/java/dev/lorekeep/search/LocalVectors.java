package dev.lorekeep.search;

import dev.lorekeep.embedding.Model;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.lucene.internal.hppc.LongHashSet;
import org.apache.lucene.internal.hppc.LongIntHashMap;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The vectors of passages, by a hash of their text, shared by every process that uses the same model. An edit, a
 * restore or a rebuilt catalog thus embeds only text that is new. Pooled signs are held in memory and scanned.
 */
final class LocalVectors implements Vectors {
    private static final String FORMAT = "vectors-1-";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Path folder;
    private final Medium medium;
    private final Model model;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final Set<Long> damaged = ConcurrentHashMap.newKeySet();

    private @Nullable VectorFiles files;
    private LongIntHashMap offsets = new LongIntHashMap();
    private long[] records = new long[0];
    private int used;
    private @Nullable RowVectors rows;

    LocalVectors(Path index, Medium medium, Model model) {
        this.medium = medium;
        this.folder = index.resolve(folderName(model));
        this.model = model;
    }

    static String folderName(Model model) {
        return FORMAT + model.fingerprint();
    }

    @Override
    public int inTurn(Tasks.Task<Integer> work) throws IOException {
        try (ProcessLock turn = ProcessLock.tryAcquire(folder.resolveSibling(folder.getFileName() + ".backlog.lock"))) {
            return turn == null ? -1 : work.call();
        }
    }

    @Override
    public <T> T read(Table table, Read<T> read) throws IOException {
        return whenCurrent(() -> read.apply(passagesOf(table)));
    }

    /** Runs a read on every vector that any process has stored so far. */
    private <T> T whenCurrent(Tasks.Task<T> read) throws IOException {
        lock.readLock().lock();
        try {
            if (files != null && damaged.isEmpty() && !files.isOutdated() && !files.hasUnread()) {
                return read.call();
            }
        } finally {
            lock.readLock().unlock();
        }
        lock.writeLock().lock();
        try {
            reopen();
            lock.readLock().lock();
        } finally {
            lock.writeLock().unlock();
        }
        try {
            return read.call();
        } finally {
            lock.readLock().unlock();
        }
    }

    @Override
    public Optional<Centre> centre() throws IOException {
        return whenCurrent(() -> Optional.ofNullable(files).map(VectorFiles::centre));
    }

    @Override
    public void add(List<Made> made) throws IOException {
        Centre measured = centre().isEmpty() ? Centre.measure(model) : null;
        try (var _ = ProcessLock.acquire(writeLock(), PATIENCE)) {
            if (measured != null && centre().isEmpty()) {
                VectorFiles.create(folder, medium, measured);
            }
            whenCurrent(() -> {
                if (files != null) {
                    files.append(made);
                }
                return true;
            });
        }
    }

    @Override
    public void eraseAllBut(NoteIndex index) throws IOException {
        LongHashSet kept = index.read(
                catalog -> read(catalog.table(), vectors -> vectors.rows().liveKeys()));
        try (var _ = ProcessLock.acquire(writeLock(), PATIENCE);
                VectorFiles all = VectorFiles.open(folder, medium)) {
            if (all != null) {
                all.eraseAllBut(kept);
            }
        }
    }

    @Override
    public void clear() throws IOException {
        try (var _ = ProcessLock.acquire(writeLock(), PATIENCE)) {
            IOUtils.rm(folder);
        }
    }

    @Override
    public void close() throws IOException {
        lock.writeLock().lock();
        try {
            forget();
        } finally {
            lock.writeLock().unlock();
        }
    }

    private Path writeLock() {
        return folder.resolveSibling(folder.getFileName() + ".lock");
    }

    private void reopen() throws IOException {
        if (files != null && files.isOutdated()) {
            forget();
        }
        if (files == null) {
            files = VectorFiles.open(folder, medium);
        }
        if (!damaged.isEmpty()) {
            damaged.forEach(offsets::remove);
            damaged.clear();
            rows = null;
        }
        if (files != null) {
            int unread = files.unread();
            offsets.ensureCapacity(offsets.size() + unread);
            records = ArrayUtil.grow(
                    records, used + unread * (VectorFiles.SIGNS + files.centre().width()));
            files.readNew(this::hold);
        }
    }

    private void hold(long[] record) {
        records = ArrayUtil.grow(records, used + record.length);
        System.arraycopy(record, 0, records, used, record.length);
        offsets.put(record[VectorFiles.KEY], used + VectorFiles.SIGNS);
        used += record.length;
    }

    private void forget() throws IOException {
        IOUtils.close(files);
        files = null;
        rows = null;
        offsets = new LongIntHashMap();
        records = new long[0];
        used = 0;
    }

    private synchronized Passages passagesOf(Table table) throws IOException {
        if (rows == null || !rows.isFor(table)) {
            rows = new RowVectors(table, (_, text) -> text);
        }
        rows.update(used, key -> offsets.getOrDefault(key, RowVectors.NONE));
        return new Passages(rows);
    }

    private final class Passages implements PassageVectors {
        private final RowVectors rows;

        Passages(RowVectors rows) {
            this.rows = rows;
        }

        @Override
        public RowVectors rows() {
            return rows;
        }

        @Override
        public Held held() {
            return new Held(records, rows.offsets());
        }

        @Override
        public @Nullable Centre centre() {
            return files == null ? null : files.centre();
        }

        @Override
        public float pooledSimilarity(int passage, Probe probe, float floor) {
            int offset = rows.offset(passage);
            return offset == RowVectors.NONE ? Float.NaN : probe.similarity(records, offset, floor);
        }

        @Override
        public long @Nullable [] pooledSigns(int passage) {
            int offset = rows.offset(passage);
            if (offset == RowVectors.NONE || files == null) {
                return null;
            }
            return Arrays.copyOfRange(records, offset, offset + files.centre().width());
        }

        @Override
        public long @Nullable [] tokenSigns(int passage) throws IOException {
            int offset = rows.offset(passage);
            if (offset == RowVectors.NONE || files == null) {
                return null;
            }
            int record = offset - VectorFiles.SIGNS;
            long[] signs = files.tokens(
                    records[record + VectorFiles.TOKENS_START], (int) records[record + VectorFiles.TOKENS_LENGTH]);
            if (signs == null) {
                damaged.add(records[record + VectorFiles.KEY]);
            }
            return signs;
        }
    }
}
