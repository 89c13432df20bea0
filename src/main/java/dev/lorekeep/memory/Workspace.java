package dev.lorekeep.memory;

import dev.lorekeep.crypto.FastAes;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.embedding.Model;
import dev.lorekeep.embedding.Reranker;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.search.Backlog;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.search.NoteIndex;
import dev.lorekeep.search.Search;
import dev.lorekeep.store.Conversion;
import dev.lorekeep.store.HandEdits;
import dev.lorekeep.store.Intake;
import dev.lorekeep.store.ProjectTies;
import dev.lorekeep.store.Store;
import dev.lorekeep.store.TeamMark;
import dev.lorekeep.store.Version;
import dev.lorekeep.sync.Beacon;
import dev.lorekeep.sync.Replica;
import dev.lorekeep.sync.Schedule;
import dev.lorekeep.sync.Sync;
import dev.lorekeep.system.Presence;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** The open parts of one store, which operations work on. */
public record Workspace(
        Settings settings,
        Clock clock,
        Hosting hosting,
        Presence presence,
        Store store,
        HandEdits handEdits,
        ProjectTies ties,
        NoteIndex index,
        @Nullable Model model,
        Search search,
        Sync sync,
        Schedule schedule,
        @Nullable Replica replica)
        implements AutoCloseable {

    public static final String NOT_FOR_TEAMS =
            "a team server cannot use an encrypted store, since it would need the key at all times and PostgreSQL would hold vectors and project names in clear; encrypt its disks instead";

    /** How long the process will live. */
    public enum Mode {
        /** It watches for hand edits, makes vectors and syncs in the background. */
        SERVER,
        /** It does only what it is asked to. */
        COMMAND,
        /** It leaves its commits unsent, since the store is about to be replaced. */
        OFFLINE,
        /** A prompt is waiting, so it does not even look for hand edits. */
        HOOK
    }

    static Workspace open(Settings settings, Clock clock, Mode mode, Hosting hosting, @Nullable Model model)
            throws IOException {
        Reranker reranker = Reranker.configured(settings).orElse(null);
        Presence presence = Presence.in(settings.createHome());
        try {
            new Conversion(settings).finish();
            settings.createFolders();
            if (hosting.rules() != null) {
                requireServable(settings);
            }
            return open(settings, clock, mode, hosting, model, reranker, presence);
        } catch (IOException | RuntimeException e) {
            presence.close();
            throw e;
        }
    }

    /** Fails if a team server cannot use this store. */
    public static void requireServable(Settings settings) throws IOException {
        if (Store.labelOf(settings.notes()) != null) {
            throw ErrorCode.INVALID.because(NOT_FOR_TEAMS);
        }
    }

    private static Workspace open(
            Settings settings,
            Clock clock,
            Mode mode,
            Hosting hosting,
            @Nullable Model model,
            @Nullable Reranker reranker,
            Presence presence)
            throws IOException {
        if (mode == Mode.SERVER && Store.labelOf(settings.notes()) != null) {
            FastAes.install();
        }
        Store store = Store.open(settings.notes(), new Keyring(settings), clock);
        NoteIndex index = new NoteIndex(settings.index(), store.history(), clock);
        Search search = new Search(settings.index(), index, model, hosting.vectors(), reranker, clock);
        HandEdits handEdits = new HandEdits(store, () -> search.backlog().ifPresent(Backlog::wake));
        Intake.Ids ids = path -> index.read(catalog -> catalog.byPath(path).map(NoteEntry::id));
        Sync sync = new Sync(store, settings, clock, ids, search::eraseWhatIsGone);
        Beacon beacon =
                hosting.team() != null && settings.get(Settings.Key.GIT_REMOTE).isPresent() ? hosting.beacon() : null;
        Workspace workspace = new Workspace(
                settings,
                clock,
                hosting,
                presence,
                store,
                handEdits,
                new ProjectTies(store, settings.userHome()),
                index,
                model,
                search,
                sync,
                new Schedule(sync, settings),
                beacon == null ? null : new Replica(store, settings, sync, ids, beacon));
        try {
            workspace.start(mode);
        } catch (IOException | RuntimeException e) {
            workspace.close();
            throw e;
        }
        return workspace;
    }

    private void start(Mode mode) throws IOException {
        if (mode == Mode.SERVER) {
            handEdits.watch();
            store.onCommit(index::followSoon);
        }
        if (mode != Mode.OFFLINE) {
            store.onCommit(schedule::committed);
        }
        if (mode == Mode.HOOK) {
            return;
        }
        handEdits.adoptAll();
        sync.purges().resume();
        if (replica != null) {
            replica.join();
        } else if (hosting.team() != null) {
            TeamMark.ensure(store);
        } else if (hosting.rules() != null && TeamMark.key(store.history()).isPresent()) {
            throw ErrorCode.INVALID.because(
                    "this is a team's store, whose spaces one owner must not see; set team.members instead");
        } else if (mode == Mode.SERVER) {
            schedule.start();
        }
    }

    public NoteFile file(Version version) throws IOException {
        return NoteFile.parse(store.history().read(version));
    }

    public Note note(Version version) throws IOException {
        return Note.read(version.path(), file(version), clock.getZone());
    }

    public String url(String id, String path) {
        return hosting.address() != null
                ? hosting.address() + "/notes/" + id
                : store.label() != null
                        ? "lorekeep://notes/" + id
                        : store.folder().resolve(path).toUri().toString();
    }

    @Override
    public void close() throws IOException {
        try (presence;
                store;
                index;
                search;
                schedule;
                replica;
                handEdits) {
            // They close in the reverse of this order.
        }
    }
}
