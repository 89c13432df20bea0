package dev.lorekeep.clients;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What Claude Code has of its own. */
public final class ClaudeCode {
    private ClaudeCode() {}

    /** The folder to import, if Claude Code has remembered anything. */
    public static Optional<Path> memory(Places places) throws IOException {
        String moved = settings(places).path("autoMemoryDirectory").asText();
        Path folder = moved.isBlank()
                ? places.claude().resolve("projects")
                : places.settings().path(moved);
        if (!Files.isDirectory(folder)) {
            return Optional.empty();
        }
        try (Stream<Path> files = Files.find(
                folder,
                3,
                (file, _) -> file.toString().endsWith(".md")
                        && (!moved.isBlank() || file.resolveSibling("").endsWith("memory")))) {
            return files.findAny().map(_ -> folder);
        }
    }

    static boolean hasPlugin(Places places) {
        return settings(places)
                .path("enabledPlugins")
                .propertyStream()
                .anyMatch(plugin -> plugin.getKey().startsWith("lorekeep@")
                        && plugin.getValue().asBoolean());
    }

    /** A file that does not parse is reported by whoever has to change it. */
    private static JsonNode settings(Places places) {
        Path file = places.claude().resolve("settings.json");
        try {
            return Config.of(file, UserFile.read(file).text()).tree();
        } catch (IOException | LorekeepException e) {
            return MissingNode.getInstance();
        }
    }
}
