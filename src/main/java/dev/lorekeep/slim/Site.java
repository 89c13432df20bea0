package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Places;
import dev.lorekeep.system.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where an agent works. All three paths are real ones.
 *
 * @param root of the checkout; outside Git, the nearest folder that was slimmed, or else the folder itself
 */
record Site(Settings settings, Path folder, Path root, Path home) {
    private static final String SHELF = "agent-docs";

    static Site of(Settings settings, Path typed) throws IOException {
        if (!Files.isDirectory(typed)) {
            throw ErrorCode.NOT_FOUND.because(typed + " is not a folder; name the folder that agents work in");
        }
        Path folder = typed.toRealPath();
        Path home = real(settings.userHome());
        Path slimmed = null;
        // A home that is kept in Git does not make one project of all that is in it.
        for (Path above = folder; above != null && !above.equals(home); above = above.getParent()) {
            if (Files.exists(above.resolve(".git"))) {
                return new Site(settings, folder, above, home);
            }
            if (slimmed == null && Files.exists(above.resolve(SHELF).resolve(Manifest.NAME))) {
                slimmed = above;
            }
        }
        return new Site(settings, folder, slimmed == null ? folder : slimmed, home);
    }

    /** The path with its links resolved, as far as it exists. */
    static Path real(Path path) throws IOException {
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        return existing.toRealPath().resolve(existing.relativize(path.toAbsolutePath()));
    }

    /** Whether a link lies on the way to it, or at its end. */
    static boolean isLinked(Path path) throws IOException {
        Path existing = path;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        return Files.isSymbolicLink(existing) || !existing.toRealPath().equals(existing);
    }

    static String slashed(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }

    Shelf shelf(Shelf.Kind kind) throws IOException {
        return switch (kind) {
            case SHARED -> new Shelf(kind, root, root.resolve(SHELF));
            case PRIVATE -> new Shelf(kind, root, root.resolve(SHELF).resolve("local"));
            case USER -> new Shelf(kind, home, real(home.resolve("." + SHELF)));
            case MEMORY -> {
                Path memory = real(memoryFolder());
                yield new Shelf(kind, memory, memory);
            }
        };
    }

    /** From the root down to the working folder. */
    List<Path> foldersFromRoot() {
        return foldersFromTop().stream().filter(each -> each.startsWith(root)).toList();
    }

    List<Path> foldersFromTop() {
        List<Path> folders = new ArrayList<>();
        for (Path above = folder; above != null; above = above.getParent()) {
            folders.addFirst(above);
        }
        return folders;
    }

    Places places() {
        return new Places(settings, home);
    }

    /** Claude Code keeps one for each repository. Only the user's own settings may move it. */
    Path memoryFolder() throws IOException {
        Optional<String> moved = JsonFiles.setting(places().claude().resolve("settings.json"), "autoMemoryDirectory");
        if (moved.isPresent()) {
            return settings.path(moved.get());
        }
        String slug = mainCheckout().toString().replaceAll("[^A-Za-z0-9]", "-");
        return places().claude().resolve("projects").resolve(slug).resolve("memory");
    }

    /** As the user would type it. */
    String show(Path path) {
        if (path.startsWith(root) && !root.equals(home) && !path.equals(root) && !home.startsWith(root)) {
            return slashed(root.relativize(path));
        }
        return path.startsWith(home) ? "~/" + slashed(home.relativize(path)) : path.toString();
    }

    /** A linked worktree's .git is a file that leads to MAIN/.git/worktrees/NAME. */
    private Path mainCheckout() throws IOException {
        Path pointer = root.resolve(".git");
        String target = Files.isRegularFile(pointer) ? TextFiles.read(pointer).strip() : "";
        int suffix = target.lastIndexOf(".git/worktrees/");
        return target.startsWith("gitdir: ") && suffix > 0
                ? root.resolve(target.substring("gitdir: ".length(), suffix)).normalize()
                : root;
    }
}
