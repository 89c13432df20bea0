package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Draft;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.note.Titles;
import dev.lorekeep.search.Catalog;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.search.Place;
import dev.lorekeep.store.Placement;
import dev.lorekeep.store.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where each note of one project goes in another, and what its file then says. Subfolders are kept. */
final class MovePlan {
    record Move(NoteEntry note, String path, String title) {
        boolean isRetitled() {
            return !title.equals(note.title());
        }

        boolean changesName() {
            return !FileNames.stem(path).equals(FileNames.stem(note.path()));
        }
    }

    private final Workspace workspace;
    private final Project to;
    private final Instant now;
    private final Map<String, Move> byOldPath = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> newNamesById = new HashMap<>();
    private int rewritten;

    private MovePlan(Workspace workspace, Project to) {
        this.workspace = workspace;
        this.to = to;
        this.now = workspace.clock().instant();
    }

    static MovePlan of(Workspace workspace, Project from, Project to) throws IOException {
        return workspace.index().read(catalog -> {
            MovePlan plan = new MovePlan(workspace, to);
            plan.choosePlaces(catalog, catalog.all(Filter.everything().in(from)));
            plan.chooseNames(
                    catalog, catalog.links(Filter.holding(Set.copyOf(List.of(from, to, Project.GLOBAL)), plan.now)));
            return plan;
        });
    }

    Collection<Move> moves() {
        return byOldPath.values();
    }

    /** Known once the steps have been made. */
    int rewritten() {
        return rewritten;
    }

    List<BulkChange.Step> steps() throws IOException {
        Map<String, String> paths = new HashMap<>();
        moves().forEach(move -> paths.put(move.note().path(), move.path()));
        List<BulkChange.Step> steps = new ArrayList<>();
        for (Move move : moves()) {
            Map<String, byte @Nullable []> files = new HashMap<>();
            files.put(move.note().path(), null);
            Map<String, String> names = newNamesById.getOrDefault(move.note().id(), Map.of());
            files.put(move.path(), content(move, new Relinking(workspace.store(), paths, names)));
            steps.add(new BulkChange.Step(List.of(move.note()), files));
        }
        return steps;
    }

    /** Another writer may have taken a path since the plan was made. */
    void checkIsStillFree(Transaction transaction, BulkChange.Step batch) throws IOException {
        // Fails if a .gitignore hides the destination.
        var _ = transaction.placement().pathFor(to, to.name(), to.name(), _ -> false);
        Placement placement = transaction.placement();
        workspace.index().read(catalog -> {
            for (NoteEntry note : batch.notes()) {
                String path = Objects.requireNonNull(byOldPath.get(note.path())).path();
                if (!placement.claim(path, catalog::hasPathLike)) {
                    throw ErrorCode.STALE.because(path + " was made meanwhile; run this again");
                }
            }
            return true;
        });
    }

    /** Returns whether the project's folder is gone. Needs the write lock, under which writers make folders. */
    boolean removeEmptyFolders() {
        Path projects = workspace.store().folderOf(Project.FOLDER);
        Set<Path> folders = new TreeSet<>(Comparator.reverseOrder());
        for (String path : byOldPath.keySet()) {
            Path folder = workspace.store().fileOf(path).getParent();
            for (; folder != null && folder.getNameCount() > projects.getNameCount(); folder = folder.getParent()) {
                folders.add(folder);
            }
        }
        boolean isClear = true;
        for (Path folder : folders) {
            isClear &= folder.toFile().delete();
        }
        return isClear;
    }

    private void choosePlaces(Catalog catalog, List<NoteEntry> notes) throws IOException {
        String folder = folderOfDestination(catalog);
        Set<String> titles = new HashSet<>();
        Set<String> reserved = new HashSet<>();
        for (NoteEntry note : notes) {
            titles.add(Text.fold(note.title()));
            reserved.add(Text.fold(folder + withinProject(note)));
        }
        Set<String> chosen = new HashSet<>();
        Map<String, String> suffixed = new HashMap<>();
        for (NoteEntry note : notes) {
            String title = note.title();
            if (!note.hasEnded(now)
                    && isTitleTaken(catalog, note)
                    && workspace.file(note.version()).flaw() == null) {
                // A successor goes on sharing the title of the note that it replaced.
                String shared = suffixed.get(Text.fold(title));
                title = shared != null
                        ? shared
                        : Titles.unused(
                                title,
                                note.id(),
                                made -> titles.contains(Text.fold(made))
                                        || !catalog.holdersOf(made, to, now).isEmpty());
                titles.add(Text.fold(title));
                suffixed.put(Text.fold(note.title()), title);
            }
            String wanted = folder + withinProject(note);
            String stem = wanted.substring(0, wanted.length() - FileNames.EXTENSION.length());
            String path = wanted;
            for (int number = 2;
                    isTaken(catalog, path)
                            || (number > 2 && reserved.contains(Text.fold(path)))
                            || !chosen.add(Text.fold(path));
                    number++) {
                path = stem + "-" + number + FileNames.EXTENSION;
            }
            byOldPath.put(note.path(), new Move(note, path, title));
        }
    }

    private boolean isTitleTaken(Catalog catalog, NoteEntry note) throws IOException {
        for (NoteEntry holder : catalog.holdersOf(note.title(), to, now)) {
            if (!supersedes(catalog, note, holder) && !supersedes(catalog, holder, note)) {
                return true;
            }
        }
        return false;
    }

    private static boolean supersedes(Catalog catalog, NoteEntry newer, NoteEntry older) throws IOException {
        return catalog.withPredecessors(List.of(newer.id())).contains(older.id());
    }

    /** Finds another name for each link that a note of the destination would catch. */
    private void chooseNames(Catalog catalog, LinkGraph graph) throws IOException {
        for (Move move : moves()) {
            for (LinkGraph.Resolved link : graph.from(move.note())) {
                NoteEntry meant = link.note();
                NoteEntry rival = graph.named(link.target(), to).orElse(null);
                if (meant == null
                        || rival == null
                        || !rival.project().equals(to)
                        || supersedes(catalog, rival, meant)) {
                    continue;
                }
                Move along = byOldPath.get(meant.path());
                String name = along == null || meant.hasEnded(now) || !Relinking.canName(along.title())
                        ? meant.id()
                        : along.title();
                if (!Text.fold(name).equals(Text.fold(link.target()))) {
                    newNamesById
                            .computeIfAbsent(move.note().id(), _ -> new HashMap<>())
                            .put(Text.fold(link.target()), name);
                }
            }
        }
    }

    /** A folder that a person made, such as "My App", keeps receiving its project's notes. */
    private String folderOfDestination(Catalog catalog) throws IOException {
        return catalog.newest(Filter.everything().in(to), null, Place.TOP, 1).stream()
                .filter(_ -> !to.equals(Project.GLOBAL))
                .map(listed -> Project.FOLDER + "/" + listed.note().path().split("/", 3)[1])
                .findFirst()
                .orElse(to.folder());
    }

    private static String withinProject(NoteEntry note) {
        return "/" + note.path().split("/", 3)[2];
    }

    private boolean isTaken(Catalog catalog, String path) throws IOException {
        return catalog.hasPathLike(path) || Files.exists(workspace.store().fileOf(path), LinkOption.NOFOLLOW_LINKS);
    }

    /** The index follows an unchanged file by its content. A changed one has to state what its history told. */
    private byte[] content(Move move, Relinking relinking) throws IOException {
        NoteEntry note = move.note();
        byte[] bytes = workspace.store().history().read(note.version());
        NoteFile file = NoteFile.parse(bytes);
        String text = relinking.apply(file.text(), note.path(), move.path());
        boolean losesTitle = move.changesName() && file.frontMatter().text("title") == null && file.heading() == null;
        if (file.flaw() != null || (text.equals(file.text()) && !move.isRetitled() && !losesTitle)) {
            return bytes;
        }
        Map<String, @Nullable Object> keys = Identity.keys(note, file);
        if (move.isRetitled() || losesTitle) {
            keys.put("title", move.title());
        }
        if (move.isRetitled()) {
            keys.put("aliases", Identity.aliases(file.frontMatter(), List.of(note.title())));
        }
        rewritten++;
        return Draft.of(
                        move.path(),
                        file.with(keys).withText(text),
                        workspace.clock().getZone())
                .bytes();
    }
}
