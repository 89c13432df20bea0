package dev.lorekeep.memory;

import dev.lorekeep.embedding.Model;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Backlog;
import dev.lorekeep.system.HeapKeeper;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Tasks;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The memory: every front door's way in. Making one costs nothing, since the store opens on first use. The work runs
 * off the caller's thread; writes run in the order in which they were subscribed to, and complete only once they are
 * on the disk. Every failure is a {@link LorekeepException}.
 */
public final class Memory implements AutoCloseable {
    /** Work on the open store, for upkeep that is none of the operations. */
    @FunctionalInterface
    public interface Job<T> {
        T run(Workspace workspace) throws IOException;
    }

    private static final Logger LOG = Logger.getLogger(Memory.class);
    private static final Duration REOPENING = Duration.ofSeconds(3);

    private final Settings settings;
    private final Clock clock;
    private final Workspace.Mode mode;
    private final Hosting hosting;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(threads("write"));
    private final ExecutorService readers = Executors.newCachedThreadPool(threads("read"));
    private @Nullable CompletableFuture<Workspace> opened;
    private long reopenAt;
    private volatile @Nullable Model model;

    public Memory(Settings settings, Clock clock, Workspace.Mode mode) {
        this(settings, clock, mode, Hosting.LOCAL);
    }

    public Memory(Settings settings, Clock clock, Workspace.Mode mode, Hosting hosting) {
        this.hosting = hosting;
        this.settings = settings;
        this.clock = clock;
        this.mode = mode;
    }

    public Uni<SearchResult> search(Caller caller, SearchRequest request) {
        return read(noticing(workspace ->
                new Searches(Access.of(workspace, caller, Operation.SEARCH.permission())).search(request)));
    }

    public Uni<FetchResult> fetch(Caller caller, FetchRequest request) {
        return read(noticing(
                workspace -> new Fetches(Access.of(workspace, caller, Operation.FETCH.permission())).fetch(request)));
    }

    public Uni<ListResult> list(Caller caller, ListRequest request) {
        return read(noticing(
                workspace -> new Listings(Access.of(workspace, caller, Operation.LIST.permission())).list(request)));
    }

    public Uni<HistoryResult> history(Caller caller, HistoryRequest request) {
        return read(noticing(workspace ->
                new Listings(Access.of(workspace, caller, Operation.HISTORY.permission())).history(request)));
    }

    public Uni<ContextResult> context(Caller caller, ContextRequest request) {
        return read(noticing(workspace ->
                new Contexts(Access.of(workspace, caller, Operation.CONTEXT.permission())).context(request)));
    }

    public Uni<RememberResult> remember(Caller caller, RememberRequest request) {
        return remember(caller, () -> request);
    }

    /** Checking a large text is too slow for the caller's thread, which may be an event loop. */
    Uni<RememberResult> remember(Caller caller, Supplier<RememberRequest> request) {
        return write(
                request,
                checked -> noticing(workspace ->
                        new Saves(Access.of(workspace, caller, Operation.REMEMBER.permission())).remember(checked)));
    }

    public Uni<EditResult> edit(Caller caller, EditRequest request) {
        return edit(caller, () -> request);
    }

    Uni<EditResult> edit(Caller caller, Supplier<EditRequest> request) {
        return write(
                request,
                checked -> noticing(workspace ->
                        new Edits(Access.of(workspace, caller, Operation.EDIT.permission())).edit(checked)));
    }

    public Uni<ForgetResult> forget(Caller caller, ForgetRequest request) {
        return write(noticing(
                workspace -> new Edits(Access.of(workspace, caller, Operation.FORGET.permission())).forget(request)));
    }

    /** Reverses the named change, or with null the last one. */
    public Uni<UndoResult> undo(Caller caller, @Nullable String change) {
        return write(noticing(workspace -> new Undos(Access.of(workspace, caller, Permission.WRITE)).undo(change)));
    }

    public Uni<Optional<Project>> currentProject(Caller caller) {
        return read(workspace -> Access.of(workspace, caller, Permission.READ).current());
    }

    /** Ties the caller's folder, or the repository around it, to a project. */
    public Uni<Project> useProject(Caller caller, String name) {
        return write(workspace -> Access.of(workspace, caller, Permission.WRITE).use(name));
    }

    public <T> Uni<T> read(Caller caller, Errand<T> errand) {
        return read(workspace -> errand.run(Access.of(workspace, caller, Permission.READ)));
    }

    public <T> Uni<T> write(Caller caller, Errand<T> errand) {
        return write(workspace -> errand.run(Access.of(workspace, caller, Permission.WRITE)));
    }

    public <T> Uni<T> upkeep(Job<T> job) {
        return on(readers, job);
    }

    /** Starts to open the store and load the model side by side, for a caller that will soon need both. */
    public void warmUp() {
        CompletableFuture<Workspace> _ = open(true);
    }

    /** Finishes the writes that were asked for, and leaves {@code git status} clean. */
    @Override
    public void close() throws IOException {
        writer.close();
        readers.shutdown();
        CompletableFuture<Workspace> workspace;
        synchronized (this) {
            workspace = opened;
        }
        if (workspace != null
                && workspace.handle((_, failure) -> failure == null).join()) {
            workspace.join().close();
        }
        Model loading = model;
        if (loading != null) {
            loading.close();
        }
    }

    private static <R extends Result> Job<R> noticing(Job<R> job) {
        return workspace -> {
            R result = job.run(workspace);
            return workspace
                    .sync()
                    .notice()
                    .map(notice -> Notices.add(result, notice))
                    .orElse(result);
        };
    }

    private <T> Uni<T> read(Job<T> job) {
        return on(readers, workspace -> {
            if (workspace.replica() != null) {
                workspace.replica().catchUp();
            }
            return job.run(workspace);
        });
    }

    private <T> Uni<T> write(Job<T> job) {
        return write(() -> job, Function.identity());
    }

    /** The request is made, and so checked, before the team's turn is taken. */
    private <Q, T> Uni<T> write(Supplier<Q> request, Function<Q, Job<T>> work) {
        return on(writer, workspace -> {
            Job<T> job = work.apply(request.get());
            Tasks.Task<T> attempt = () -> {
                // Catching up can be slow, so it is not left for when the store is locked.
                workspace.index().takeInCommits();
                return job.run(workspace);
            };
            return workspace.replica() == null
                    ? attempt.call()
                    : workspace.replica().write(attempt);
        });
    }

    private <T> Uni<T> on(ExecutorService executor, Job<T> job) {
        return Uni.createFrom().completionStage(() -> CompletableFuture.supplyAsync(() -> run(job), executor));
    }

    private <T> T run(Job<T> job) {
        try {
            Workspace workspace = Tasks.await(open(false));
            Optional<Backlog> backlog = workspace.search().backlog().filter(_ -> mode == Workspace.Mode.SERVER);
            backlog.ifPresent(Backlog::giveWay);
            if (mode != Workspace.Mode.HOOK) {
                workspace.handEdits().adoptNoticed();
            }
            T result = job.run(workspace);
            backlog.ifPresent(Backlog::wake);
            return result;
        } catch (IOException e) {
            throw unavailable(e);
        } catch (UncheckedIOException e) {
            throw unavailable(e.getCause());
        } catch (LorekeepException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("Unexpected failure", e);
            throw ErrorCode.UNAVAILABLE.because(
                    "Lorekeep failed (" + e.getClass().getSimpleName()
                            + "); try again, and run lorekeep reindex if it goes on",
                    e);
        }
    }

    /** A store that failed to open is tried again by the next call, or where anyone can call, by one a moment later. */
    private synchronized CompletableFuture<Workspace> open(boolean withModel) {
        if (opened == null
                || (opened.isCompletedExceptionally()
                        && (hosting.rules() == null || System.nanoTime() - reopenAt > 0))) {
            reopenAt = System.nanoTime() + REOPENING.toNanos();
            opened = Tasks.start(() -> openNow(withModel));
        }
        return opened;
    }

    private Workspace openNow(boolean withModel) throws IOException {
        if (model == null) {
            model = Model.configured(settings).orElse(null);
        }
        if (model != null && withModel) {
            var _ = model.startLoading();
        }
        HeapKeeper.start();
        Workspace workspace = Workspace.open(settings, clock, mode, hosting, model);
        if (mode == Workspace.Mode.SERVER) {
            workspace.search().backlog().ifPresent(Backlog::wake);
        }
        return workspace;
    }

    private LorekeepException unavailable(@Nullable IOException cause) {
        LOG.debug("The store failed", cause);
        if (hosting.rules() != null) {
            // The cause may name another user's file.
            LOG.errorf(
                    "The store failed: %s",
                    cause instanceof FileSystemException named
                            ? named.getClass().getSimpleName() + " " + named.getReason()
                            : String.valueOf(cause));
            return ErrorCode.UNAVAILABLE.because(
                    "the server cannot use its store; try again, and tell the operator if it goes on");
        }
        String what = cause instanceof AccessDeniedException
                ? "no permission for " + cause.getMessage()
                : Text.oneLine(String.valueOf(cause)).replaceFirst("^[\\w.]+\\.", "");
        return ErrorCode.UNAVAILABLE.because("cannot use the store in " + settings.home() + " (" + what
                + "); check that it is writable and that the disk has space");
    }

    private static ThreadFactory threads(String job) {
        return Thread.ofPlatform().daemon().name("lorekeep " + job + " ", 1).factory();
    }
}
