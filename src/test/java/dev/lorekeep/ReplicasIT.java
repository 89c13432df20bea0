package dev.lorekeep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasSize;

import dev.lorekeep.testing.HttpAgent;
import dev.lorekeep.testing.Keycloak;
import dev.lorekeep.testing.Postgres;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.TeamTest;
import dev.lorekeep.testing.WebProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.ZipInputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Two replicas of one Git remote. {@code -Dwrites=2000} is the full run. */
class ReplicasIT extends TeamTest {
    private static final int CLIENTS = 16;

    private final AtomicReferenceArray<WebProcess> replicas = new AtomicReferenceArray<>(2);
    private final Map<String, String> answered = new ConcurrentHashMap<>();
    private final AtomicInteger started = new AtomicInteger();

    @Test
    void noAnsweredWriteIsLostAndEachIsReadAtOnceOnEither() throws IOException {
        int writes = Integer.getInteger("writes", 160);
        environment.put("LOREKEEP_TEAM_RATE", "1000000");
        Path remote = useRemote();
        replicas.set(0, serve("a"));
        replicas.set(1, serve("b"));
        List<CompletableFuture<Void>> clients = IntStream.range(0, CLIENTS)
                .mapToObj(client -> CompletableFuture.runAsync(
                        () -> work(client, writes),
                        task -> Thread.ofPlatform().daemon().start(task)))
                .toList();

        awaitWrites(writes / 4, clients);
        replicas.get(1).kill();
        replicas.set(1, serve("b"));
        awaitWrites(writes / 2, clients);
        Postgres.shared().interrupt();
        try {
            awaitWrites(Math.min(writes, answered.size() + 20), clients);
        } finally {
            Postgres.shared().resume();
        }
        clients.forEach(CompletableFuture::join);

        assertThat(answered).hasSize(writes);
        WebProcess fresh = serve("c");
        answered.forEach((id, text) -> assertThat(
                        agent(fresh, "bob").call("fetch", "id", id).get("text").asText())
                .isEqualTo(text));
        assertThat(Run.git(remote, "ls-tree", "-r", "--name-only", "HEAD", "projects")
                        .lines())
                .hasSize(writes);
        assertThat(Run.git(remote, "rev-list", "--merges", "HEAD")
                        + Run.git(remote, "fsck", "--strict", "--no-dangling"))
                .isEmpty();
        agent(fresh, "bob").awaitVectors();
        assertThat(database.count("select count(*) from passages_384")).isEqualTo(writes);
    }

    @Test
    void aRaceHasOneWinnerAndARefusedPushChangesNothing() throws IOException {
        keywordsOnly();
        WebProcess alone = serve("a");
        String early = agent(alone, "bob").save("Saved before there was a remote.", "shop");
        alone.close();
        Path remote = useRemote();
        List<HttpAgent> agents = List.of(agent(serve("a"), "bob"), agent(serve("b"), "alice"));
        assertThat(agents.getLast().find("remote")).containsExactly(early);

        assertThat(agents.parallelStream()
                        .map(agent -> agent.send(
                                        "remember",
                                        "title",
                                        "Only one",
                                        "project",
                                        "shop",
                                        "text",
                                        "By " + agent.server().port())
                                .at("/content/0/text")
                                .asText()
                                .startsWith("exists: ")))
                .containsExactlyInAnyOrder(true, false);

        Path hook = Files.setPosixFilePermissions(
                write(remote.resolve("hooks/pre-receive"), "#!/bin/sh\nexit 1\n"),
                PosixFilePermissions.fromString("rwx------"));
        assertThat(agents.getFirst().refusal("remember", "text", "Refused.")).startsWith("unavailable: ");
        Files.delete(hook);
        agents.getFirst().save("Taken.", "shop");
        assertThat(agents).allMatch(agent -> agent.find("refused").isEmpty());
        assertThat(Run.git(remote, "log", "-p")).contains("Taken.").doesNotContain("Refused.");

        Run.git(remote, "update-ref", "HEAD", "HEAD^");
        WebProcess ahead = agents.getFirst().server();
        soon(() -> ahead.anonymous().get("/health/ready").then().statusCode(503));
        assertThat(ahead.log()).contains("rewritten", "to follow the remote");
    }

    @Test
    void aLeaversSpaceIsExportedHandedOverAndPurgedEverywhere() throws IOException {
        Path remote = useRemote();
        WebProcess first = serve("a");
        WebProcess second = serve("b");
        HttpAgent bob = agent(first, "bob");
        String kept = bob.save("The vendor's contact is in the wiki.", "me");
        bob.call("forget", "id", bob.save("A private word: zanzibar.", "me"));
        agent(second, "bob").awaitVectors();
        String space = "/api/admin/users/" + Keycloak.shared().subject("bob");
        String alice = Keycloak.shared().token("alice");
        first.as(Keycloak.shared().token("carol")).get(space + "/export").then().statusCode(403);
        first.as(Keycloak.shared().token("alice", "memory:read", "memory:write"))
                .delete(space)
                .then()
                .statusCode(403);

        second.as(alice)
                .get("/api/admin/users")
                .then()
                .body("users", hasSize(1))
                .body("users[0].notes", equalTo(1));
        try (ZipInputStream zip =
                new ZipInputStream(second.as(alice).get(space + "/export").asInputStream())) {
            assertThat(zip.getNextEntry().getName()).endsWith(".md");
            assertThat(new String(zip.readAllBytes(), UTF_8)).contains(kept, "vendor's contact");
        }
        second.as(alice)
                .body(Map.of("subject", Keycloak.shared().subject("carol")))
                .post(space + "/handover")
                .then()
                .statusCode(200)
                .body("notes", equalTo(1));
        Postgres.shared().interrupt();
        try {
            second.as(alice).delete(space).then().statusCode(200);
            assertThat(agent(first, "carol").find("vendor")).containsExactly(kept);
        } finally {
            Postgres.shared().resume();
        }

        for (WebProcess replica : List.of(first, second)) {
            assertThat(agent(replica, "carol")
                            .call("fetch", "id", kept)
                            .at("/metadata/project")
                            .asText())
                    .isEqualTo("me");
            assertThat(agent(replica, "bob").call("history", "project", "me").get("changes"))
                    .isEmpty();
            agent(replica, "bob").save("The store goes on, on " + replica.port(), "shop");
        }
        for (Path repository : List.of(remote, home.resolve("a/notes"), home.resolve("b/notes"))) {
            assertThat(Run.git(repository, "cat-file", "--batch-all-objects", "--batch"))
                    .doesNotContain("zanzibar");
        }
        soon(() -> assertThat(database.count("select count(*) from passages_384 where project like 'users/%'"))
                .isEqualTo(1));
    }

    private void work(int client, int writes) {
        Random random = new Random(client);
        for (int number; (number = started.getAndIncrement()) < writes; ) {
            String text = "Entry " + number + " of client " + client + ".";
            String id = onEither(random, agent -> agent.save(text, "shop"));
            answered.put(id, text);
            assertThat(onEither(
                            random,
                            agent -> agent.call("fetch", "id", id).get("text").asText()))
                    .isEqualTo(text);
        }
    }

    /** A client tries again only where its connection failed. */
    private String onEither(Random random, Function<HttpAgent, String> call) {
        while (true) {
            try {
                return call.apply(agent(replicas.get(random.nextInt(2)), "bob"));
            } catch (CompletionException e) {
                assertThat(e).hasCauseInstanceOf(IOException.class);
            }
        }
    }

    private void awaitWrites(int count, List<CompletableFuture<Void>> clients) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(5))
                .until(() -> answered.size() >= count
                        || clients.stream().anyMatch(CompletableFuture::isCompletedExceptionally));
    }
}
