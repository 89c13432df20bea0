package dev.lorekeep.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test with several machines, each with a home of its own, and a bare repository between them. */
public abstract class SyncTest extends UserTest {
    protected Path remote;

    private Path root;

    @BeforeEach
    void makeRemote() throws IOException {
        keywordsOnly();
        root = home.getParent();
        remote = root.resolve("remote.git");
        Run.git(root, "init", "-q", "--bare", remote.toString());
        on("laptop");
    }

    /** A command may have left a process to push for it. */
    @AfterEach
    protected void awaitCouriers() throws IOException {
        stopServers();
        Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .until(() -> ProcessHandle.allProcesses()
                        .noneMatch(process -> process.info()
                                        .commandLine()
                                        .orElse("")
                                        .matches(".* (sync --unattended|hook end --detached .*)")
                                && isOurs(process)));
    }

    /** Everything from here on happens on this machine. */
    protected void on(String machine) throws IOException {
        home = Files.createDirectories(root.resolve(machine));
        notes = home.resolve(".lorekeep/notes");
        folder = home;
        environment.put("HOME", home.toString());
    }

    protected void join(String... machines) throws IOException {
        for (String machine : machines) {
            on(machine);
            run("sync", "setup", remote.toString()).succeeded();
        }
    }

    protected void sync(String... machines) throws IOException {
        for (String machine : machines) {
            on(machine);
            run("sync").succeeded();
        }
    }

    /** Runs a command that reaches no remote. */
    protected JsonNode offline(String... arguments) throws IOException {
        Path choice = home.resolve(".lorekeep/sync.properties");
        Path aside = Files.exists(choice) ? Files.move(choice, home.resolve("aside")) : null;
        JsonNode result = inProcess(arguments);
        if (aside != null) {
            Files.move(aside, choice);
        }
        return result;
    }

    protected List<String> titles() {
        return inProcess("list", "*").findValuesAsText("title");
    }

    protected String text(String id) {
        return inProcess("fetch", id).get("text").asText();
    }

    /** All that the remote's history has ever said. */
    protected String onRemote() {
        return Run.git(readable(remote), "log", "--all", "-m", "-p");
    }

    protected void assertHealthy() {
        assertThat(git("status", "--porcelain") + git("fsck", "--strict", "--no-dangling"))
                .isEmpty();
    }

    protected Path hook(String script) throws IOException {
        Path hook = write(remote.resolve("hooks/pre-receive"), "#!/bin/sh\n" + script + "\n");
        return Files.setPosixFilePermissions(hook, PosixFilePermissions.fromString("rwx------"));
    }

    /** For the commands that only set the scene, or look at it. */
    private JsonNode inProcess(String... arguments) {
        return runInProcess(
                        Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new))
                .json();
    }

    private boolean isOurs(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                    .startsWith(root);
        } catch (IOException e) {
            return process.isAlive();
        }
    }
}
