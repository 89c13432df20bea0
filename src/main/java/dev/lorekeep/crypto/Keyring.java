package dev.lorekeep.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.PrivateFiles;
import dev.lorekeep.system.Settings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The user's keys: in two variables, and in files of the user's configuration folder, which is outside every store. */
public final class Keyring {
    public static final String KEY = "LOREKEEP_KEY";
    public static final String PASSPHRASE = "LOREKEEP_PASSPHRASE";
    public static final String NEW_PASSPHRASE = "LOREKEEP_NEW_PASSPHRASE";

    private static final int SHORTEST_PASSPHRASE = 12;
    private static final String ENDING = ".key";

    /**
     * A key for a store that is about to be encrypted with it.
     *
     * @param file where it is saved, if the user may not have backed it up yet
     */
    public record Chosen(KeyLabel label, @Nullable Path file) {}

    private final Settings settings;
    private final Path folder;
    private final Map<String, StoreKey> known = new ConcurrentHashMap<>();

    public Keyring(Settings settings) {
        this.settings = settings;
        folder = settings.path(settings.variable("XDG_CONFIG_HOME").orElse("~/.config"))
                .resolve("lorekeep/keys");
    }

    public StoreKey require(KeyLabel label) throws IOException {
        Optional<StoreKey> key = find(label);
        if (key.isPresent()) {
            return key.get();
        }
        String cause = Files.exists(file(label.id()))
                ? file(label.id()) + " holds another key"
                : settings.variable(KEY).isPresent()
                        ? KEY + " holds another key"
                        : settings.variable(PASSPHRASE).isPresent()
                                ? PASSPHRASE + " is not its passphrase"
                                : "its key is not in " + folder;
        throw ErrorCode.FORBIDDEN.because("the store is encrypted with the key " + label.id() + ", and " + cause
                + "; run lorekeep key import with your backup"
                + (label.salt().isEmpty() ? "" : ", or set " + PASSPHRASE));
    }

    /** Passphrases come last, since they are slow on purpose. A rotation needs both until the remote has followed. */
    public Optional<StoreKey> find(KeyLabel label) throws IOException {
        if (!known.containsKey(label.id())) {
            settings.variable(KEY).ifPresent(text -> learn(StoreKey.read(text, KEY)));
        }
        if (!known.containsKey(label.id()) && Files.exists(file(label.id()))) {
            learn(read(file(label.id())));
        }
        for (String variable : List.of(PASSPHRASE, NEW_PASSPHRASE)) {
            if (!known.containsKey(label.id()) && !label.salt().isEmpty()) {
                settings.variable(variable).ifPresent(words -> learn(StoreKey.ofPassphrase(words, label.salt())));
            }
        }
        return Optional.ofNullable(known.get(label.id()));
    }

    /** The variable's key, the passphrase's, the one that was saved last, or else a new one. */
    public Chosen first() throws IOException {
        Optional<String> given = settings.variable(KEY);
        if (given.isPresent()) {
            return new Chosen(labelOf(learn(StoreKey.read(given.get(), KEY)), ""), null);
        }
        File[] saved = folder.toFile().listFiles((_, name) -> name.endsWith(ENDING));
        if (settings.variable(PASSPHRASE).isPresent() || saved == null || saved.length == 0) {
            return fresh(PASSPHRASE);
        }
        // It may be from a conversion that was interrupted before it could say so.
        Path last = Collections.max(List.of(saved), Comparator.comparingLong(File::lastModified))
                .toPath();
        return new Chosen(labelOf(learn(read(last)), ""), last);
    }

    /** From the passphrase in this variable, which is then all there is of it, or else a random one that is saved. */
    public Chosen fresh(String variable) throws IOException {
        Optional<String> passphrase = settings.variable(variable);
        if (passphrase.isEmpty()) {
            StoreKey key = StoreKey.random();
            return new Chosen(labelOf(key, ""), save(key));
        }
        if (passphrase.get().length() < SHORTEST_PASSPHRASE) {
            throw ErrorCode.INVALID.because(
                    variable + " needs at least " + SHORTEST_PASSPHRASE
                            + " characters, since whoever has the store can guess at it without limit; use several random words");
        }
        String salt = StoreKey.randomSalt();
        return new Chosen(labelOf(learn(StoreKey.ofPassphrase(passphrase.get(), salt)), salt), null);
    }

    /** Returns its file, once that is on the disk. */
    public Path save(StoreKey key) throws IOException {
        if (folder.startsWith(settings.home())) {
            throw ErrorCode.INVALID.because(
                    "the key would be kept in " + folder + ", inside the store; move LOREKEEP_HOME or XDG_CONFIG_HOME");
        }
        Settings.createPrivate(folder);
        PrivateFiles.replace(file(learn(key).id()), Text.utf8(key.written() + "\n"));
        return file(key.id());
    }

    public static StoreKey read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return StoreKey.read(new String(in.readNBytes(1 << 16), UTF_8), file.toString());
        }
    }

    private StoreKey learn(StoreKey key) {
        known.put(key.id(), key);
        return key;
    }

    private static KeyLabel labelOf(StoreKey key, String salt) {
        return new KeyLabel(key.id(), salt, List.of());
    }

    private Path file(String id) {
        return folder.resolve(id + ENDING);
    }
}
