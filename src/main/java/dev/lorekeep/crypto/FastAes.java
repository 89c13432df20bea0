package dev.lorekeep.crypto;

import dev.lorekeep.system.Installation;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import org.conscrypt.Conscrypt;

/**
 * Lets Tink use the processor's AES instructions, through BoringSSL. The JVM's quick compiler does not use them, and a
 * search decrypts half a megabyte of vectors. Loading it takes longer than a command would save.
 */
public final class FastAes {
    private static final String CIPHER = "Cipher.AES/GCM/NoPadding";

    private FastAes() {}

    /** Call it before a key is used. Where there is no library for this system, the JDK's AES gives the same bytes. */
    public static synchronized void install() {
        if (!Installation.isNative() && Security.getProvider("Conscrypt") == null && Conscrypt.isAvailable()) {
            Provider provider = Conscrypt.newProvider();
            // It would take over TLS and certificates too.
            List.copyOf(provider.keySet()).stream()
                    .filter(name -> !name.toString().startsWith(CIPHER))
                    .forEach(provider::remove);
            Security.insertProviderAt(provider, 1);
        }
    }
}
