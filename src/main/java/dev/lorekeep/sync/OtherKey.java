package dev.lorekeep.sync;

import dev.lorekeep.crypto.KeyLabel;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a sync failed, where converting the store to the remote's key would let it go on. */
public final class OtherKey extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient KeyLabel label;

    OtherKey(KeyLabel label) {
        this.label = label;
    }

    public static Optional<KeyLabel> behind(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> cause instanceof OtherKey other ? Stream.of(other.label) : Stream.empty())
                .findFirst();
    }
}
