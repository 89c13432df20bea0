package dev.lorekeep.store;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A fetched history that is not kept as this store is: it is in clear, or under another key. */
public final class Foreign {
    private final Store store;
    private final String commit;
    private final @Nullable KeyLabel label;

    private Foreign(Store store, String commit, @Nullable KeyLabel label) {
        this.store = store;
        this.commit = commit;
        this.label = label;
    }

    /** Empty for one that is kept alike. */
    public static Optional<Foreign> of(Store store, String commit) throws IOException {
        KeyLabel label = EncryptedCoding.labelOf(store.stored(), commit);
        return commit.equals(History.START) || Objects.equals(label, store.label())
                ? Optional.empty()
                : Optional.of(new Foreign(store, commit, label));
    }

    /** The key that this store would have to take. Null where it is the other that is behind. */
    public @Nullable KeyLabel newerKey() {
        KeyLabel ours = store.label();
        return label == null || (ours != null && ours.replaces().contains(label.id())) ? null : label;
    }

    /** Whether the key is here, and did make that history. */
    public boolean opensWith(Keyring keys) throws IOException {
        if (label == null || keys.find(label).isEmpty()) {
            return false;
        }
        new History(store.repository(), Store.coding(label, keys)).tip(commit);
        return true;
    }

    /** The same history as this store keeps it. */
    public String recoded(Keyring keys) throws IOException {
        return new Recoding(store.repository(), Store.coding(label, keys), store.repository(), store.coding())
                .of(store.stored().ancestry().only(commit, List.of()), _ -> {})
                .name();
    }
}
