package dev.lorekeep.testing;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.note.Text;
import dev.lorekeep.store.Attribution;
import dev.lorekeep.store.Store;
import dev.lorekeep.system.Settings;
import dev.lorekeep.upkeep.Encryption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** What lets the tests of a plain store run on an encrypted one, whose files nobody can read or write by hand. */
public final class Encrypted {
    public static final String KEY = StoreKey.random().written();

    private Encrypted() {}

    public static Settings settings(Path userHome) {
        return new Settings(Map.of("HOME", userHome.toString(), Keyring.KEY, KEY, "LOREKEEP_EMBEDDING", "off"));
    }

    static void create(Path userHome, Clock clock) {
        try {
            new Encryption(settings(userHome), clock, (_, _, _) -> {}).encrypt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Commits what an edit by hand would have, where null deletes. */
    static void byHand(Store store, Map<String, String> files) throws IOException {
        Map<String, byte[]> contents = new HashMap<>();
        files.forEach((path, text) -> contents.put(path, text == null ? null : Text.utf8(text)));
        store.write(transaction -> transaction.commit(
                new Attribution(null, Attribution.HAND, transaction.now(), null, null), "files", contents));
    }

    /** A decrypted clone of a store or a remote, under this folder. Returns its notes folder. */
    public static Path plainCopy(Path repository, Path scratch) {
        try {
            Settings copy = settings(Files.createTempDirectory(scratch, "plain"));
            Run.git(
                    scratch,
                    "clone",
                    "-q",
                    "--no-tags",
                    repository.toString(),
                    copy.notes().toString());
            new Encryption(copy, Clock.systemUTC(), (_, _, _) -> {}).decrypt();
            return copy.notes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
