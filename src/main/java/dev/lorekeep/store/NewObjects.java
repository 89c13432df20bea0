package dev.lorekeep.store;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.system.Chore;
import dev.lorekeep.system.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.internal.storage.file.ObjectDirectory;
import org.eclipse.jgit.internal.storage.file.PackInserter;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** The objects of one commit, named first and written afterwards, so that their flushes can overlap. */
final class NewObjects {
    private static final int MOST_LOOSE = 24;

    private final Map<ObjectId, ObjectLoader> objects = new LinkedHashMap<>();

    private final Coding coding;
    private long weight;

    NewObjects(Coding coding) {
        this.coding = coding;
    }

    static ObjectId blobId(byte[] bytes) {
        return idOf(Constants.OBJ_BLOB, bytes);
    }

    ObjectId add(int type, byte[] plain) {
        return coding.insert(type, plain, this::addStored);
    }

    ObjectId addStored(int type, byte[] bytes) {
        ObjectId id = idOf(type, bytes);
        weight += bytes.length;
        objects.put(id, new ObjectLoader.SmallObject(type, bytes));
        return id;
    }

    /** @param tree null for an empty one */
    ObjectId addCommit(@Nullable ObjectId tree, List<ObjectId> parents, Attribution attribution, String subject)
            throws IOException {
        return addCommit(tree, parents, attribution.author(), attribution.author(), attribution.message(subject));
    }

    ObjectId addCommit(
            @Nullable ObjectId tree, List<ObjectId> parents, PersonIdent author, PersonIdent committer, String message)
            throws IOException {
        CommitBuilder builder = new CommitBuilder();
        builder.setTreeId(tree == null ? add(Constants.OBJ_TREE, new byte[0]) : tree);
        builder.setParentIds(parents);
        builder.setAuthor(author);
        builder.setCommitter(committer);
        builder.setMessage(message);
        return add(Constants.OBJ_COMMIT, builder.build());
    }

    long weight() {
        return weight;
    }

    /** As they are stored. */
    byte[] bytes(ObjectId id) {
        return Objects.requireNonNull(objects.get(id)).getCachedBytes();
    }

    /** Pieces of work that may run side by side, and that together put every object on the disk. */
    List<Chore.Work> writes(Repository repository) {
        ObjectDirectory database = (ObjectDirectory) repository.getObjectDatabase();
        if (objects.size() > MOST_LOOSE) {
            return List.of(() -> writePack(
                    database, new ReceivedPacks(repository.getDirectory().toPath())));
        }
        return objects.entrySet().stream()
                .<Chore.Work>map(object ->
                        () -> writeLoose(database.fileFor(object.getKey()).toPath(), object.getValue()))
                .toList();
    }

    /**
     * JGit's inserter would first search every pack for the object, and make all its temporary files in one folder,
     * where they queue. Nothing is compressed: loose objects are soon packed, and are mostly hashes.
     */
    private static void writeLoose(Path file, ObjectLoader object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) object.getSize() + 128);
        try (Deflater stored = new Deflater(Deflater.NO_COMPRESSION);
                DeflaterOutputStream out = new DeflaterOutputStream(bytes, stored, 1 << 14)) {
            out.write(Constants.encodeASCII(Constants.typeString(object.getType()) + " " + object.getSize() + "\0"));
            out.write(object.getCachedBytes());
        }
        Path folder = file.resolveSibling("");
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path written = file.resolveSibling("tmp_obj_" + file.getFileName());
        Disk.write(written, bytes.toByteArray());
        Files.move(written, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private void writePack(ObjectDirectory database, ReceivedPacks received) throws IOException {
        Path packs = database.getPackDirectory().toPath();
        Set<Path> before = new HashSet<>(Disk.list(packs));
        try (PackInserter inserter = database.newPackInserter()) {
            inserter.setCompressionLevel(Deflater.BEST_SPEED);
            inserter.checkExisting(false);
            for (ObjectLoader object : objects.values()) {
                inserter.insert(object.getType(), object.getCachedBytes());
            }
            inserter.flush();
        }
        // JGit's flush only renames the pack into place.
        for (Path file : Disk.list(packs)) {
            if (!before.contains(file) && file.getFileName().toString().startsWith("pack-")) {
                Disk.flush(file);
                received.add(FileNames.stem(file.getFileName().toString()).substring("pack-".length()));
            }
        }
        Disk.flushFolder(packs);
    }

    static ObjectId idOf(int type, byte[] bytes) {
        try (ObjectInserter.Formatter formatter = new ObjectInserter.Formatter()) {
            return formatter.idFor(type, bytes);
        }
    }
}
