package dev.lorekeep.store;

import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.jspecify.annotations.Nullable;

/**
 * A history as it would be in another coding. It depends on the commits and the key alone, so machines that share
 * commits still share them once each has converted its own.
 */
final class Recoding {
    private static final Pattern LINKS = Pattern.compile("\\G(tree|parent) (\\p{XDigit}{40})\n");
    // An undo names the change that it reversed, which is named after its commit.
    private static final Pattern UNDONE =
            Pattern.compile("(?ms)(^Lorekeep-Action: undo$.*^Lorekeep-Reason: [^\\n]*?)\\b([0-9a-f]{12})\\b");

    private final Repository source;
    private final Coding from;
    private final @Nullable Repository target;
    private final Coding to;
    private final Map<ObjectId, ObjectId> images = new HashMap<>();
    private final Map<String, String> changes = new HashMap<>();
    private NewObjects objects;

    /** @param target null to learn only the ids */
    Recoding(Repository source, Coding from, @Nullable Repository target, Coding to) {
        this.source = source;
        this.from = from;
        this.target = target;
        this.to = to;
        objects = new NewObjects(to);
    }

    /** @param commits parents first, with all their ancestors. Returns what the last became. */
    ObjectId of(List<String> commits, IntConsumer progress) throws IOException {
        try (ObjectReader reader = from.reader(source.newObjectReader())) {
            for (String commit : commits) {
                ObjectId id = ObjectId.fromString(commit);
                images.put(id, commit(reader, id));
                changes.put(Commit.changeOf(commit), Commit.changeOf(image(id).name()));
                progress.accept(changes.size());
            }
        }
        flush();
        return image(ObjectId.fromString(commits.getLast()));
    }

    private ObjectId commit(ObjectReader reader, ObjectId id) throws IOException {
        String text = new String(read(reader, id, Constants.OBJ_COMMIT), StandardCharsets.ISO_8859_1);
        StringBuilder recoded = new StringBuilder();
        Matcher link = LINKS.matcher(text);
        while (link.find()) {
            ObjectId linked = ObjectId.fromString(link.group(2));
            link.appendReplacement(
                    recoded,
                    "$1 "
                            + (link.group(1).equals("tree")
                                            ? object(reader, linked, Constants.OBJ_TREE)
                                            : image(linked))
                                    .name()
                            + "\n");
        }
        String whole = UNDONE.matcher(link.appendTail(recoded))
                .replaceFirst(undo -> "$1" + changes.getOrDefault(undo.group(2), undo.group(2)));
        return objects.add(Constants.OBJ_COMMIT, whole.getBytes(StandardCharsets.ISO_8859_1));
    }

    private ObjectId object(ObjectReader reader, ObjectId id, int type) throws IOException {
        ObjectId image = images.get(id);
        if (image == null) {
            byte[] plain = read(reader, id, type);
            // A tree's entries come first, since they may fill this batch of objects and start the next.
            byte[] recoded = type == Constants.OBJ_TREE ? withImages(reader, plain) : plain;
            image = objects.add(type, recoded);
            images.put(id, image);
            if (objects.weight() > Transaction.BATCH_BYTES) {
                flush();
            }
        }
        return image;
    }

    private byte[] withImages(ObjectReader reader, byte[] tree) throws IOException {
        byte[] recoded = tree.clone();
        CanonicalTreeParser entry = new CanonicalTreeParser();
        for (entry.reset(tree); !entry.eof(); entry.next(1)) {
            // A submodule's commit is in another repository.
            if (!FileMode.GITLINK.equals(entry.getEntryRawMode())) {
                object(
                                reader,
                                entry.getEntryObjectId(),
                                entry.getEntryFileMode().getObjectType())
                        .copyRawTo(recoded, entry.idOffset());
            }
        }
        return recoded;
    }

    private static byte[] read(ObjectReader reader, ObjectId id, int type) throws IOException {
        return reader.open(id, type).getCachedBytes(Integer.MAX_VALUE);
    }

    private ObjectId image(ObjectId id) {
        return Objects.requireNonNull(images.get(id));
    }

    private void flush() throws IOException {
        if (target != null) {
            Tasks.together(objects.writes(target));
        }
        objects = new NewObjects(to);
    }
}
