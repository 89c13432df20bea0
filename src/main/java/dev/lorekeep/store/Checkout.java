package dev.lorekeep.store;

import dev.lorekeep.note.Project;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.URIish;
import org.jspecify.annotations.Nullable;

/**
 * One of the user's own repositories, as far as it says which project it is. Only Git's data is read, never a
 * checked-out file.
 *
 * @param root the main working tree, also when asked from a linked one
 * @param remote the remote's path, such as {@code acme/billing}, which is the same over SSH and HTTPS
 * @param clonedFrom the folder that it was cloned from, where its remote is one
 */
record Checkout(
        Path root,
        @Nullable String remote,
        @Nullable Path clonedFrom,
        @Nullable String head) {

    static Optional<Checkout> around(Path folder) throws IOException {
        JGitSetup.Builder builder = JGitSetup.builder();
        if (builder.findGitDir(folder.toFile()).getGitDir() == null) {
            return Optional.empty();
        }
        try {
            if (!builder.setup().getObjectDirectory().exists()) {
                return Optional.empty();
            }
            Path git = builder.getGitCommonDir().toPath().toRealPath();
            Path root = git.endsWith(Constants.DOT_GIT) ? git.resolveSibling("") : git;
            ObjectId head = builder.isSha1() ? headOf(builder) : null;
            URIish url = remoteOf(builder.config());
            boolean isLocal = url != null && url.getHost() == null;
            return Optional.of(new Checkout(
                    root,
                    url == null || isLocal
                            ? null
                            : url.getPath().replaceAll("^/+|(\\.git)?/*$", "").toLowerCase(Locale.ROOT),
                    url != null && isLocal ? root.resolve(url.getPath()).normalize() : null,
                    head == null ? null : head.name()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    Project defaultProject() {
        if (remote == null) {
            Path named = clonedFrom == null ? root : clonedFrom;
            return Project.named(String.valueOf(named.getFileName()).replaceFirst("\\.git$", ""));
        }
        List<String> parts = Arrays.stream(remote.split("/", -1))
                .filter(part -> !part.equals("_git"))
                .toList();
        return parts.size() < 2
                ? Project.named(remote)
                : Project.ofRemote(parts.get(parts.size() - 2), parts.getLast());
    }

    /** Tells this repository from another that later took its folder. */
    boolean hasCommit(String commit) throws IOException {
        File git = Files.exists(root.resolve(Constants.DOT_GIT))
                ? root.resolve(Constants.DOT_GIT).toFile()
                : root.toFile();
        JGitSetup.Builder builder = JGitSetup.builder();
        builder.setGitDir(git).setup();
        if (!builder.isSha1()) {
            return false;
        }
        try (Repository repository = builder.build()) {
            return ObjectId.isId(commit) && repository.getObjectDatabase().has(ObjectId.fromString(commit));
        }
    }

    private static @Nullable ObjectId headOf(JGitSetup.Builder builder) throws IOException {
        try (Repository repository = builder.build()) {
            return repository.resolve(Constants.HEAD);
        }
    }

    private static @Nullable URIish remoteOf(Config config) {
        var names = config.getSubsections("remote");
        String name = names.contains(Constants.DEFAULT_REMOTE_NAME)
                ? Constants.DEFAULT_REMOTE_NAME
                : names.stream().sorted().findFirst().orElse(null);
        String url = name == null ? null : config.getString("remote", name, "url");
        try {
            return url == null ? null : new URIish(url);
        } catch (URISyntaxException e) {
            return null;
        }
    }
}
