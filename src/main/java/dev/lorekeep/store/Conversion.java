package dev.lorekeep.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Disk;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Tasks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts a store, decrypts it or gives it another key, by building a new one beside it and switching at the end. No
 * other process may have it open. After a crash there is the old store or the new one, whole.
 */
public final class Conversion {
    private static final int FILES_NAMED = 5;
    private static final int MOST_LINKS = 40;

    /** Told how many of how many commits a stage has been through. */
    @FunctionalInterface
    public interface Steps {
        void report(String stage, int done, int total);
    }

    private final Path notes;
    private final Path building;
    private final Path replaced;
    private final Path index;

    public Conversion(Settings settings) throws IOException {
        notes = behindLinks(settings.notes());
        building = notes.resolveSibling("." + notes.getFileName() + ".converting");
        replaced = notes.resolveSibling("." + notes.getFileName() + ".replaced");
        index = settings.index();
    }

    /**
     * Builds the new store, and returns the folder for its machine's state. The old one is not touched.
     *
     * @param label null for a plain store
     */
    public Path build(Store old, @Nullable KeyLabel label, Keyring keys, Clock clock, Steps steps) throws IOException {
        Coding coding = Store.coding(label, keys);
        Settings.createPrivate(building);
        try (Store built = Store.create(building, new Branch(old.repository()).name(), clock, coding)) {
            List<String> commits = old.stored().ancestry().only(old.stored().head(), List.of());
            NewObjects first = new NewObjects(coding);
            if (coding instanceof EncryptedCoding encrypted) {
                encrypted.insertClearFolder(first::addStored);
            }
            ObjectId head = commits.isEmpty()
                    ? start(built, first, clock)
                    : new Recoding(old.repository(), old.coding(), built.repository(), coding)
                            .of(commits, done -> steps.report("Converting", done, commits.size()));
            Tasks.together(first.writes(built.repository()));
            List<Replacement> files = built.replacements(History.START, head.name());
            built.write(transaction -> {
                transaction.advance(
                        History.Tip.NONE, head, files, built.committer().staging(files));
                return true;
            });
            built.packer().keepOnlyReachable(built);
            if (!commits.isEmpty()
                    && !plainHead(built, steps)
                            .equals(
                                    old.label() == null
                                            ? ObjectId.fromString(commits.getLast())
                                            : plainHead(old, steps))) {
                throw ErrorCode.INVALID.because(
                        "the converted history does not read back the same, so nothing was changed; run git fsck in "
                                + old.folder());
            }
            refuseWhatWouldBeLeft(old);
            if (!old.stored().head().equals(commits.isEmpty() ? History.START : commits.getLast())) {
                throw ErrorCode.STALE.because("a commit was made meanwhile, so nothing was changed; run this again");
            }
            return built.state();
        }
    }

    /** The first rename is the moment at which the store is converted. */
    public void switchOver() throws IOException {
        Files.move(notes, replaced, ATOMIC_MOVE);
        finish();
    }

    /** Completes a switch that has begun, or drops a new store that had not come so far. No conversion may be running. */
    public void finish() throws IOException {
        if (Files.notExists(replaced) && Files.notExists(building)) {
            return;
        }
        try (var _ = ProcessLock.acquire(index.resolveSibling("conversion.lock"), Duration.ofMinutes(1))) {
            if (Files.exists(replaced)
                    && Files.notExists(building)
                    && Disk.list(notes).isEmpty()) {
                // The new store was removed before it was in place, so the old one is all there is.
                Files.deleteIfExists(notes);
                Files.move(replaced, notes, ATOMIC_MOVE);
            }
            if (Files.exists(replaced)) {
                if (Files.exists(building)) {
                    // Whoever found no store meanwhile has left an empty folder.
                    Files.deleteIfExists(notes);
                    Files.move(building, notes, ATOMIC_MOVE);
                    Disk.flushFolder(notes.resolveSibling(""));
                }
                for (Path derived : Disk.list(index)) {
                    delete(derived);
                }
            }
            delete(replaced);
            delete(building);
        }
    }

    /** Between the two renames a link leads nowhere, so there is no real path to ask for. */
    private static Path behindLinks(Path named) throws IOException {
        Path path = named;
        for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(path); links++) {
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return path;
    }

    /** Even an empty store has a commit, which says how it is kept. */
    private static ObjectId start(Store built, NewObjects objects, Clock clock) throws IOException {
        Map<String, @Nullable Leaf> format = new HashMap<>();
        format.put(
                StoreFormat.PATH, Leaf.file(StoreFormat.PATH, objects.add(Constants.OBJ_BLOB, StoreFormat.content())));
        return objects.addCommit(
                built.trees().edit(null, format, objects),
                List.of(),
                new Attribution("init", "cli", clock.instant().truncatedTo(ChronoUnit.MILLIS), null, null),
                "a new store");
    }

    private static ObjectId plainHead(Store store, Steps steps) throws IOException {
        List<String> commits = store.stored().ancestry().only(store.stored().head(), List.of());
        return new Recoding(store.repository(), store.coding(), null, Coding.PLAIN)
                .of(commits, done -> steps.report("Checking", done, commits.size()));
    }

    /** The old folder is deleted, so all that it holds must be in the one branch. */
    public void refuseWhatWouldBeLeft(Store old) throws IOException {
        String branch = new Branch(old.repository()).name();
        if (!Files.isDirectory(notes.resolve(".git"), LinkOption.NOFOLLOW_LINKS)) {
            throw ErrorCode.INVALID.because(
                    old.folder()
                            + " keeps its .git folder elsewhere, where the old history would stay; move it in, and run this again");
        }
        List<String> left = new ArrayList<>();
        if (old.isMidMerge() || !Disk.list(notes.resolve(".git/worktrees")).isEmpty()) {
            left.add("an open merge or a linked worktree");
        }
        for (Ref ref : old.repository().getRefDatabase().getRefsByPrefix(Constants.R_REFS)) {
            if (!ref.getName().equals(branch) && !ref.getName().startsWith(Constants.R_REMOTES)) {
                left.add(ref.getName());
            }
        }
        ObjectId tree = old.stored().tip().tree();
        for (Path file : filesOutsideGit(old.folder())) {
            String path = old.folder().relativize(file).toString().replace(File.separatorChar, '/');
            ObjectId blob = old.stored().trees().file(tree, path);
            if (blob == null
                    || Files.isSymbolicLink(file)
                    || !blob.equals(NewObjects.blobId(Files.readAllBytes(file)))) {
                left.add(path.replaceFirst("^(\\.[^/]*/).*", "$1"));
            }
        }
        List<String> named = left.stream().distinct().toList();
        if (!named.isEmpty()) {
            throw ErrorCode.INVALID.because(old.folder() + " has what its history lacks, and a conversion would lose: "
                    + named.stream().limit(FILES_NAMED).map(Text::oneLine).collect(Collectors.joining(", "))
                    + (named.size() > FILES_NAMED ? " and " + (named.size() - FILES_NAMED) + " more" : "")
                    + "; move that elsewhere or remove it, and run this again");
        }
    }

    /** In .git, files come and go while the store is open, and one that went would end the walk. */
    private static List<Path> filesOutsideGit(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path entry : Disk.list(folder)) {
            if (!entry.endsWith(Constants.DOT_GIT)) {
                try (Stream<Path> found = Files.find(
                        entry, Integer.MAX_VALUE, (file, kind) -> !kind.isDirectory() && !file.endsWith(".DS_Store"))) {
                    found.forEach(files::add);
                }
            }
        }
        return files.stream().sorted().toList();
    }

    /** It follows no link. */
    private static void delete(Path folder) throws IOException {
        FileUtils.delete(folder.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
    }
}
