package dev.lorekeep.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps valid Git objects that show only their shape. A file is its ciphertext, and a tree has encrypted names. A commit
 * holds the whole plain commit, encrypted, as its message; since that names the tree and the parents, it vouches for
 * every file and its place.
 */
final class EncryptedCoding implements Coding {
    static final String FOLDER = "encrypted";
    static final String LABEL_PATH = ".lorekeep/key";

    /** A version that knows only format 1 thus refuses to write to the store, or to sync with it. */
    private static final String FORMAT = "2";

    private static final String SUBJECT = "Encrypted\n\n";
    private static final String BLOB = "file";
    private static final String COMMIT = "commit";

    private final StoreKey key;
    private final KeyLabel label;
    private final EncryptedNames names;
    private final byte[] format = Text.utf8(FORMAT + "\n");
    private final byte[] labelFile;
    private final byte[] clearFolder;
    private final ObjectId clearFolderId;

    EncryptedCoding(StoreKey key, KeyLabel label) {
        this.key = key;
        this.label = label;
        names = new EncryptedNames(key);
        labelFile = Text.utf8(label.text());
        TreeFormatter clear = new TreeFormatter();
        clear.append("format", FileMode.REGULAR_FILE, NewObjects.blobId(format));
        clear.append("key", FileMode.REGULAR_FILE, NewObjects.blobId(labelFile));
        clearFolder = clear.toByteArray();
        clearFolderId = NewObjects.idOf(Constants.OBJ_TREE, clearFolder);
    }

    /** Null where the commit is in clear. */
    static @Nullable KeyLabel labelOf(History stored, String commit) throws IOException {
        Optional<String> label = stored.text(commit, LABEL_PATH);
        if (label.isPresent()
                && !stored.text(commit, StoreFormat.PATH).orElse("").strip().equals(FORMAT)) {
            throw ErrorCode.UNAVAILABLE.because(
                    "the store is encrypted in a format that this Lorekeep does not know; upgrade Lorekeep");
        }
        return label.map(KeyLabel::parse).orElse(null);
    }

    StoreKey key() {
        return key;
    }

    KeyLabel label() {
        return label;
    }

    /** What every commit's tree has in clear. It is written once, with the store's first commit. */
    void insertClearFolder(Sink sink) {
        sink.add(Constants.OBJ_BLOB, format);
        sink.add(Constants.OBJ_BLOB, labelFile);
        sink.add(Constants.OBJ_TREE, clearFolder);
    }

    @Override
    public ObjectId insert(int type, byte[] plain, Sink sink) {
        return sink.add(
                type,
                switch (type) {
                    case Constants.OBJ_BLOB -> key.hideAlike(plain, BLOB);
                    case Constants.OBJ_TREE -> names.hideAll(plain);
                    default -> envelope(plain, key.hideAlike(plain, COMMIT), sink);
                });
    }

    @Override
    public ObjectReader reader(ObjectReader stored) {
        return new ObjectReader.Filter() {
            @Override
            protected ObjectReader delegate() {
                return stored;
            }

            @Override
            public ObjectReader newReader() {
                return reader(stored.newReader());
            }

            @Override
            public ObjectLoader open(AnyObjectId id) throws IOException {
                return open(id, OBJ_ANY);
            }

            @Override
            public ObjectLoader open(AnyObjectId id, int type) throws IOException {
                ObjectLoader object = stored.open(id, type);
                return new ObjectLoader.SmallObject(
                        object.getType(), reveal(id, object.getType(), object.getCachedBytes(Integer.MAX_VALUE)));
            }

            @Override
            public long getObjectSize(AnyObjectId id, int type) throws IOException {
                return stored.getObjectSize(id, type) - StoreKey.ALIKE_OVERHEAD;
            }
        };
    }

    @Override
    public String storedPath(String path) {
        String[] parts = path.split("/", -1);
        return IntStream.range(0, parts.length)
                .mapToObj(i -> names.hide(Text.utf8(parts[i]), i < parts.length - 1))
                .collect(Collectors.joining("/", FOLDER + "/", ""));
    }

    @Override
    public String plainPath(String stored) {
        return Stream.of(stored.replaceFirst("^" + FOLDER + "/", "").split("/", -1))
                .map(part -> {
                    byte[] name = names.reveal(part);
                    return name == null ? part : new String(name, UTF_8);
                })
                .collect(Collectors.joining("/"));
    }

    private byte[] reveal(AnyObjectId id, int type, byte[] stored) {
        // Git trusts its own files, so one object could otherwise pass for another.
        byte[] plain = !NewObjects.idOf(type, stored).equals(id)
                ? null
                : switch (type) {
                    case Constants.OBJ_BLOB -> key.revealAlike(stored, BLOB);
                    case Constants.OBJ_TREE -> names.revealAll(stored);
                    default -> revealCommit(stored);
                };
        if (plain == null) {
            throw ErrorCode.INVALID.because("the Git " + Constants.typeString(type) + " " + id.name()
                    + " was altered, or not made with this store's key");
        }
        return plain;
    }

    private byte @Nullable [] revealCommit(byte[] stored) {
        String text = new String(stored, StandardCharsets.ISO_8859_1);
        byte[] hidden =
                org.apache.commons.codec.binary.Base64.decodeBase64(text.substring(text.lastIndexOf("\n\n") + 1));
        byte[] plain = key.revealAlike(hidden, COMMIT);
        return plain != null && Arrays.equals(stored, envelope(plain, hidden, NewObjects::idOf)) ? plain : null;
    }

    /** The time stays in clear, since Git walks a history by it. */
    private byte[] envelope(byte[] plain, byte[] hidden, Sink sink) {
        RevCommit commit = RevCommit.parse(plain);
        TreeFormatter root = new TreeFormatter();
        root.append(".lorekeep", FileMode.TREE, clearFolderId);
        root.append(FOLDER, FileMode.TREE, commit.getTree());
        StringBuilder text = new StringBuilder(
                "tree " + sink.add(Constants.OBJ_TREE, root.toByteArray()).name() + "\n");
        Stream.of(commit.getParents()).forEach(parent -> text.append("parent " + parent.name() + "\n"));
        String who =
                "Lorekeep <" + Attribution.EMAIL + "> " + Integer.toUnsignedLong(commit.getCommitTime()) + " +0000\n";
        return Text.utf8(text + "author " + who + "committer " + who + "\n" + SUBJECT
                + Base64.getEncoder().encodeToString(hidden) + "\n");
    }
}
