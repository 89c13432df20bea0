package dev.lorekeep.upkeep;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.store.Conversion;
import dev.lorekeep.store.Store;
import dev.lorekeep.store.TeamMark;
import dev.lorekeep.system.Presence;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes how a store is kept: encrypted, in clear, or under another key. */
public final class Encryption {
    /**
     * How the store is kept now.
     *
     * @param key the key's id, or null for a plain store
     * @param keyFile where the key is, if the user may not have backed it up yet
     * @param remote the remote that may hold the history as it was kept before
     */
    public record Outcome(
            boolean encrypted,
            boolean converted,
            @Nullable String key,
            @Nullable String keyFile,
            @Nullable String remote) {}

    /** Says how the store is to be kept, with null for in clear. */
    @FunctionalInterface
    private interface Choice {
        Keyring.@Nullable Chosen given(@Nullable KeyLabel now) throws IOException;
    }

    private final Settings settings;
    private final Keyring keys;
    private final Clock clock;
    private final Progress progress;

    public Encryption(Settings settings, Clock clock, Progress progress) {
        this.settings = settings;
        this.clock = clock;
        this.progress = progress;
        keys = new Keyring(settings);
    }

    /** Null for a plain store, or none. Amid a switch that a crash cut short, the store would pass for none. */
    public @Nullable KeyLabel label() throws IOException {
        if (Files.notExists(settings.home())) {
            return null;
        }
        try (var _ = Presence.in(settings.createHome())) {
            new Conversion(settings).finish();
            return Store.labelOf(settings.notes());
        }
    }

    public Outcome encrypt() throws IOException {
        KeyLabel label = label();
        if (label != null) {
            keys.require(label);
            return new Outcome(true, false, label.id(), null, null);
        }
        return convert(now -> now == null ? keys.first() : new Keyring.Chosen(now, null), false);
    }

    public Outcome decrypt() throws IOException {
        return label() == null ? new Outcome(false, false, null, null, null) : convert(_ -> null, false);
    }

    /** The old key stays in the keyring, for backups and for the remote's history. */
    public Outcome rotate() throws IOException {
        current();
        return convert(
                now -> {
                    Keyring.Chosen fresh = keys.fresh(Keyring.NEW_PASSPHRASE);
                    return new Keyring.Chosen(
                            now == null ? fresh.label() : fresh.label().after(now), fresh.file());
                },
                false);
    }

    /** Takes the key that the remote has. */
    public Outcome follow(KeyLabel label) throws IOException {
        return convert(_ -> new Keyring.Chosen(label, null), true);
    }

    public StoreKey current() throws IOException {
        KeyLabel label = label();
        if (label == null) {
            throw ErrorCode.INVALID.because(
                    "the store is not encrypted, so it has no key; lorekeep init --encrypt encrypts it");
        }
        return keys.require(label);
    }

    private Outcome convert(Choice choice, boolean followsRemote) throws IOException {
        try (var _ = Presence.aloneIn(settings.createHome())) {
            Conversion conversion = new Conversion(settings);
            try {
                Outcome outcome;
                try (Memory memory = new Memory(settings, clock, Workspace.Mode.OFFLINE)) {
                    outcome = memory.upkeep(workspace -> build(workspace, conversion, choice, followsRemote))
                            .await()
                            .indefinitely();
                }
                conversion.switchOver();
                return outcome;
            } finally {
                conversion.finish();
            }
        }
    }

    private Outcome build(Workspace workspace, Conversion conversion, Choice choice, boolean followsRemote)
            throws IOException {
        if (TeamMark.key(workspace.store().history()).isPresent()) {
            throw ErrorCode.FORBIDDEN.because(Workspace.NOT_FOR_TEAMS);
        }
        conversion.refuseWhatWouldBeLeft(workspace.store());
        Keyring.Chosen chosen = choice.given(workspace.store().label());
        KeyLabel label = chosen == null ? null : chosen.label();
        Path state = conversion.build(workspace.store(), label, keys, clock, progress::report);
        Optional<String> remote =
                followsRemote ? Optional.empty() : workspace.sync().handOver(state, label != null);
        return new Outcome(
                label != null,
                true,
                label == null ? null : label.id(),
                chosen == null || chosen.file() == null ? null : chosen.file().toString(),
                remote.orElse(null));
    }
}
