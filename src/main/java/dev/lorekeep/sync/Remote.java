package dev.lorekeep.sync;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.store.Erasure;
import dev.lorekeep.store.Foreign;
import dev.lorekeep.store.History;
import dev.lorekeep.store.Store;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.NotSupportedException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectChecker;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PushResult;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;

/**
 * One sync's dealings with the remote. A failure that may pass by itself is {@code unavailable}; any other code needs
 * the user.
 */
final class Remote implements AutoCloseable {
    private static final String USUAL_BRANCH = Constants.R_HEADS + "main";
    private static final Duration LONGEST_TRANSFER = Duration.ofMinutes(20);

    /** @param commit {@link History#START} if the branch has none yet */
    record Head(String branch, String commit) {}

    private final Store store;
    private final Address address;
    private final Settings settings;
    private final UserGit git;
    private final Programs programs = new Programs();
    private final Credentials credentials;
    private final Diagnosis diagnosis;

    Remote(Store store, Settings settings, String typed) throws IOException {
        this.store = store;
        this.settings = settings;
        git = new UserGit(settings);
        address = Address.parse(git.rewritten(typed), settings);
        credentials = new Credentials(address, settings, git, programs);
        diagnosis = new Diagnosis(address, programs, credentials);
    }

    /** Fetches the branch that was synced before, or with none, the remote's default one. No ref changes here. If its commit is the unwanted one, it is only named. */
    Head fetch(String knownBranch, String unwanted) throws IOException {
        return talk(() -> {
            try (Transport transport = open();
                    FetchConnection connection = transport.openFetch()) {
                String branch = branchAmong(connection.getRefsMap(), knownBranch);
                Ref ref = connection.getRef(branch);
                ObjectId commit = ref == null ? null : ref.getObjectId();
                if (commit != null
                        && !commit.name().equals(unwanted)
                        && !store.history().ancestry().has(commit.name())) {
                    download(connection, Objects.requireNonNull(ref), commit);
                }
                return new Head(branch, commit == null ? History.START : commit.name());
            }
        });
    }

    /**
     * Returns why the remote did not take the commit, if it did not.
     *
     * @param expected what the remote must still have
     * @param rewrites whether the commit may replace the remote's history, which only a purge asks for
     */
    Optional<String> push(String commit, Head expected, boolean rewrites) throws IOException {
        ObjectId old =
                expected.commit().equals(History.START) ? ObjectId.zeroId() : ObjectId.fromString(expected.commit());
        RemoteRefUpdate update = new RemoteRefUpdate(
                store.repository(), commit, ObjectId.fromString(commit), expected.branch(), rewrites, null, old);
        return talk(() -> {
            try (Transport transport = open()) {
                PushResult result = transport.push(NullProgressMonitor.INSTANCE, List.of(update));
                boolean isThere = update.getStatus() == RemoteRefUpdate.Status.OK
                        || update.getStatus() == RemoteRefUpdate.Status.UP_TO_DATE;
                String why = Objects.requireNonNullElse(update.getMessage(), "it has changed")
                        + (result.getMessages().isBlank() ? "" : ": " + result.getMessages());
                return isThere ? Optional.empty() : Optional.of(diagnosis.presentable(why));
            }
        });
    }

    /** A host decides for itself when old commits go, but a folder is ours to sweep. */
    void dropUnreachable() throws IOException {
        if (address.kind() == Address.Kind.FOLDER) {
            List<String> command = List.of(
                    "git",
                    "-C",
                    folder().toString(),
                    "-c",
                    "gc.reflogExpire=now",
                    "-c",
                    "gc.reflogExpireUnreachable=now",
                    "gc",
                    "--quiet",
                    "--prune=now");
            Process gc = git.program(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (gc.onExit().join().exitValue() != 0) {
                throw ErrorCode.UNAVAILABLE.because(
                        "its history is replaced, but the old objects are still there; run git gc --prune=now in "
                                + folder());
            }
        }
    }

    @Override
    public void close() {
        programs.close();
    }

    /** What comes may be in clear, and an encrypted store must be rid of that even if this process dies. */
    private void download(FetchConnection connection, Ref ref, ObjectId commit) throws IOException {
        Erasure erasure = new Erasure(store);
        boolean isWary = store.label() != null && !erasure.isSweepDue();
        if (isWary) {
            erasure.requireSweep();
        }
        store.clearUnfinishedFetch();
        connection.fetch(NullProgressMonitor.INSTANCE, List.of(ref), Set.of());
        if (isWary
                && Foreign.of(store, commit.name()).filter(Foreign::isInClear).isEmpty()) {
            erasure.waiveSweep();
        }
    }

    private Transport open() throws IOException {
        boolean isFolder = address.kind() == Address.Kind.FOLDER;
        if (isFolder && Files.notExists(folder())) {
            throw ErrorCode.UNAVAILABLE.because(address + " is not there; mount it, or make it with git init --bare");
        }
        Transport transport = Transport.open(
                store.repository(), isFolder ? address.uri().setScheme("ssh").setHost("localhost") : address.uri());
        // JGit's own time limits interrupt the thread, which would close the store's files under it.
        transport.setTimeout(-1);
        transport.setObjectChecker(new ObjectChecker().setAllowLeadingZeroFileMode(true));
        transport.setTagOpt(TagOpt.NO_TAGS);
        transport.setPushThin(false);
        if (transport instanceof TransportHttp http) {
            http.setHttpConnectionFactory(new HttpRoute(settings, git));
            http.setCredentialsProvider(credentials);
        } else if (transport instanceof SshTransport ssh) {
            ssh.setSshSessionFactory(new Tunnel(address, settings, git, programs));
        }
        return transport;
    }

    /** Git lets a folder's name leave out its ending. */
    private Path folder() {
        Path named = Path.of(address.uri().getPath());
        return Files.exists(named) ? named : Path.of(named + Constants.DOT_GIT_EXT);
    }

    private String branchAmong(Map<String, Ref> refs, String known) throws IOException {
        List<String> branches = refs.keySet().stream()
                .filter(name -> name.startsWith(Constants.R_HEADS))
                .sorted()
                .toList();
        Ref head = refs.get(Constants.HEAD);
        Optional<String> found = Stream.of(
                        known,
                        head == null ? "" : head.getTarget().getName(),
                        USUAL_BRANCH,
                        Constants.R_HEADS + Constants.MASTER)
                .filter(branches::contains)
                .findFirst();
        if (found.isEmpty() && branches.size() > 1) {
            throw ErrorCode.INVALID.because(
                    "the remote has several branches and no default one; choose that at its host");
        }
        return found.or(() -> branches.stream().findFirst()).orElse(firstBranch());
    }

    /** A host makes the first branch that it gets the default. A folder has named its default already. */
    private String firstBranch() throws IOException {
        Path head = folder().resolve(Constants.HEAD);
        String named = address.kind() == Address.Kind.FOLDER && Files.isRegularFile(head)
                ? Files.readString(head).strip().replace("ref: ", "")
                : "";
        return named.startsWith(Constants.R_HEADS) ? named : USUAL_BRANCH;
    }

    private <T> T talk(Tasks.Task<T> conversation) throws IOException {
        try {
            return Tasks.await(Tasks.start(conversation).orTimeout(LONGEST_TRANSFER.toSeconds(), TimeUnit.SECONDS));
        } catch (TransportException | NotSupportedException | CompletionException e) {
            throw diagnosis.of(e);
        }
    }
}
