package dev.lorekeep.testing;

import static org.awaitility.Awaitility.await;

import dev.lorekeep.cli.InProcess;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test that meets Lorekeep as a user does: through the launcher, in a new home, with an otherwise empty environment. */
public abstract class UserTest {
    public static final Path LAUNCHER = Path.of("bin/lorekeep").toAbsolutePath();

    private static boolean built;

    protected final Map<String, String> environment = new HashMap<>();
    protected Path home;
    protected Path notes;
    protected Path folder;
    protected Postgres.Database database;

    private final List<Server> servers = new ArrayList<>();

    @BeforeAll
    static synchronized void build() {
        if (!built) {
            Run.of(new ProcessBuilder(LAUNCHER.toString(), "--version"), "").succeeded();
            built = true;
        }
    }

    @BeforeEach
    void makeHome(@TempDir Path temporary) throws IOException {
        home = Files.createDirectory(temporary.toRealPath().resolve("home"));
        notes = home.resolve(".lorekeep/notes");
        folder = home;
        environment.put("HOME", home.toString());
        environment.put("TZ", "UTC");
        if (isEncrypted()) {
            environment.put(Keyring.KEY, Encrypted.KEY);
        }
    }

    @AfterEach
    protected void stopServers() throws IOException {
        for (Server server : servers) {
            server.close();
        }
        servers.clear();
    }

    protected void keywordsOnly() {
        environment.put("LOREKEEP_EMBEDDING", "off");
    }

    /** What a hook gives must not depend on how busy the machine is. */
    protected void patientHooks() {
        environment.put("LOREKEEP_HOOK_SECONDS", "60");
    }

    protected Server start(String... flags) throws IOException {
        return startWithRoot(null, flags);
    }

    protected Server startWithRoot(Path root, String... flags) throws IOException {
        ProcessBuilder command =
                command(Stream.concat(Stream.of("mcp"), Stream.of(flags)).toArray(String[]::new));
        Server server = new Server(command.redirectError(ProcessBuilder.Redirect.appendTo(log().toFile())), root);
        servers.add(server);
        return server;
    }

    /** The team profile with one owner, which has the local rules and keeps its vectors in PostgreSQL. */
    protected Server startOnPostgres() throws IOException {
        database = database == null ? Postgres.shared().newDatabase() : database;
        ProcessBuilder serve = command("serve", "--team");
        serve.environment().putAll(TeamTest.services(database));
        serve.environment()
                .putAll(Map.of(
                        "LOREKEEP_TEAM_OWNER", Keycloak.shared().subject("bob"), "LOREKEEP_TEAM_RATE", "1000000"));
        servers.add(new Server(TeamTest.agent(new WebProcess(serve, log()).ready(), "bob")));
        return servers.getLast();
    }

    protected Server restart() throws IOException {
        stopServers();
        return start();
    }

    protected Path log() {
        return home.resolveSibling("stderr.log");
    }

    protected boolean isEncrypted() {
        return getClass().isAnnotationPresent(OnEncryptedStore.class);
    }

    /** The repository itself, or if it is encrypted, a copy that is not. */
    protected Path readable(Path repository) {
        return isEncrypted() ? Encrypted.plainCopy(repository, home.getParent()) : repository;
    }

    protected ProcessBuilder command(String... arguments) {
        if (isEncrypted() && Files.notExists(notes)) {
            Encrypted.create(home, Clock.systemUTC());
        }
        ProcessBuilder command = new ProcessBuilder(Stream.concat(Stream.of(LAUNCHER.toString()), Stream.of(arguments))
                .toArray(String[]::new));
        command.environment().clear();
        command.environment().putAll(environment);
        return command.directory(folder.toFile());
    }

    protected Run run(String... arguments) {
        return getClass().isAnnotationPresent(CommandsInProcess.class) ? runInProcess(arguments) : launch(arguments);
    }

    protected Run launch(String... arguments) {
        return Run.of(command(arguments), "");
    }

    protected Run runInProcess(String... arguments) {
        return InProcess.run(command(arguments).environment(), folder, List.of(arguments));
    }

    protected String git(String... arguments) {
        return Run.git(notes, arguments);
    }

    /** The one that starts an encrypted store does not count. */
    protected int commits() {
        return Integer.parseInt(
                Run.git(readable(notes), "rev-list", "--count", "--invert-grep", "--grep=^init: ", "HEAD"));
    }

    /** Writes a file into the notes folder by hand. */
    protected Path drop(String path, String content) throws IOException {
        if (isEncrypted() && !path.startsWith(".git/")) {
            Encrypted.create(home, Clock.systemUTC());
            try (Store store = Store.open(notes, new Keyring(Encrypted.settings(home)), Clock.systemUTC())) {
                Encrypted.byHand(store, Map.of(path, content));
            }
            return readable(notes).resolve(path);
        }
        if (Files.notExists(notes)) {
            Files.createDirectories(
                    notes, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        return write(notes.resolve(path), content);
    }

    protected static Path write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    protected Path fileOf(Server server, String id) {
        return readable(notes).resolve(server.fetch(id).at("/metadata/path").asText());
    }

    protected List<Path> noteFiles() throws IOException {
        return filesIn(readable(notes)).stream()
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }

    protected static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** A repository of the user's own, with one commit. */
    protected Path repository(String name, String remote) throws IOException {
        Path repository = Files.createDirectories(home.resolve(name));
        Run.git(repository, "init", "-q");
        Run.git(repository, "commit", "-q", "--allow-empty", "-m", "Start " + name);
        if (remote != null) {
            Run.git(repository, "remote", "add", "origin", remote);
        }
        return repository;
    }

    protected static void soon(ThrowingRunnable check) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(50))
                .untilAsserted(check);
    }
}
