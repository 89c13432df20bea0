package dev.lorekeep.store;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.storage.file.WindowCacheConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/** Opens repositories with Lorekeep's own Git settings, so that the user's neither apply nor get written to. */
final class JGitSetup {
    private static final String NEW_REPOSITORY = """
            [core]
            \trepositoryformatversion = 0
            \tfilemode = false
            \tbare = false
            \tautocrlf = false
            \tquotepath = false
            \tprecomposeunicode = true
            """;

    static {
        SystemReader.setInstance(new Isolated(SystemReader.getInstance()));
        WindowCacheConfig cache = new WindowCacheConfig();
        cache.setPackedGitLimit(4 << 20);
        cache.setDeltaBaseCacheLimit(4 << 20);
        cache.setExposeStatsViaJmx(false);
        cache.install();
    }

    private JGitSetup() {}

    static Repository open(Path workTree) throws IOException {
        Builder builder = builder();
        builder.setWorkTree(workTree.toFile()).setup();
        if (!builder.isSha1()) {
            throw ErrorCode.INVALID.because(
                    workTree
                            + " is a SHA-256 repository, and Lorekeep keeps only SHA-1 ones; move it away, and lorekeep import it");
        }
        // JGit neither flushes a reftable nor notices what other processes write to it.
        if (builder.hasExtension("refStorage", "reftable")) {
            throw ErrorCode.INVALID.because(
                    workTree + " keeps its branches in a reftable; run git refs migrate --ref-format=files there");
        }
        return new GuardedRepository(builder);
    }

    static Builder builder() {
        return new Builder();
    }

    /** Shows a repository's settings once it is set up, and before JGit opens it. */
    static final class Builder extends FileRepositoryBuilder {
        private Builder() {}

        Config config() throws IOException {
            return getConfig();
        }

        /** JGit does not look, and would read and write SHA-1 ids in any repository. */
        boolean isSha1() throws IOException {
            return !hasExtension("objectFormat", "sha256");
        }

        private boolean hasExtension(String name, String value) throws IOException {
            return value.equals(config().getString("extensions", null, name));
        }
    }

    /** Safe to repeat after a crash, unlike JGit's own: HEAD comes last, and marks the repository as whole. */
    static void create(Path gitFolder, String branch) throws IOException {
        if (Files.exists(gitFolder.resolve("HEAD"))) {
            return;
        }
        for (String folder : new String[] {"objects/info", "objects/pack", "refs/heads", "refs/tags"}) {
            Files.createDirectories(gitFolder.resolve(folder));
        }
        Disk.write(gitFolder.resolve("config"), Text.utf8(NEW_REPOSITORY));
        Disk.write(gitFolder.resolve("HEAD.new"), Text.utf8("ref: " + branch + "\n"));
        Files.move(gitFolder.resolve("HEAD.new"), gitFolder.resolve("HEAD"), StandardCopyOption.ATOMIC_MOVE);
        Disk.flushFolder(gitFolder);
    }

    /** Keeps a person's own "git add" away from what Obsidian and file managers leave, once and for this machine. */
    static void excludeToolFiles(Path gitFolder) throws IOException {
        Path exclude = gitFolder.resolve("info/exclude");
        Path done = gitFolder.resolve("lorekeep/excluded");
        if (Files.notExists(done)) {
            Files.createDirectories(exclude.resolveSibling(""));
            Files.writeString(
                    exclude,
                    "\n.obsidian/\n.trash/\n.DS_Store\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            Files.createDirectories(done);
        }
    }

    /** In an encrypted store, whatever the git command committed would be in clear. */
    static void refuseCommitsByHand(Path gitFolder) throws IOException {
        Files.writeString(
                gitFolder.resolve("info/exclude"), "*\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Path hook = Files.createDirectories(gitFolder.resolve("hooks")).resolve("pre-commit");
        if (Files.notExists(hook)) {
            Files.writeString(
                    hook,
                    "#!/bin/sh\necho 'This store is encrypted, so only lorekeep can commit to it.' >&2\nexit 1\n");
            var _ = hook.toFile().setExecutable(true);
        }
    }

    private static final class Isolated extends SystemReader.Delegate {
        Isolated(SystemReader original) {
            super(original);
        }

        @Override
        public FileBasedConfig openSystemConfig(Config parent, FS fs) {
            return new InMemory(parent, fs);
        }

        @Override
        public FileBasedConfig openJGitConfig(Config parent, FS fs) {
            return new InMemory(parent, fs);
        }

        @Override
        public FileBasedConfig openUserConfig(Config parent, FS fs) {
            FileBasedConfig config = new InMemory(parent, fs);

            config.setBoolean("core", null, "fsyncRefFiles", true);

            config.setString("core", null, "sha1implementation", "jdkNative");
            // JGit would run a pre-push hook, with our keys in its environment and for as long as it likes.
            config.setString("core", null, "hooksPath", "/dev/null");
            return config;
        }
    }

    private static final class InMemory extends FileBasedConfig {
        InMemory(Config parent, FS fs) {
            super(parent, null, fs);
        }

        /** Assumes the coarsest file times in use, which is safe; JGit would spend seconds measuring them. */
        @Override
        public @Nullable String getString(String section, @Nullable String subsection, String name) {
            if (section.equals("filesystem")) {
                return name.equals("timestampResolution") ? "2 seconds" : "10 milliseconds";
            }
            return super.getString(section, subsection, name);
        }

        @Override
        public void load() {}

        @Override
        public void save() {}

        @Override
        public boolean isOutdated() {
            return false;
        }
    }
}
