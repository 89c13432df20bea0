package dev.lorekeep.store;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Caches;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.commons.codec.binary.Base32;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.jspecify.annotations.Nullable;

/** File and folder names as they are stored: padded, encrypted, and in letters that every file system keeps apart. */
final class EncryptedNames {
    static final String ENDING = ".enc";

    private static final String PURPOSE = "name";
    private static final int PADDING = 16;
    private static final Base32 LETTERS = new Base32();

    @SuppressWarnings("ArrayRecordComponent") // entries are only sorted, never compared for equality
    private record Entry(byte[] name, FileMode mode, ObjectId id) {}

    private final StoreKey key;
    // Every write lists its folder's names again. Bytes are held as Latin-1, since Git's names need not be text.
    private final Map<String, String> hidden = Caches.leastRecentlyUsed(4_096);
    private final Map<String, String> revealed = Caches.leastRecentlyUsed(4_096);

    EncryptedNames(StoreKey key) {
        this.key = key;
    }

    String hide(byte[] name, boolean isFolder) {
        String stem = hidden.computeIfAbsent(new String(name, StandardCharsets.ISO_8859_1), _ -> {
            byte[] padded = Arrays.copyOf(name, Math.ceilDiv(name.length, PADDING) * PADDING);
            return LETTERS.encodeAsString(key.hideAlike(padded, PURPOSE))
                    .replace("=", "")
                    .toLowerCase(Locale.ROOT);
        });
        return isFolder ? stem : stem + ENDING;
    }

    /** Null unless this key made the name. */
    byte @Nullable [] reveal(String stored) {
        String name = revealed.get(stored);
        if (name == null) {
            byte[] padded =
                    key.revealAlike(LETTERS.decode(stored.replace(ENDING, "").toUpperCase(Locale.ROOT)), PURPOSE);
            if (padded == null) {
                return null;
            }
            name = new String(padded, StandardCharsets.ISO_8859_1).replace("\0", "");
            revealed.put(stored, name);
        }
        return name.getBytes(StandardCharsets.ISO_8859_1);
    }

    byte[] hideAll(byte[] tree) {
        return Objects.requireNonNull(renamed(tree, (name, isFolder) -> Text.utf8(hide(name, isFolder))));
    }

    byte @Nullable [] revealAll(byte[] tree) {
        return renamed(tree, (name, _) -> reveal(new String(name, StandardCharsets.ISO_8859_1)));
    }

    private static byte @Nullable [] renamed(byte[] tree, BiFunction<byte[], Boolean, byte @Nullable []> rename) {
        List<Entry> entries = new ArrayList<>();
        CanonicalTreeParser entry = new CanonicalTreeParser();
        for (entry.reset(tree); !entry.eof(); entry.next(1)) {
            byte[] name = rename.apply(
                    Arrays.copyOf(entry.getEntryPathBuffer(), entry.getEntryPathLength()),
                    FileMode.TREE.equals(entry.getEntryRawMode()));
            if (name == null) {
                return null;
            }
            entries.add(new Entry(name, entry.getEntryFileMode(), entry.getEntryObjectId()));
        }
        entries.sort((a, b) -> org.eclipse.jgit.util.Paths.compare(
                a.name(),
                0,
                a.name().length,
                a.mode().getBits(),
                b.name(),
                0,
                b.name().length,
                b.mode().getBits()));
        TreeFormatter renamed = new TreeFormatter(4 * tree.length + 64);
        entries.forEach(sorted -> renamed.append(sorted.name(), sorted.mode(), sorted.id()));
        return renamed.toByteArray();
    }
}
