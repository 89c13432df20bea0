package dev.lorekeep.transfer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The record that an export keeps in its folder: which files are its own, and how to read them back. */
record Manifest(int format, List<Manifest.Entry> files) {
    static final String NAME = ".lorekeep-export.json";

    private static final int FORMAT = 1;
    private static final Pattern EXPORTED_PATH =
            Pattern.compile("(?:global|projects/[^/.\\\\\\x00][^/\\\\\\x00]*)/[^/.\\\\\\x00][^/\\\\\\x00]*\\.md");
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /**
     * One exported file.
     *
     * @param hash that of the file as it was written
     * @param stored the note's path in the store
     * @param links for each link as the file has it, how the note has it at each occurrence
     */
    record Entry(String path, String hash, String id, String stored, String revision, Map<String, List<String>> links) {
        boolean isOf(byte[] content) {
            return hash.equals(hashOf(content));
        }
    }

    static Manifest of(Collection<Entry> files) {
        return new Manifest(FORMAT, List.copyOf(files));
    }

    static String hashOf(byte[] content) {
        return HexFormat.of().formatHex(Hashes.sha256(content), 0, 16);
    }

    static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(NAME), LinkOption.NOFOLLOW_LINKS);
    }

    /** Empty where nothing has been exported. */
    static Manifest read(Path folder) throws IOException {
        if (!isIn(folder)) {
            return of(List.of());
        }
        Path file = folder.resolve(NAME);
        String damaged = file + " is not as an export wrote it; put it back, or delete it";
        try {
            Manifest manifest = Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    ? JSON.readValue(file.toFile(), Manifest.class)
                    : null;
            if (manifest != null && manifest.format() > FORMAT) {
                throw ErrorCode.UNAVAILABLE.because(folder + " was exported by a newer Lorekeep; update this one");
            }
            if (manifest == null
                    || !manifest.files().stream()
                            .allMatch(entry -> entry != null
                                    && EXPORTED_PATH.matcher(entry.path()).matches())) {
                throw ErrorCode.INVALID.because(damaged);
            }
            return manifest;
        } catch (JsonProcessingException e) {
            throw ErrorCode.INVALID.because(damaged, e);
        }
    }

    byte[] bytes() throws IOException {
        return JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(this);
    }
}
