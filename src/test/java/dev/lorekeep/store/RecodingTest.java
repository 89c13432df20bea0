package dev.lorekeep.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Tasks;
import dev.lorekeep.testing.Encrypted;
import dev.lorekeep.testing.Run;
import dev.lorekeep.upkeep.Encryption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecodingTest {
    @Test
    void aHistoryOfSeveralBatchesConvertsWhole(@TempDir Path home) throws IOException {
        Settings settings = Encrypted.settings(home);
        Map<String, byte[]> files = new HashMap<>();
        for (int i = 0; i <= Transaction.BATCH_BYTES / Limits.TEXT_BYTES; i++) {
            files.put("global/" + i + ".md", Text.utf8(i + " word".repeat(Limits.TEXT_BYTES / 5)));
        }
        try (Store store = Store.open(settings.notes(), new Keyring(settings), Clock.systemUTC())) {
            store.write(transaction -> transaction.commit(
                    new Attribution("import", "test", transaction.now(), null, null), "Notes", files));
        }

        new Encryption(settings, Clock.systemUTC(), (_, _, _) -> {}).encrypt();

        assertThat(Run.git(settings.notes(), "ls-files", "encrypted").lines()).hasSize(files.size() + 1);
        assertThat(Run.git(settings.notes(), "fsck", "--strict")).isEmpty();
    }

    @Test
    void gitsLockFilesMayComeAndGoWhileTheFolderIsChecked(@TempDir Path home) throws IOException {
        Settings settings = Encrypted.settings(home);
        try (Store store = Store.open(settings.notes(), new Keyring(settings), Clock.systemUTC())) {
            Files.writeString(settings.notes().resolve("stray.txt"), "Not in the history.");
            Path lock = settings.notes().resolve(".git/config.lock");
            Future<Boolean> locking = Tasks.start(() -> {
                for (int round = 0; round < 10_000; round++) {
                    Files.delete(Files.createFile(lock));
                }
                return true;
            });

            do {
                assertThatThrownBy(() -> new Conversion(settings).refuseWhatWouldBeLeft(store))
                        .hasMessageContaining("would lose: stray.txt;");
            } while (!locking.isDone());

            assertThat(locking.resultNow()).isTrue();
        }
    }
}
