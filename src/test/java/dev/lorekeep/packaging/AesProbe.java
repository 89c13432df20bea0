package dev.lorekeep.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.DeterministicAead;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.Parameters;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import com.google.crypto.tink.config.TinkConfig;
import com.google.crypto.tink.daead.PredefinedDeterministicAeadParameters;
import java.security.GeneralSecurityException;

/** Prints its argument after a round trip through Tink's AES-GCM and AES-SIV, on whichever runtime starts it. */
public final class AesProbe {
    private AesProbe() {}

    public static void main(String[] args) throws GeneralSecurityException {
        TinkConfig.register();
        Aead gcm = newKey(PredefinedAeadParameters.AES256_GCM).getPrimitive(RegistryConfiguration.get(), Aead.class);
        DeterministicAead siv = newKey(PredefinedDeterministicAeadParameters.AES256_SIV)
                .getPrimitive(RegistryConfiguration.get(), DeterministicAead.class);
        byte[] none = {};
        byte[] sealed = gcm.encrypt(siv.encryptDeterministically(args[0].getBytes(UTF_8), none), none);
        System.out.println(new String(siv.decryptDeterministically(gcm.decrypt(sealed, none), none), UTF_8));
    }

    private static KeysetHandle newKey(Parameters kind) throws GeneralSecurityException {
        return KeysetHandle.newBuilder()
                .addEntry(KeysetHandle.generateEntryFromParameters(kind)
                        .withRandomId()
                        .makePrimary())
                .build();
    }
}
