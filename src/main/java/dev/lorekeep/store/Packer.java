package dev.lorekeep.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.ProcessLock;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.eclipse.jgit.internal.storage.file.ObjectDirectory;
import org.eclipse.jgit.internal.storage.file.Pack;
import org.eclipse.jgit.internal.storage.file.PackIndex;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.EmptyProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.jspecify.annotations.Nullable;

/**
 * Packs the commits made since it last ran, and now and then merges the newest packs, so that its cost follows what
 * was written rather than the size of the store. It needs no write lock: a file is deleted only once a flushed pack
 * holds all its objects, and readers look for new packs when they miss.
 */
final class Packer {
    // One of the 256 object folders stands for all: this many in it mean about 1,500 loose objects.
    private static final String SAMPLE_FOLDER = "17";
    private static final int DUE_AT = 6;
    private static final int MOST_RECEIVED = 24;
    private static final int MERGED_AT_ONCE = 8;
    private static final int MOST_OBJECTS_MERGED = 60_000;

    /** A pack of ours, with the commits after the previous one's tip. */
    private record Run(String pack, ObjectId tip, long objects) {
        static Run parse(String line) {
            String[] parts = line.split(" ", -1);
            return new Run(parts[0], ObjectId.fromString(parts[1]), Long.parseLong(parts[2]));
        }

        String line() {
            return pack + " " + tip.name() + " " + objects;
        }
    }

    private final Repository repository;
    private final ObjectDirectory database;
    private final History history;
    private final Path state;
    private final ReceivedPacks received;
    private volatile boolean stopped;

    Packer(Repository repository, History history, Path state) {
        this.repository = repository;
        this.database = (ObjectDirectory) repository.getObjectDatabase();
        this.history = history;
        this.state = state;
        received = new ReceivedPacks(repository.getDirectory().toPath());
    }

    void stop() {
        stopped = true;
    }

    void packIfDue() throws IOException {
        if (Disk.list(objects().resolve(SAMPLE_FOLDER)).size() >= DUE_AT
                || received.names().size() >= MOST_RECEIVED) {
            pack();
        }
    }

    /** Does nothing while another process packs. */
    void pack() throws IOException {
        try (ProcessLock lock = ProcessLock.tryAcquire(state.resolve("pack.lock"))) {
            ObjectId head = history.tip().commit();
            if (lock != null && head != null) {
                pack(head);
            }
        } catch (IOException e) {
            if (!stopped) {
                throw e;
            }
        }
    }

    /** Replaces every pack and loose object. Writers wait only while what they wrote meanwhile is packed. */
    void keepOnlyReachable(Store store) throws IOException {
        try (var _ = ProcessLock.acquire(state.resolve("pack.lock"), Duration.ofMinutes(5))) {
            ObjectId head = history.tip().commit();
            Set<ObjectId> tips = tips(head);
            Pack bulk = write(tips, Set.of(), true);
            store.write(_ -> {
                List<String> kept = Stream.of(bulk, write(tips(history.tip().commit()), tips, false))
                        .filter(Objects::nonNull)
                        .map(pack -> "pack-" + pack.getPackName())
                        .toList();
                writeRuns(
                        bulk == null || head == null
                                ? List.of()
                                : List.of(new Run(
                                        bulk.getPackName(),
                                        head,
                                        bulk.getIndex().getObjectCount())));
                for (Path folder : Disk.list(objects())) {
                    for (Path file : folder.endsWith("info") ? List.<Path>of() : Disk.list(folder)) {
                        if (!kept.contains(FileNames.stem(file.getFileName().toString()))) {
                            Files.deleteIfExists(file);
                        }
                    }
                }
                database.close(); // or else it would go on reading the packs that it has open
                return true;
            });
        }
    }

    private Set<ObjectId> tips(@Nullable ObjectId head) throws IOException {
        Set<ObjectId> tips = new HashSet<>(head == null ? Set.of() : Set.of(head));
        for (Ref ref : repository.getRefDatabase().getRefsByPrefix(Constants.R_REFS)) {
            Optional.ofNullable(ref.getObjectId()).ifPresent(tips::add);
        }
        return tips;
    }

    private void writeRuns(List<Run> runs) throws IOException {
        Path list = Files.write(
                state.resolve("packs.new"), runs.stream().map(Run::line).toList());
        Disk.flush(list);
        Files.move(list, state.resolve("packs"), ATOMIC_MOVE);
    }

    private void pack(ObjectId head) throws IOException {
        List<String> arrivals = received.names();
        List<Run> runs = readRuns();
        if (!runs.isEmpty() && runs.getLast().tip().equals(head)) {
            return;
        }
        int kept = runs.size() - mergeable(runs);
        List<Run> replaced = List.copyOf(runs.subList(kept, runs.size()));
        runs.subList(kept, runs.size()).clear();
        Pack pack = write(
                Set.of(head), runs.isEmpty() ? Set.of() : Set.of(runs.getLast().tip()), false);
        if (pack == null) {
            return;
        }
        runs.add(new Run(pack.getPackName(), head, pack.getIndex().getObjectCount()));
        writeRuns(runs);
        List<Pack> survivors = new ArrayList<>(database.getPacks());
        survivors.removeIf(old -> !old.getPackName().equals(pack.getPackName())
                && replaced.stream().anyMatch(run -> run.pack().equals(old.getPackName())));
        survivors.removeIf(old -> !old.getPackFile().exists());
        deleteLooseObjectsIn(survivors);
        for (Run run : replaced) {
            deleteIfCovered(run.pack(), survivors);
        }
        // One that the runs do not cover holds what was never merged, and is left to git gc.
        survivors.removeIf(old -> runs.stream().noneMatch(run -> run.pack().equals(old.getPackName())));
        for (String name : arrivals) {
            deleteIfCovered(name, survivors);
            received.remove(name);
        }
    }

    /** How many of the newest packs to merge: none until enough of them are about as small as the last. */
    private static int mergeable(List<Run> runs) {
        int count = 0;
        long objects = 0;
        for (Run run : runs.reversed()) {
            if ((count > 0 && run.objects() > 3 * objects) || objects + run.objects() > MOST_OBJECTS_MERGED) {
                break;
            }
            objects += run.objects();
            count++;
        }
        return count >= MERGED_AT_ONCE ? count : 0;
    }

    private List<Run> readRuns() throws IOException {
        List<Run> runs = new ArrayList<>();
        for (String line :
                Files.exists(state.resolve("packs")) ? Files.readAllLines(state.resolve("packs")) : List.<String>of()) {
            Run run = Run.parse(line);
            if (database.has(run.tip())) {
                runs.add(run);
            }
        }
        return runs;
    }

    private @Nullable Pack write(Set<ObjectId> tips, Set<ObjectId> packedBefore, boolean isRewritten)
            throws IOException {
        PackConfig config = new PackConfig(repository);
        config.setThreads(1);
        config.setCompressionLevel(Deflater.BEST_SPEED);
        config.setDeltaSearchWindowSize(3);
        config.setDeltaCacheSize(4 << 20);
        config.setDeltaBaseAsOffset(true);
        config.setBuildBitmaps(false);
        // JGit takes an object that is whole in a pack for one that has no delta, but a rewritten history is all whole.
        config.setReuseDeltas(!isRewritten);
        EmptyProgressMonitor untilStopped = new EmptyProgressMonitor() {
            @Override
            public boolean isCancelled() {
                return stopped;
            }
        };
        Path newPack = state.resolve("new.pack");
        Path newIndex = state.resolve("new.idx");
        try (ObjectReader reader = repository.newObjectReader();
                PackWriter writer = new PackWriter(config, reader)) {
            writer.setUseBitmaps(false);
            writer.preparePack(untilStopped, tips, packedBefore);
            if (writer.getObjectCount() == 0) {
                return null;
            }
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(newPack))) {
                writer.writePack(untilStopped, untilStopped, out);
            }
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(newIndex))) {
                writer.writeIndex(out);
            }
            Disk.flush(newPack);
            Disk.flush(newIndex);
            String name = writer.computeName().name();
            if (Files.notExists(packFile(name, "idx"))) {
                Files.createDirectories(database.getPackDirectory().toPath());
                Files.move(newPack, packFile(name, "pack"), ATOMIC_MOVE);
                Files.move(newIndex, packFile(name, "idx"), ATOMIC_MOVE);
                Disk.flushFolder(database.getPackDirectory().toPath());
            }
            return database.openPack(packFile(name, "pack").toFile());
        } finally {
            Files.deleteIfExists(newPack);
            Files.deleteIfExists(newIndex);
        }
    }

    private void deleteLooseObjectsIn(List<Pack> packs) throws IOException {
        for (Path folder : Disk.list(objects())) {
            for (Path file : folder.getFileName().toString().length() == 2 ? Disk.list(folder) : List.<Path>of()) {
                String id = folder.getFileName().toString() + file.getFileName();
                if (ObjectId.isId(id) && anyHolds(packs, ObjectId.fromString(id))) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private void deleteIfCovered(String name, List<Pack> survivors) throws IOException {
        if (Files.notExists(packFile(name, "idx"))
                || survivors.stream().anyMatch(pack -> pack.getPackName().equals(name))) {
            return;
        }
        for (PackIndex.MutableEntry entry : PackIndex.open(packFile(name, "idx").toFile())) {
            if (!anyHolds(survivors, entry.toObjectId())) {
                return;
            }
        }
        Files.deleteIfExists(packFile(name, "idx"));
        Files.deleteIfExists(packFile(name, "pack"));
    }

    private static boolean anyHolds(List<Pack> packs, ObjectId id) throws IOException {
        for (Pack pack : packs) {
            if (pack.hasObject(id)) {
                return true;
            }
        }
        return false;
    }

    private Path objects() {
        return database.getDirectory().toPath();
    }

    private Path packFile(String name, String extension) {
        return database.getPackDirectory().toPath().resolve("pack-" + name + "." + extension);
    }
}
