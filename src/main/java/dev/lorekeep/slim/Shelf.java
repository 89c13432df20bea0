package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * A folder of moved sections, with its manifest. It decides which of the paths that a manifest names may be read.
 *
 * @param base what those paths start from
 */
record Shelf(Kind kind, Path base, Path folder) {

    enum Kind {
        /** Committed with the repository. */
        SHARED,
        /** In the repository's folder, for instruction files that Git ignores. */
        PRIVATE,
        USER,
        /** Claude Code's memory folder for this repository. */
        MEMORY;

        boolean isUsers() {
            return this == USER || this == MEMORY;
        }
    }

    /** Whether it is in the checkout and no part of Git's own folder. */
    static boolean isInCheckout(Path root, Path path) {
        return path.startsWith(root)
                && !("/" + Site.slashed(root.relativize(path)).toLowerCase(Locale.ROOT) + "/").contains("/.git/");
    }

    Path manifestFile() {
        return folder.resolve(Manifest.NAME);
    }

    boolean isUsed() throws IOException {
        return Files.isRegularFile(manifestFile()) && !Site.isLinked(manifestFile());
    }

    Manifest manifest() throws IOException {
        if (!isUsed()) {
            return Manifest.EMPTY;
        }
        if (Files.size(manifestFile()) > TextFiles.MOST_BYTES) {
            throw ErrorCode.TOO_LARGE.because(manifestFile() + " is over 1 MiB; restore it from Git, or delete it");
        }
        Manifest manifest = JsonFiles.read(manifestFile(), Manifest.class, "restore it from Git, or delete it");
        if (manifest.format() != Manifest.FORMAT) {
            throw ErrorCode.INVALID.because(manifestFile() + " is in another format; upgrade Lorekeep");
        }
        return manifest;
    }

    String name(Path file) {
        return Site.slashed(base.relativize(file));
    }

    /** The path by which an index leads an agent to a moved file. */
    String pointer(String name) {
        if (kind != Kind.USER) {
            return name;
        }
        return name.startsWith("../") ? base.resolve(name).normalize().toString() : "~/" + name;
    }

    /** Whether an index's path leads into this shelf's folder, and to nothing there. */
    boolean lacks(String pointer) {
        return TextFiles.resolve(base, kind == Kind.USER ? pointer.replaceFirst("^~/", "") : pointer)
                .filter(file -> folder.equals(file.getParent()) && FileNames.isMarkdown(pointer))
                .filter(Files::notExists)
                .isPresent();
    }

    /** Empty where there is no such file, or it is not this shelf's to read. */
    Optional<Path> source(String name) throws IOException {
        Path file = TextFiles.resolve(base, name).orElse(base);
        boolean isAllowed = kind.isUsers() || isInCheckout(base, file);
        return isAllowed && Files.isRegularFile(file) && !Site.isLinked(file) ? Optional.of(file) : Optional.empty();
    }

    /** As {@link #source}, but only where slim itself puts files. */
    Optional<Path> moved(String name) throws IOException {
        return source(name)
                .filter(file -> (file.resolveSibling("").equals(folder) && FileNames.isMarkdown(name))
                        || (kind == Kind.SHARED
                                && Arrays.stream(ScopedRule.values()).anyMatch(rule -> rule.holds(base, file))));
    }
}
