package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.SyncTest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kills, a full disk and a read-only folder. {@code -Dkills=200} is the full run. */
class CrashesIT extends SyncTest {
    private static final List<String> MACHINES = List.of("laptop", "laptop", "desktop", "desktop");

    private final Map<String, String> answered = new ConcurrentHashMap<>();
    private final Set<String> appended = ConcurrentHashMap.newKeySet();
    private final List<String> refusals = new CopyOnWriteArrayList<>();
    private final AtomicInteger numbers = new AtomicInteger();

    @Test
    void hardKillsUnderFourWritersAndTheirSyncsLoseNothing() throws IOException {
        String log = offline("remember", "Log:").get("id").asText();
        join("laptop", "desktop");
        environment.put("LOREKEEP_GIT_INTERVAL", "1");
        Random random = new Random(3);
        List<Server> servers = new ArrayList<>();
        List<Thread> writers = new ArrayList<>();
        for (String machine : MACHINES) {
            on(machine);
            servers.add(start());
            writers.add(writer(servers.getLast(), log));
        }
        for (int kill = 0; kill < Integer.getInteger("kills", 6); kill++) {
            int victim = random.nextInt(MACHINES.size());
            on(MACHINES.get(victim));
            // A server syncs only when writes pause, so a command adds syncs for the kills to land in.
            Process syncing = command("sync")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            LockSupport.parkNanos(Duration.ofMillis(300 + random.nextInt(2_200)).toNanos());
            servers.get(victim).kill();
            syncing.destroyForcibly().onExit().join();
            servers.set(victim, start());
            writers.add(writer(servers.get(victim), log));
        }
        soon(() -> assertThat(answered).hasSizeGreaterThan(50));
        servers.forEach(Server::kill);
        soon(() -> assertThat(writers).noneMatch(Thread::isAlive));
        offline("reindex"); // on a slow machine no server has saved one
        try (RandomAccessFile largest = new RandomAccessFile(
                Collections.max(
                                filesIn(home.resolve(".lorekeep/index")),
                                Comparator.comparingLong(file -> file.toFile().length()))
                        .toFile(),
                "rw")) {
            largest.setLength(largest.length() / 2);
        }

        sync("laptop", "desktop", "laptop");

        assertThat(refusals).isEmpty();
        for (String machine : List.of("laptop", "desktop")) {
            on(machine);
            Server server = start();
            answered.forEach((id, text) -> assertThat(server.text(id)).isEqualTo(text));
            assertThat(Files.readString(fileOf(server, log)).lines().filter(line -> line.startsWith("Entry")))
                    .containsAll(appended)
                    .doesNotHaveDuplicates();
            assertThat(noteFiles())
                    .hasSameSizeAs(server.listed())
                    .noneMatch(file -> file.toString().contains("hand edit"));
            stopServers();
            assertThat(git("log", "--format=%an")).doesNotContain("hand");
            assertThat(run("doctor").succeeded()).contains("No problems");
            assertHealthy();
        }
        Run.git(remote, "fsck", "--strict");
    }

    @Test
    void aDiskThatTakesNoMoreGivesUnavailableAndLosesNothing() throws IOException {
        String id = offline("remember", "Small.").get("id").asText();
        String large = IntStream.range(0, 20_000).mapToObj(String::valueOf).collect(Collectors.joining(" "));
        ProcessBuilder limited = command("edit", id, "--append", "-");
        limited.command().addAll(0, List.of("/bin/sh", "-c", "ulimit -f 64 && exec \"$@\"", "sh"));

        assertThat(Run.of(limited, large).err()).startsWith("unavailable: ");

        assertThat(text(id)).isEqualTo("Small.");
        run("edit", id, "--append", "And on.").succeeded();
        assertThat(commits()).isEqualTo(2);
        assertHealthy();
    }

    @Test
    void aReadOnlyStoreIsReadAndRefusesWrites() throws IOException {
        environment.remove("LOREKEEP_EMBEDDING");
        offline("remember", "Still readable.");
        Run.of(new ProcessBuilder("chmod", "-R", "a-w", home.toString()), "").succeeded();

        assertThat(Run.of(withoutPrivilege(command("search", "can it be read")), "")
                        .succeeded())
                .contains("Still readable.");
        assertThat(Run.of(withoutPrivilege(command("remember", "More.")), "").err())
                .startsWith("unavailable: ");

        Run.of(new ProcessBuilder("chmod", "-R", "u+w", home.toString()), "").succeeded();
        assertThat(titles()).containsExactly("Still readable");
        assertHealthy();
    }

    /** Permissions do not bind root. */
    private static ProcessBuilder withoutPrivilege(ProcessBuilder command) {
        if (System.getProperty("user.name").equals("root")) {
            command.command().addAll(0, List.of("setpriv", "--bounding-set=-dac_override"));
        }
        return command;
    }

    private Thread writer(Server server, String log) {
        return Thread.ofPlatform().daemon().start(() -> {
            try {
                while (server.process().isAlive()) {
                    write(server, log, numbers.incrementAndGet());
                    LockSupport.parkNanos(
                            Duration.ofMillis(Long.getLong("pause", 25)).toNanos());
                }
            } catch (UncheckedIOException e) {
                server.process().onExit().join();
            }
        });
    }

    private void write(Server server, String log, int number) {
        String text = "Entry " + number + " is whole.";
        boolean appends = number % 10 == 0;
        CompletableFuture<JsonNode> reply =
                appends ? server.send("edit", "id", log, "append", text) : server.send("remember", "text", text);
        CompletableFuture.anyOf(reply, server.process().onExit()).join();
        JsonNode result = reply.isDone() ? Server.await(reply) : null;
        if (result != null && result.path("isError").asBoolean()) {
            refusals.add(result.toString());
        } else if (result != null && appends) {
            appended.add(text);
        } else if (result != null) {
            answered.put(result.at("/structuredContent/id").asText(), text);
        }
    }
}
