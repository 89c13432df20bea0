package dev.lorekeep.crypto;

import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.AesSiv;
import com.google.crypto.tink.subtle.Hkdf;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import java.security.GeneralSecurityException;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** One secret, and the AES-256 ciphers that Tink derives from it. Thread-safe. */
public final class StoreKey {
    private static final int SECRET_BYTES = 32;
    private static final int SEGMENT_BYTES = 4_096;
    private static final int PASSPHRASE_ROUNDS = 600_000;
    private static final String HASH = "HmacSha256";
    private static final Pattern WRITTEN = Pattern.compile("(?i)lorekeep-key-(\\p{XDigit}{16})-(\\p{XDigit}{64})");

    /** What {@link #hideAlike} adds. */
    public static final int ALIKE_OVERHEAD = 16;

    /** What {@link #hide} adds. */
    public static final int OVERHEAD = 28;

    @FunctionalInterface
    private interface Operation<T> {
        T run() throws GeneralSecurityException;
    }

    private final byte[] secret;
    private final String id;
    private final AesSiv siv;
    private final AesGcmJce gcm;
    private final AesGcmHkdfStreaming streams;

    private StoreKey(byte[] secret) {
        this.secret = secret;
        id = HexFormat.of().formatHex(derive("id", 8));
        siv = surely(() -> new AesSiv(derive("siv", 2 * SECRET_BYTES)));
        gcm = surely(() -> new AesGcmJce(derive("gcm", SECRET_BYTES)));
        streams = surely(
                () -> new AesGcmHkdfStreaming(derive("streams", SECRET_BYTES), HASH, SECRET_BYTES, SEGMENT_BYTES, 0));
    }

    public static StoreKey random() {
        return new StoreKey(randomBytes(SECRET_BYTES));
    }

    static String randomSalt() {
        return HexFormat.of().formatHex(randomBytes(16));
    }

    static StoreKey ofPassphrase(String passphrase, String salt) {
        PBEKeySpec spec = new PBEKeySpec(
                Normalizer.normalize(passphrase, Normalizer.Form.NFC).toCharArray(),
                Text.utf8(salt),
                PASSPHRASE_ROUNDS,
                Byte.SIZE * SECRET_BYTES);
        return new StoreKey(surely(() -> SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(spec)
                .getEncoded()));
    }

    /** Finds what {@link #written} gave, with anything around it. The id in it shows a slip of the hand. */
    public static StoreKey read(String text, String where) {
        Matcher written = WRITTEN.matcher(text);
        if (!written.find()) {
            throw ErrorCode.INVALID.because(where + " holds no key; a key is the line that lorekeep key export prints");
        }
        StoreKey key = new StoreKey(HexFormat.of().parseHex(written.group(2)));
        if (!key.id.equalsIgnoreCase(written.group(1))) {
            throw ErrorCode.INVALID.because("the key in " + where + " has a wrong character; copy it again");
        }
        return key;
    }

    /** Names the key without helping to guess it. */
    public String id() {
        return id;
    }

    /** The secret itself. */
    public String written() {
        return "lorekeep-key-" + id + "-" + HexFormat.of().formatHex(secret);
    }

    /** AES-SIV: equal input gives equal output, as Git needs. */
    public byte[] hideAlike(byte[] plain, String purpose) {
        return surely(() -> siv.encryptDeterministically(plain, Text.utf8(purpose)));
    }

    /** Null unless this key made it, for this purpose. */
    public byte @Nullable [] revealAlike(byte[] hidden, String purpose) {
        return unlessAltered(() -> siv.decryptDeterministically(hidden, Text.utf8(purpose)));
    }

    /** AES-GCM. */
    public byte[] hide(byte[] plain, byte[] context) {
        return surely(() -> gcm.encrypt(plain, context));
    }

    public byte @Nullable [] reveal(byte[] hidden, byte[] context) {
        return unlessAltered(() -> gcm.decrypt(hidden, context));
    }

    /** AES-GCM in segments, for files that are read at any offset. */
    public AesGcmHkdfStreaming streams() {
        return streams;
    }

    private byte[] derive(String purpose, int length) {
        return surely(() -> Hkdf.computeHkdf(HASH, secret, new byte[0], Text.utf8("lorekeep " + purpose), length));
    }

    private static byte[] randomBytes(int length) {
        return com.google.crypto.tink.subtle.Random.randBytes(length);
    }

    private static byte @Nullable [] unlessAltered(Operation<byte[]> decryption) {
        try {
            return decryption.run();
        } catch (GeneralSecurityException e) {
            return null;
        }
    }

    private static <T> T surely(Operation<T> operation) {
        try {
            return operation.run();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has AES-256 and SHA-256", e);
        }
    }
}
