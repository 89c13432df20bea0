package dev.lorekeep.sync;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lorekeep.system.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddressTest {
    @Test
    void aPasswordWhereThePortBelongsIsRefusedUnquoted(@TempDir Path home) {
        Settings settings = new Settings(Map.of("HOME", home.toString()));
        assertThatThrownBy(() -> Address.parse("https://ana:99887766554/notes.git", settings))
                .hasMessageStartingWith("invalid: ")
                .hasMessageNotContaining("9988");
    }
}
