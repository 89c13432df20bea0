package dev.lorekeep.slim;

import dev.lorekeep.note.LorekeepException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A shelf's files as they are now, beside what its manifest recorded. One that cannot be read counts as missing.
 *
 * @param sources the text of each instruction file, by its name in the manifest
 * @param moved the same for each moved file
 */
record Shelved(Shelf shelf, Manifest manifest, Map<String, String> sources, Map<String, String> moved) {
    static final int MOST_CHARACTERS = 8 << 20;

    static Shelved read(Shelf shelf) throws IOException {
        Shelved shelved = new Shelved(shelf, shelf.manifest(), new HashMap<>(), new LinkedHashMap<>());
        long room = MOST_CHARACTERS;
        for (String name : shelved.manifest.sources().keySet()) {
            room -= room > 0 ? read(name, shelf.source(name), shelved.sources) : 0;
        }
        for (Manifest.Moved entry : shelved.manifest.moved()) {
            room -= room > 0 ? read(entry.path(), shelf.moved(entry.path()), shelved.moved) : 0;
        }
        return shelved;
    }

    /** How the files differ from what slim left. */
    List<Plan.Finding> drift() {
        List<Plan.Finding> drift = new ArrayList<>();
        manifest.sources().forEach((name, hash) -> compare(name, hash, sources, drift));
        manifest.moved().forEach(entry -> compare(entry.path(), entry.hash(), moved, drift));
        return drift.stream().distinct().toList();
    }

    static Plan.Finding missing(String path) {
        return new Plan.Finding(
                "missing",
                path,
                0,
                "is gone or cannot be read; if it is still wanted, restore it before the next apply");
    }

    private void compare(String name, String hash, Map<String, String> texts, List<Plan.Finding> drift) {
        String text = texts.get(name);
        if (text == null) {
            drift.add(missing(shelf.pointer(name)));
        } else if (!TextFiles.hash(text).equals(hash)) {
            drift.add(new Plan.Finding("changed", shelf.pointer(name), 0, "has changed since it was slimmed"));
        }
    }

    private static int read(String name, Optional<Path> file, Map<String, String> texts) throws IOException {
        try {
            if (file.isEmpty() || texts.containsKey(name)) {
                return 0;
            }
            String text = TextFiles.read(file.get());
            texts.put(name, text);
            return text.length();
        } catch (LorekeepException e) {
            return TextFiles.MOST_BYTES;
        }
    }
}
