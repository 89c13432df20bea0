package dev.lorekeep.slim;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.ProcessLock;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Previews, applies and undoes the slimming of one repository's instruction files, or of the user's own. */
public final class Slim {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** What an undo did. The kept edits are copies of the files that had been edited since the apply. */
    public record Undone(String plan, List<String> restored, List<String> removed, List<String> keptEdits) {}

    private final Site site;
    private final boolean isUsers;
    private final Consumer<String> notices;
    private final Path backups;

    /** The notices tell of a run that was cut off and has now been settled. */
    public Slim(Settings settings, Path folder, boolean isUsers, Consumer<String> notices) throws IOException {
        site = Site.of(settings, folder);
        this.isUsers = isUsers;
        this.notices = notices;
        backups = site.places()
                .state()
                .resolve("slim")
                .resolve(isUsers ? "user" : Hashes.hex(site.root().toString()));
    }

    /** Writes nothing, unless a run was cut off and must be settled first. */
    public Plan preview() throws IOException {
        if (Backup.latest(backups)
                .filter(backup -> backup.state() != Backup.State.APPLIED)
                .isPresent()) {
            try (var _ = lock()) {
                settle();
            }
        }
        return Planner.plan(site, isUsers).plan();
    }

    /** Returns the plan that was carried out. Applying it again changes nothing. */
    public Plan apply(String hash) throws IOException {
        try (var _ = lock()) {
            settle();
            Planner.Planned planned = Planner.plan(site, isUsers);
            boolean isAsked = planned.plan().plan().equalsIgnoreCase(hash);
            if (!isAsked && !(planned.changes().isEmpty() && wasLastApplied(hash))) {
                throw ErrorCode.STALE.because(Text.shorten(hash, 40)
                        + " is not the plan for the files as they are now; nothing was changed, so preview again");
            }
            if (!planned.changes().isEmpty()) {
                Runs.apply(backups, planned.plan().plan(), planned.changes());
            }
            return planned.plan();
        }
    }

    /** Reverses the last apply that has not been undone. */
    public Undone undo(boolean isForced) throws IOException {
        Backup seen = latest();
        try (var _ = lock()) {
            Backup backup = latest();
            if (backup.number() != seen.number()) {
                throw ErrorCode.STALE.because("another slim has just run here; look at the files, and try again");
            }
            Backup.Contents contents = backup.contents();
            List<Path> edited = Runs.editedSince(contents);
            if (!edited.isEmpty() && !isForced && backup.state() != Backup.State.UNDOING) {
                throw ErrorCode.STALE.because("edited since the apply: " + String.join(", ", show(edited))
                        + "; nothing was changed. With --force, the undo goes ahead and keeps a copy of the edits");
            }
            List<Path> restored = toRevert(contents, true);
            List<Path> removed = toRevert(contents, false);
            List<Path> copies = Runs.undo(backup);
            return new Undone(
                    contents.plan(),
                    show(restored),
                    show(removed),
                    copies.stream().map(Path::toString).toList());
        }
    }

    private Backup latest() throws IOException {
        return Backup.latest(backups)
                .orElseThrow(
                        () -> ErrorCode.NOT_FOUND.because(
                                "no slim of "
                                        + (isUsers ? "your own files" : site.root())
                                        + " is left to undo on this machine; Git can reverse one made on another, or before the folder was moved"));
    }

    private void settle() throws IOException {
        Optional<Backup> last = Backup.latest(backups);
        Backup.State state = last.map(Backup::state).orElse(Backup.State.APPLIED);
        if (state == Backup.State.APPLYING) {
            String outcome = Runs.settleApply(last.orElseThrow()) ? "finished" : "taken back";
            notices.accept("An apply had been cut off, and is now " + outcome + ".");
        } else if (state == Backup.State.UNDOING) {
            List<Path> copies = Runs.undo(last.orElseThrow());
            notices.accept("An undo had been cut off, and is now finished."
                    + (copies.isEmpty()
                            ? ""
                            : " Later edits are kept in " + copies.getFirst().getParent()));
        }
    }

    private boolean wasLastApplied(String hash) throws IOException {
        Optional<Backup> last = Backup.latest(backups);
        if (last.isEmpty()) {
            return false;
        }
        Backup.Contents contents = last.get().contents();
        return contents.plan().equalsIgnoreCase(hash)
                && Runs.editedSince(contents).isEmpty();
    }

    private ProcessLock lock() throws IOException {
        Settings.createPrivate(site.places().state());
        return ProcessLock.acquire(backups.resolve("lock"), PATIENCE);
    }

    /** Git may have put some back already, as on another branch. */
    private static List<Path> toRevert(Backup.Contents contents, boolean existed) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Change change : contents.changes()) {
            if (change.existed() == existed && !change.isAsBefore()) {
                files.add(change.file());
            }
        }
        return files;
    }

    private List<String> show(List<Path> files) {
        return files.stream().map(site::show).toList();
    }
}
