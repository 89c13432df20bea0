package dev.lorekeep.store;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * Which project a folder belongs to. A repository is tied to its project by both its remote and its folder, so that
 * either can change without hiding notes. Each tie is a small file of its own in the store.
 */
public final class ProjectTies {
    /** The action of the one change that moves ties from one project to another. */
    public static final String RENAME = "rename";

    static final String FOLDER = ".lorekeep/projects";
    private static final int MOST_LOCAL_CLONES = 4;
    private static final Duration REMEMBERED = Duration.ofSeconds(2);

    /**
     * A folder's project.
     *
     * @param unrecorded the tie files that the next write should commit
     * @param hasNewRemote whether other clones depend on those files to find the project
     */
    public record Resolved(Project project, Map<String, byte @Nullable []> unrecorded, boolean hasNewRemote) {}

    /** What a commit did to one tie's file. Null stands for no file. */
    public record Retied(
            String path, @Nullable String before, @Nullable String after) {}

    /** The remote and commit are the repository's when the tie was made, and empty where it had none. */
    private record Tie(Project project, String remote, String commit) {}

    private record Answer(Path folder, @Nullable ObjectId ties, long until, Optional<Resolved> resolved) {}

    private final Store store;
    private final Path userHome;
    private volatile @Nullable Answer last;

    public ProjectTies(Store store, Path userHome) throws IOException {
        this.store = store;
        this.userHome = real(userHome);
    }

    /** Empty for a folder that is neither in a repository nor tied, and for the home and root folders. */
    public Optional<Resolved> resolve(Path folder) throws IOException {
        ObjectId ties = store.trees().folder(store.history().tip().tree(), FOLDER);
        Answer answer = last;
        if (answer == null
                || !answer.folder().equals(folder)
                || !Objects.equals(answer.ties(), ties)
                || System.nanoTime() - answer.until() > 0) {
            answer = new Answer(
                    folder, ties, System.nanoTime() + REMEMBERED.toNanos(), resolve(real(folder), MOST_LOCAL_CLONES));
            last = answer;
        }
        return answer.resolved();
    }

    /** What a folder's project is called where there is no store to say otherwise. */
    public static Project untied(Path folder) throws IOException {
        return Checkout.around(folder)
                .map(Checkout::defaultProject)
                .orElse(Project.named(String.valueOf(folder.getFileName())));
    }

    public boolean canTie(Path folder) throws IOException {
        Path real = real(folder);
        return !userHome.startsWith(real) && !real.startsWith(store.folder());
    }

    /** The files that tie this folder, or the repository around it and all its clones, to a project. */
    public Map<String, byte @Nullable []> tie(Path folder, Project project) throws IOException {
        return unrecorded(checkout(real(folder)).orElse(new Checkout(real(folder), null, null, null)), project);
    }

    /** The files that lead every folder and remote of one project to another, these unrecorded ties included. */
    public Map<String, byte @Nullable []> moved(Project from, Project to, Map<String, byte @Nullable []> unrecorded)
            throws IOException {
        Map<String, String> all = new HashMap<>();
        Tree ties =
                store.trees().read(store.trees().folder(store.history().tip().tree(), FOLDER));
        for (int entry = 0; entry < ties.size(); entry++) {
            String path = FOLDER + "/" + ties.name(entry);
            all.put(path, store.history().text(path).orElse(""));
        }
        unrecorded.forEach((path, tie) -> all.put(path, tie == null ? "" : new String(tie, StandardCharsets.UTF_8)));
        Map<String, byte @Nullable []> files = new HashMap<>();
        all.forEach((path, tie) -> {
            if (from.equals(projectOf(tie))) {
                files.put(path, leadingTo(to, tie));
            }
        });
        return files;
    }

    /** What the last commit of a change did to ties. It walks back to that commit, so it is not for under the lock. */
    public List<Retied> changedBy(String change) throws IOException {
        History history = store.history();
        try (RevWalk walk = new RevWalk(store.repository())) {
            walk.markStart(walk.parseCommit(ObjectId.fromString(history.head())));
            for (RevCommit commit = walk.next(); commit != null; commit = walk.next()) {
                if (change.equals(Objects.requireNonNullElse(
                        Attribution.of(history.parse(commit)).change(), Commit.changeOf(commit.name())))) {
                    History.Tip tip = history.tip(commit.name());
                    return between(history.tip(tip.parent()).tree(), tip.tree());
                }
            }
        }
        return List.of();
    }

    /** The files that put ties back. A folder that has been tied elsewhere since stays so. */
    public Map<String, byte @Nullable []> reversed(List<Retied> changes) throws IOException {
        Map<String, byte @Nullable []> files = new HashMap<>();
        for (Retied tie : changes) {
            if (Objects.equals(projectOf(store.history().text(tie.path()).orElse(null)), projectOf(tie.after()))) {
                files.put(tie.path(), tie.before() == null ? null : Text.utf8(tie.before()));
            }
        }
        return files;
    }

    static byte[] leadingTo(Project project, String tie) {
        return Text.utf8(project.name() + tie.substring(tie.indexOf('\n')));
    }

    private List<Retied> between(@Nullable ObjectId before, @Nullable ObjectId after) throws IOException {
        List<Retied> changes = new ArrayList<>();
        for (DiffEntry entry : store.history()
                .difference(store.trees().folder(before, FOLDER), store.trees().folder(after, FOLDER))) {
            String path = FOLDER + "/" + History.pathOf(entry);
            changes.add(new Retied(path, text(before, path), text(after, path)));
        }
        return changes;
    }

    private @Nullable String text(@Nullable ObjectId tree, String path) throws IOException {
        ObjectId blob = store.trees().file(tree, path);
        return blob == null ? null : new String(store.history().blob(blob), StandardCharsets.UTF_8);
    }

    static @Nullable Project projectOf(@Nullable String tie) {
        return tie == null || tie.indexOf('\n') < 0 ? null : Project.named(tie.substring(0, tie.indexOf('\n')));
    }

    private Optional<Resolved> resolve(Path folder, int hopsLeft) throws IOException {
        Checkout checkout = checkout(folder).orElse(null);
        if (checkout == null) {
            return tiedAbove(folder).map(project -> new Resolved(project, Map.of(), false));
        }
        Tie byRemote = checkout.remote() == null ? null : read(remoteKey(checkout.remote()));
        Tie byFolder = read(folderKey(checkout.root()));
        String remote = Objects.requireNonNullElse(checkout.remote(), "");
        if (byFolder != null && !byFolder.remote().equals(remote) && isSameRepository(checkout, byFolder)) {
            // The notes saved from here stay in view, and a remote that has a project of its own keeps it.
            boolean isFree = byRemote == null || byRemote.project().equals(byFolder.project());
            return Optional.of(new Resolved(
                    byFolder.project(), isFree ? unrecorded(checkout, byFolder.project()) : Map.of(), isFree));
        }
        Project project;
        if (byRemote != null) {
            project = byRemote.project();
        } else if (byFolder != null && byFolder.remote().equals(remote)) {
            project = byFolder.project();
        } else if (checkout.clonedFrom() != null && hopsLeft > 0 && Files.isDirectory(checkout.clonedFrom())) {
            project = resolve(real(checkout.clonedFrom()), hopsLeft - 1)
                    .map(Resolved::project)
                    .orElse(checkout.defaultProject());
        } else {
            project = checkout.defaultProject();
        }
        return Optional.of(new Resolved(project, unrecorded(checkout, project), false));
    }

    private Optional<Project> tiedAbove(Path folder) throws IOException {
        for (Path at = folder; at != null && canTie(at); at = at.getParent()) {
            Tie tie = read(folderKey(at));
            if (tie != null) {
                return Optional.of(tie.project());
            }
        }
        return Optional.empty();
    }

    private static boolean isSameRepository(Checkout checkout, Tie tie) throws IOException {
        return tie.commit().isEmpty() || checkout.hasCommit(tie.commit());
    }

    private Map<String, byte @Nullable []> unrecorded(Checkout checkout, Project project) throws IOException {
        String remote = Objects.requireNonNullElse(checkout.remote(), "");
        Map<String, byte @Nullable []> files = new HashMap<>();
        for (String key : remote.isEmpty()
                ? List.of(folderKey(checkout.root()))
                : List.of(folderKey(checkout.root()), remoteKey(remote))) {
            Tie tie = read(key);
            if (tie == null || !tie.project().equals(project) || !tie.remote().equals(remote)) {
                String commit = key.equals(remoteKey(remote)) ? "" : Objects.requireNonNullElse(checkout.head(), "");
                files.put(
                        path(key),
                        Text.utf8(String.join("\n", project.name(), Text.oneLine(key), remote, commit) + "\n"));
            }
        }
        return files;
    }

    /** A home folder under Git, as for dotfiles, makes no project of all that is in it. */
    private Optional<Checkout> checkout(Path folder) throws IOException {
        Optional<Checkout> checkout = Checkout.around(folder);
        return checkout.isPresent() && canTie(checkout.get().root()) ? checkout : Optional.empty();
    }

    private @Nullable Tie read(String key) throws IOException {
        List<String> lines = store.history().text(path(key)).orElse("").lines().toList();
        return lines.size() < 4 ? null : new Tie(Project.named(lines.get(0)), lines.get(2), lines.get(3));
    }

    private static String path(String key) {
        return FOLDER + "/" + Hashes.hex(key);
    }

    private static String folderKey(Path folder) {
        return "folder " + folder;
    }

    private static String remoteKey(String remote) {
        return "remote " + remote;
    }

    private static Path real(Path folder) throws IOException {
        return Files.exists(folder)
                ? folder.toRealPath()
                : folder.toAbsolutePath().normalize();
    }
}
