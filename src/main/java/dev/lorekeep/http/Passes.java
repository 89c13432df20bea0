package dev.lorekeep.http;

import dev.lorekeep.note.Text;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * What a browser is given in place of the local token. Each is signed with the token, so any of its owner's processes
 * can make one, and none gives the token away.
 */
final class Passes {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int SIGNATURE_BYTES = 16;

    enum Kind {
        /** In a link, good for one sign-in. */
        TICKET(Duration.ofMinutes(10).toSeconds()),
        /** In a cookie. */
        SESSION(Duration.ofDays(7).toSeconds());

        final long seconds;

        Kind(long seconds) {
            this.seconds = seconds;
        }
    }

    private final SecretKeySpec key;
    private final Path home;
    private final Clock clock;

    Passes(String token, Path home, Clock clock) {
        key = new SecretKeySpec(Text.utf8(token), ALGORITHM);
        this.home = home;
        this.clock = clock;
    }

    Instant now() {
        return clock.instant();
    }

    String make(Kind kind) {
        // The number only tells apart two of one millisecond; the signature is what cannot be guessed.
        String claim = clock.millis() + "."
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        return claim + "." + sign(kind + " " + claim);
    }

    /** Empty unless it is one of ours and has not expired. */
    Optional<Instant> madeAt(Kind kind, String pass) {
        String[] parts = pass.split("\\.", -1);
        if (parts.length != 3
                || !MessageDigest.isEqual(
                        Text.utf8(parts[2]), Text.utf8(sign(kind + " " + parts[0] + "." + parts[1])))) {
            return Optional.empty();
        }
        return Optional.of(Instant.ofEpochMilli(Long.parseLong(parts[0])))
                .filter(made -> made.plusSeconds(kind.seconds).isAfter(now()));
    }

    /** What only this store's server, on this port, can answer. */
    String proof(int port, String challenge) {
        return sign("PROOF " + port + " " + challenge);
    }

    /** The same from run to run, so that bookmarks last and a form can be sent again. */
    Corner corner(int port) {
        return Corner.named(sign("CORNER " + port));
    }

    private String sign(String claim) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(Text.utf8(home + "\n" + claim)), 0, SIGNATURE_BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
        }
    }
}
