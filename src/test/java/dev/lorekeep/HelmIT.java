package dev.lorekeep;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.kubernetes.Cluster;
import dev.lorekeep.kubernetes.GitSshServer;
import dev.lorekeep.kubernetes.Image;
import dev.lorekeep.kubernetes.Pod;
import dev.lorekeep.kubernetes.Release;
import dev.lorekeep.testing.GitHttpServer;
import dev.lorekeep.testing.Keycloak;
import dev.lorekeep.testing.Postgres;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import io.restassured.http.ContentType;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart against a real API server, and the built server with what the chart gives it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HelmIT {
    private static final String REMOTE = "git: {remote: 'https://git.example.com/memory.git', token: first}";
    private static final String CLAIM = "PersistentVolumeClaim/lorekeep-notes";
    private static final String OWN_DATABASE = "jdbc:postgresql://lorekeep-postgresql:5432/lorekeep";
    private static final String NOTE = "Money amounts are stored as integer cents.";
    private static final int LAST = Integer.MAX_VALUE;

    private static Cluster cluster;

    @TempDir
    private Path folder;

    @BeforeAll
    static void startCluster(@TempDir Path state) throws IOException, GeneralSecurityException {
        // Keycloak is slow to start, so it gets a head start on the tests that need it.
        Thread.ofPlatform().start(Keycloak::shared);
        cluster = new Cluster(state);
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void installsUpgradesRollsBackAndLeavesTheNotesWhenUninstalled() {
        Release release = new Release(cluster);
        release.install();
        Map<String, JsonNode> installed = release.objects();
        String password = release.secret("lorekeep-database", "password");
        JsonNode pod = release.deployment().at("/spec/template");
        assertThat(installed)
                .containsOnlyKeys(
                        "Deployment/lorekeep",
                        "Service/lorekeep",
                        "Ingress/lorekeep",
                        CLAIM,
                        "StatefulSet/lorekeep-postgresql",
                        "Service/lorekeep-postgresql",
                        "NetworkPolicy/lorekeep-postgresql",
                        "Secret/lorekeep-database");
        assertThat(password).hasSize(32);
        assertThat(installed.get("Service/lorekeep").findValuesAsText("targetPort"))
                .containsExactly("http");
        assertThat(installed.get("Ingress/lorekeep").findValuesAsText("host")).containsExactly("memory.example.com");
        for (String workload : List.of("Deployment/lorekeep", "StatefulSet/lorekeep-postgresql")) {
            assertThat(installed.get(workload).findValuesAsText("readOnlyRootFilesystem"))
                    .containsExactly("true");
            assertThat(installed.get(workload).findValuesAsText("enableServiceLinks"))
                    .containsExactly("false");
        }

        release.install();
        assertThat(release.deployment().at("/spec/template"))
                .as("the pod, when nothing changed")
                .isEqualTo(pod);

        release.install(
                "team: {members: [staff, 'user:6f1c'], readers: {'*': ['*']}, writers: {payroll: [hr, finance]}}",
                "settings: {team.upload: 1000000, log: info}");
        assertThat(variables(release))
                .containsEntry("LOREKEEP_TEAM_MEMBERS", "staff,user:6f1c")
                .containsEntry("LOREKEEP_TEAM_READERS", "*=*")
                .containsEntry("LOREKEEP_TEAM_WRITERS", "global=leads;payroll=hr,finance")
                .containsEntry("LOREKEEP_TEAM_UPLOAD", "1000000")
                .containsEntry("LOREKEEP_LOG", "info");
        assertThat(release.secret("lorekeep-database", "password")).isEqualTo(password);

        release.rollBackTo(1);
        assertThat(release.deployment().at("/spec/template")).isEqualTo(pod);

        // As a restore stops and starts the server.
        release.kubectl("delete", "deployment/lorekeep").succeeded();
        release.install();
        assertThat(release.deployment().at("/spec/template")).isEqualTo(pod);

        release.uninstall();
        assertThat(release.objects()).containsOnlyKeys(CLAIM, "Secret/lorekeep-database");

        release.install();
        assertThat(release.objects().get(CLAIM).at("/metadata/uid"))
                .isEqualTo(installed.get(CLAIM).at("/metadata/uid"));
        assertThat(release.secret("lorekeep-database", "password")).isEqualTo(password);
    }

    @Test
    void replicasRollAndKeepNothingOfTheirOwn() {
        Release release = new Release(cluster);
        String database = "database: {url: 'jdbc:postgresql://db/notes', existingSecret: db, existingSecretKey: pass}";
        String pages = "oidc: {existingSecret: login}";
        release.install("replicas: 3", REMOTE, database, pages);
        Map<String, JsonNode> installed = release.objects();
        JsonNode spec = release.deployment().get("spec");
        assertThat(installed)
                .containsOnlyKeys(
                        "Deployment/lorekeep",
                        "Service/lorekeep",
                        "Ingress/lorekeep",
                        "PodDisruptionBudget/lorekeep",
                        "Secret/lorekeep-git");
        assertThat(installed.get("Service/lorekeep").at("/spec/sessionAffinity").asText())
                .isEqualTo("None");
        assertThat(spec.at("/strategy/rollingUpdate/maxUnavailable").asText()).isEqualTo("0");
        assertThat(spec.findValue("persistentVolumeClaim")).isNull();
        assertThat(spec.findValues("secretKeyRef"))
                .extracting(secret ->
                        secret.get("name").asText() + "/" + secret.get("key").asText())
                .containsExactly("db/pass", "login/client-secret", "lorekeep-git/token");

        release.install("replicas: 3", REMOTE.replace("first", "second"), database, pages);
        assertThat(release.deployment().at("/spec/template"))
                .as("the pod, with a new token")
                .isNotEqualTo(spec.get("template"));
    }

    @Test
    void noUpgradeLeavesTheNotesBehind() {
        Release release = new Release(cluster);
        release.install();
        release.reportReady();
        assertThat(release.refusal("replicas: 2", REMOTE)).contains("may lack notes that are on the volume");
        release.uninstall();
        assertThat(release.refusal("replicas: 2", REMOTE)).contains("may lack notes that are on the volume");

        release.install(REMOTE);
        assertThat(release.refusal("replicas: 2", REMOTE)).contains("wait until it is ready");
        release.reportReady();
        assertThat(release.refusal("replicas: 2", REMOTE.replace("memory", "other")))
                .contains("may lack notes");
        release.install("replicas: 2", REMOTE);
        assertThat(release.objects()).containsKeys(CLAIM, "PodDisruptionBudget/lorekeep");

        assertThat(release.refusal()).contains("may lack notes that are in the remote");
        release.rollBackTo(1);
        assertThat(release.deployment().findValuesAsText("claimName")).containsExactly("lorekeep-notes");
    }

    @Test
    void aPodOutsideTheRestrictedStandardWouldBeNoticed() {
        assertThat(new Release(cluster)
                        .attempt("podSecurityContext: {runAsUser: 0}")
                        .err())
                .contains("would violate PodSecurity");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            team: {members: []}                                                     | members
            team: {members: null}                                                   | members
            team: {members: ['staff;global=*']}                                     | members
            team: {members: ['*']}                                                  | members
            team: {owner: 6f1c}                                                     | team.owner lets in one person
            {team: {owner: 6f1c, members: [], admins: [], writers: null}, replicas: 2} | team.owner needs one replica
            publicUrl: https://memory.example.com/mcp                               | publicUrl
            replica: 2                                                              | replica
            replicas: 2                                                             | set git.remote
            persistence: {enabled: false}                                           | set git.remote
            postgresql: {enabled: false}                                            | A team needs PostgreSQL
            database: {url: 'jdbc:postgresql://db/notes'}                           | needs database.password
            git: {remote: 'git@git.example.com:team/memory.git'}                    | needs git.sshSecret
            git: {remote: 'https://me:secret@git.example.com/memory.git'}           | move its user
            settings: {git.remote: /tmp/memory.git}                                 | The chart decides git.remote
            """)
    void refusesValuesThatCannotWork(String values, String reason) {
        Run run = cluster.helm(List.of("template", "helm", "--values=helm/values-example.yaml", "--values=-"), values);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).contains(reason);
    }

    @Test
    void thePlainManifestsAreInStepWithTheChart() throws IOException {
        cluster.run(Path.of("k8s/render").toAbsolutePath(), List.of(folder.toString()), "")
                .succeeded();
        assertThat(manifests(Path.of("k8s"))).as("k8s/; run k8s/render").isEqualTo(manifests(folder));

        Run applied = new Release(cluster).kubectl("apply", "--filename=k8s", "--warnings-as-errors");
        assertThat(applied.succeeded())
                .contains("deployment.apps/lorekeep created")
                .doesNotContain("secret/");
    }

    @Test
    void theImagesAndTheChartAgreeOnUserAndVersion() throws IOException {
        Image jvm = Image.of("Dockerfile.jvm");
        Image binary = Image.of("Dockerfile.native");
        assertThat(binary.environment()).isEqualTo(jvm.environment());
        assertThat(binary.user()).isEqualTo(jvm.user()).isEqualTo("10001:10001");
        assertThat(Path.of("k8s/deployment.yaml")).content().contains("runAsUser: 10001");
        assertThat(Files.readString(Path.of("pom.xml")))
                .as("the version that the chart takes for the image's tag")
                .contains("<artifactId>lorekeep</artifactId>\n  <version>" + appVersion() + "</version>");
    }

    @Test
    @Order(LAST)
    void theServerRunsAsRenderedAndTakesItsNotesFromTheVolumeToReplicas() throws Exception {
        Postgres.Database database = Postgres.shared().newDatabase();
        Map<String, String> services = Map.of(OWN_DATABASE, database.url());
        String values = provider() + "\nshutdownDelay: 3\ndatabase: "
                + Server.write(Map.of("user", database.user(), "password", database.password()));
        Release release = new Release(cluster);
        release.install(values);
        try (Pod pod = new Pod(release, folder, services).ready()) {
            request(pod).get("/api/notes").then().statusCode(401);
            assertThat(request(pod).redirects().follow(false).get("/").header("Location"))
                    .contains("client_id=" + Keycloak.PAGES_CLIENT);
            as("dave", pod).get("/api/notes").then().statusCode(403);
            remember("bob", pod, Map.of("text", NOTE, "project", "global"), 403);
            remember("alice", pod, Map.of("text", NOTE, "project", "global"), 201);
            findsByMeaning("bob", pod);
            assertThat(callTool("bob", pod, "list")).contains("integer cents");
            given().get(pod.url("management") + "/metrics").then().statusCode(200);
            assertThat(request(pod).get("/metrics").statusCode()).isIn(401, 404);

            pod.terminate();
            await().until(() -> !pod.passes("readinessProbe"));
            as("bob", pod).get("/api/notes").then().statusCode(200);
            assertThat(pod.endsWithinGracePeriod()).isTrue();
            assertThat(pod.writtenOutsideVolumes()).isEmpty();
        }

        Path remote = emptyRepository();
        try (GitSshServer git = new GitSshServer(folder)) {
            release.createSecret("deploy-key", git.secret());
            String overSsh = "git: {sshSecret: deploy-key, remote: '" + git.address(remote) + "'}";
            release.install(values, overSsh);
            try (Pod _ = new Pod(release, folder, services).ready()) {
                // The chart takes readiness to mean that the volume may go.
                assertThat(Run.git(remote, "log", "--all", "--patch")).contains(NOTE);
            }
            release.reportReady();

            release.install(values, overSsh, "replicas: 2");
            try (Pod pod = new Pod(release, folder, services).ready()) {
                findsByMeaning("bob", pod);
                remember("bob", pod, Map.of("text", "Never deploy on a Friday."), 201);
                assertThat(Run.git(remote, "log", "--all", "--patch")).contains("Never deploy on a Friday.");
                assertThat(pod.writtenOutsideVolumes()).isEmpty();
            }
        }
    }

    @Test
    @Order(LAST)
    void oneOwnerRunsWithATokenAndNoDatabase() throws Exception {
        Path remote = emptyRepository();
        try (GitHttpServer git = new GitHttpServer(folder, "alice", "open-sesame", null)) {
            Release release = new Release(cluster);
            release.createSecret("git-token", Map.of("token", "open-sesame"));
            release.install(
                    provider(),
                    "team: {members: [], admins: [], writers: null, owner: '"
                            + Keycloak.shared().subject("alice") + "'}",
                    "git: {user: alice, tokenSecret: git-token, remote: 'http://" + git.host() + "/remote.git'}",
                    "postgresql: {enabled: false}");
            try (Pod pod = new Pod(release, folder, Map.of()).ready()) {
                as("bob", pod).get("/api/notes").then().statusCode(403);
                remember("alice", pod, Map.of("text", NOTE), 201);
                assertThat(as("alice", pod).get("/").asString()).contains("1 note in 1 project");
                findsByMeaning("alice", pod);
                await().atMost(Duration.ofSeconds(30))
                        .untilAsserted(() -> assertThat(Run.git(remote, "log", "--all", "--patch"))
                                .contains(NOTE));
            }
        }
    }

    private static String provider() {
        return "publicUrl: " + Keycloak.PUBLIC_URL + "\noidc: {issuer: '"
                + Keycloak.shared().issuer() + "'}";
    }

    /** As the ingress would pass it on. */
    private static RequestSpecification request(Pod pod) {
        return given().baseUri(pod.url("http"))
                .header("Host", URI.create(Keycloak.PUBLIC_URL).getHost());
    }

    private static RequestSpecification as(String user, Pod pod) {
        return request(pod)
                .header("Authorization", "Bearer " + Keycloak.shared().token(user));
    }

    private static void remember(String user, Pod pod, Map<String, String> note, int status) {
        as(user, pod)
                .contentType(ContentType.JSON)
                .body(Server.write(note))
                .post("/api/notes")
                .then()
                .statusCode(status);
    }

    private static String callTool(String user, Pod pod, String tool) {
        Map<String, Object> parameters = Map.of("name", tool, "arguments", Map.of());
        return as(user, pod)
                .contentType(ContentType.JSON)
                .accept("application/json, text/event-stream")
                .body(Server.write(Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", parameters)))
                .post("/mcp")
                .asString();
    }

    /** The query shares no word with the note, so the model must have loaded. */
    private static void findsByMeaning(String user, Pod pod) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(as(user, pod)
                                .queryParam("query", "which type represents a price")
                                .get("/api/search")
                                .asString())
                        .contains(NOTE));
    }

    private static Map<String, String> variables(Release release) {
        return release.deployment()
                .at("/spec/template/spec/containers/0/env")
                .valueStream()
                .collect(Collectors.toMap(
                        variable -> variable.get("name").asText(),
                        variable -> variable.path("value").asText()));
    }

    private static Map<String, String> manifests(Path folder) throws IOException {
        Map<String, String> byName = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".yaml")).toList()) {
                byName.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return byName;
    }

    private static String appVersion() throws IOException {
        return Files.readString(Path.of("helm/Chart.yaml")).replaceFirst("(?s).*\nappVersion: (\\S+).*", "$1");
    }

    private Path emptyRepository() {
        Run.git(folder, "init", "-q", "--bare", "remote.git");
        return folder.resolve("remote.git");
    }
}
