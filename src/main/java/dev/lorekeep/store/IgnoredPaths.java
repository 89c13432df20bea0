package dev.lorekeep.store;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.ignore.IgnoreNode;

/** What the ignore files of one of the user's own checkouts leave out. Their global one is not read. */
public final class IgnoredPaths {
    private final Path root;
    private final Map<Path, IgnoreNode> rules = new HashMap<>();

    public IgnoredPaths(Path root) {
        this.root = root;
    }

    /** The file is inside the checkout, and need not exist. */
    public boolean contains(Path file) throws IOException {
        Path path = root;
        for (Path name : root.relativize(file)) {
            path = path.resolve(name);
            if (isNamed(path, !path.equals(file))) {
                return true;
            }
        }
        return false;
    }

    /** The nearest rule that speaks of it decides. */
    private boolean isNamed(Path path, boolean isFolder) throws IOException {
        for (Path above = path.getParent(); above != null && above.startsWith(root); above = above.getParent()) {
            String relative = above.relativize(path).toString().replace(File.separatorChar, '/');
            Boolean verdict = rulesOf(above).checkIgnored(relative, isFolder);
            if (verdict != null) {
                return verdict;
            }
        }
        return false;
    }

    private IgnoreNode rulesOf(Path folder) throws IOException {
        IgnoreNode node = rules.get(folder);
        if (node == null) {
            node = new IgnoreNode();
            for (String name : new String[] {".git/info/exclude", ".gitignore"}) {
                if (Files.isRegularFile(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                    try (InputStream in = Files.newInputStream(folder.resolve(name))) {
                        node.parse(in);
                    }
                }
            }
            rules.put(folder, node);
        }
        return node;
    }
}
