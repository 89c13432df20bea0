package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Times;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.Journal;
import dev.lorekeep.search.JournalEntry;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.store.Epoch;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.sync.Replica;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** What an administrator may do with the space of someone who has left. A space is named by the keys that a name may stand for. */
public final class Spaces {
    /** A space, with whoever changed it last. */
    public record Space(
            String user,
            int notes,
            @Nullable String lastBy,
            @Nullable String lastChange) {}

    public record Listing(List<Space> users) {}

    public record HandedOver(String to, int notes) {}

    public record Purged(String user, int revisions) {}

    private Spaces() {}

    public static Errand<Listing> list() {
        return Errand.of(access -> {
            access.rights().requireAdmin(Permission.READ);
            return access.workspace().index().read(catalog -> {
                List<Space> spaces = new ArrayList<>();
                for (Project space : catalog.journal().spaces()) {
                    JournalEntry last = catalog.journal()
                            .changes(null, Set.of(space), Journal.END, 1)
                            .getFirst();
                    spaces.add(new Space(
                            FileNames.stem(space.name()),
                            catalog.count(Filter.everythingIn(Set.of(space))),
                            last.by(),
                            Times.format(last.at())));
                }
                return new Listing(spaces);
            });
        });
    }

    /** Writes a zip of the space's files. */
    public static Errand<Integer> export(List<String> keys, OutputStream out) {
        return Errand.of(access -> {
            Workspace workspace = access.workspace();
            Project space = existing(access, keys, Permission.READ);
            List<NoteEntry> notes = workspace.index().read(catalog -> catalog.all(Filter.everythingIn(Set.of(space))));
            try (ZipOutputStream zip = new ZipOutputStream(out)) {
                for (NoteEntry note : notes) {
                    zip.putNextEntry(
                            new ZipEntry(note.path().substring(space.folder().length() + 1)));
                    zip.write(workspace.store().history().read(note.version()));
                }
            }
            return notes.size();
        });
    }

    public static Errand<HandedOver> handToUser(List<String> keys, List<String> heir) {
        return Errand.of(access -> handOver(
                access,
                existing(access, keys, Permission.DELETE),
                among(access, heir)
                        .orElseThrow(() -> ErrorCode.NOT_FOUND.because(
                                "that heir has no space yet; give {\"subject\": SUBJECT} to make one"))));
    }

    /** The heir need have no space yet. */
    public static Errand<HandedOver> handToKey(List<String> keys, String heir) {
        return Errand.of(access -> handOver(access, existing(access, keys, Permission.DELETE), Project.spaceOf(heir)));
    }

    public static Errand<HandedOver> handToProject(List<String> keys, String project) {
        return Errand.of(access -> handOver(access, existing(access, keys, Permission.DELETE), access.named(project)));
    }

    public static Errand<Purged> purge(List<String> keys) {
        return Errand.of(access -> {
            Workspace workspace = access.workspace();
            Project space = existing(access, keys, Permission.DELETE);
            Epoch epoch = Epoch.ofSpace(space, workspace.clock().instant());
            int revisions = new Erasure(workspace.store())
                    .extentOf(epoch, workspace.store().history().head())
                    .revisions();
            Replica replica = workspace.replica();
            if (replica == null) {
                workspace.sync().purges().purge(epoch, access.client(), false);
            } else {
                replica.purge(epoch, access.client());
            }
            return new Purged(FileNames.stem(space.name()), revisions);
        });
    }

    private static HandedOver handOver(Access access, Project from, Project to) throws IOException {
        if (from.equals(to)) {
            throw ErrorCode.INVALID.because("that is the same space; name another user or a project");
        }
        MovePlan plan = MovePlan.of(access.workspace(), from, to);
        List<BulkChange.Step> steps = plan.steps();
        Set<String> moving = plan.moves().stream().map(move -> move.note().id()).collect(Collectors.toSet());
        steps.forEach(step ->
                step.files().replaceAll((path, bytes) -> bytes == null ? null : supersedingOnly(moving, path, bytes)));
        if (!steps.isEmpty()) {
            new BulkChange(access, "handover", null)
                    .commit(steps, (transaction, batch, _) -> plan.checkIsStillFree(transaction, batch));
        }
        return new HandedOver(to.name(), steps.size());
    }

    /** A private note may override any other for its owner, but must not go on to do so for its new readers. */
    private static byte[] supersedingOnly(Set<String> ids, String path, byte[] bytes) {
        NoteFile file = NoteFile.parse(bytes);
        List<String> all = Note.read(path, file, ZoneOffset.UTC).supersedes();
        List<String> kept = all.stream().filter(ids::contains).toList();
        return kept.equals(all)
                ? bytes
                : file.with(Collections.singletonMap("supersedes", kept.isEmpty() ? null : kept))
                        .bytes();
    }

    private static Project existing(Access access, List<String> keys, Permission permission) throws IOException {
        access.rights().requireAdmin(permission);
        return among(access, keys)
                .orElseThrow(() ->
                        ErrorCode.NOT_FOUND.because("no space has that key or subject; /api/admin/users lists them"));
    }

    private static Optional<Project> among(Access access, List<String> keys) throws IOException {
        List<Project> spaces =
                access.workspace().index().read(catalog -> catalog.journal().spaces());
        return keys.stream().map(Project::spaceOf).filter(spaces::contains).findFirst();
    }
}
