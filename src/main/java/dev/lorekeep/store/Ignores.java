package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.ignore.IgnoreNode;

/** The .gitignore files of the notes folder, each read once. What they name stays out of Git, since it may be private. */
final class Ignores {
    private final WorkTree files;
    private final Map<String, IgnoreNode> ignoreRules = new HashMap<>();

    Ignores(WorkTree files) {
        this.files = files;
    }

    boolean isIgnored(String path, boolean isFolder) throws IOException {
        if (path.isEmpty()) {
            return false;
        }
        int parentEnd = path.lastIndexOf('/');
        if (parentEnd > 0 && isIgnored(path.substring(0, parentEnd), true)) {
            return true;
        }
        for (int slash = parentEnd; ; slash = path.lastIndexOf('/', slash - 1)) {
            Boolean ignored = rules(path.substring(0, slash + 1)).checkIgnored(path.substring(slash + 1), isFolder);
            if (ignored != null || slash < 0) {
                return Boolean.TRUE.equals(ignored);
            }
        }
    }

    private IgnoreNode rules(String folder) throws IOException {
        IgnoreNode rules = ignoreRules.get(folder);
        if (rules == null) {
            rules = new IgnoreNode();
            Path file = files.resolve(folder + ".gitignore");
            if (Files.isRegularFile(file)) {
                if (Files.size(file) > Limits.FILE_BYTES) {
                    throw ErrorCode.TOO_LARGE.because(file + " is over 2 MiB; shorten it");
                }
                try (InputStream in = Files.newInputStream(file)) {
                    rules.parse(in);
                }
            }
            ignoreRules.put(folder, rules);
        }
        return rules;
    }
}
