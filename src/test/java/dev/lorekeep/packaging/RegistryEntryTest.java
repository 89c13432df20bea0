package dev.lorekeep.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.system.Settings;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RegistryEntryTest {
    @Test
    void serverJsonNamesThisVersionAndRealSettings() throws IOException {
        JsonNode entry = Server.parse(Files.readString(Path.of("server.json")));
        String version = Tools.run("packaging/version");

        assertThat(entry.get("version").asText()).isEqualTo(version);
        assertThat(entry.at("/packages/0/identifier").asText()).endsWith(":" + version);
        assertThat(entry.at("/packages/0/environmentVariables").findValuesAsText("name"))
                .isNotEmpty()
                .isSubsetOf(Stream.of(Settings.Key.values())
                        .map(key -> "LOREKEEP_" + key.name())
                        .toList());
    }
}
