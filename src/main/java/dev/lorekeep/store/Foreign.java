package dev.lorekeep.store;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.ErrorCode;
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

    public boolean isInClear() {
        return label == null;
    }

    /** The key that this store would have to take. Null where it is the other that is behind. */
    public @Nullable KeyLabel newerKey() {
        KeyLabel ours = store.label();
        return label == null || (ours != null && ours.outranks(label)) ? null : label;
    }

    /** Whether the key is here, and did make that history. */
    public boolean opensWith(Keyring keys) throws IOException {
        if (label == null || keys.find(label).isEmpty()) {
            return false;
        }
        History history = new History(store.repository(), Store.coding(label, keys));
        // A commit does not vouch for its own label, but it names its parent, which has to have the same.
        history.tip(history.tip(commit).parent());
        return true;
    }

    /** The same history as this store keeps it. */
    public String recoded(Keyring keys) throws IOException {
        if (label != null && keys.find(label).isEmpty()) {
            throw ErrorCode.FORBIDDEN.because("the remote's history is under the earlier key " + label.id()
                    + ", which is needed to merge it; run lorekeep key import with that key"
                    + (label.salt().isEmpty()
                            ? ""
                            : ", or set " + Keyring.PASSPHRASE + " to the old passphrase and " + Keyring.NEW_PASSPHRASE
                                    + " to the new"));
        }
        return new Recoding(store.repository(), Store.coding(label, keys), store.repository(), store.coding())
                .of(store.stored().ancestry().only(commit, List.of()), _ -> {})
                .name();
    }
}
