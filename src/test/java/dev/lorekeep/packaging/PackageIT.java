package dev.lorekeep.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.lorekeep.testing.Checkout;
import dev.lorekeep.testing.GitHttpServer;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.Tools;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** An archive, built in a checkout that is then deleted, and installed from its URL. The tests share that installation. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PackageIT extends UserTest {
    private static final Path INSTALL = Path.of("packaging/install.sh").toAbsolutePath();
    private static final Path SMOKE = Path.of("packaging/smoke").toAbsolutePath();

    private static final Pattern LIBRARY = Pattern.compile(
            " *(?<licenses>(?:\\([^)]+\\) )+).*\\((?<group>[^: ]+):(?<name>[^: ]+):(?<version>\\S+) - .*");
    // Our own LICENSE is the text of the first, and the others ask for none.
    private static final String NEED_NO_TEXT_OF_THEIR_OWN = ".*\\((Apache-2.0|CC0-1.0|MIT-0)\\).*";

    private static Path archive;
    private static Path prefix;
    private static Path installed;

    @BeforeAll
    static void buildAndInstall(@TempDir Path temporary) throws IOException {
        Path shared = temporary.toRealPath();
        Path checkout = checkoutIn(shared.resolve("a checkout"));
        archive = Path.of(Tools.run(checkout + "/packaging/archive", "--out", shared + "/my downloads"));
        Tools.run("rm", "-rf", checkout.toString());

        prefix = shared.resolve("Zoë's programs");
        installed = prefix.resolve("bin/lorekeep");
        HttpServer host = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                archive.getParent(),
                SimpleFileServer.OutputLevel.NONE);
        host.start();
        try {
            String url = "http://127.0.0.1:" + host.getAddress().getPort() + "/" + archive.getFileName();
            String checksum = Files.readString(Path.of(archive + ".sha256")).substring(0, 64);
            assertThat(program(INSTALL, url, "--sha256", checksum, "--prefix", prefix)
                            .succeeded())
                    .contains("Installed lorekeep", "export PATH=");
        } finally {
            host.stop(0);
        }
    }

    @Override
    protected ProcessBuilder command(String... arguments) {
        ProcessBuilder command = super.command(arguments);
        command.command().set(0, installed.toString());
        return command;
    }

    @Test
    void itSavesAndFindsByMeaningOnItsOwnRuntimeWithATrainedCache() throws IOException {
        Run smoke = program(SMOKE, installed);
        assertThat(smoke.succeeded()).contains("ok: search over MCP");
        assertThat(smoke.err()).as("the cache is accepted").isEmpty();

        ProcessHandle.Info server = start().process().info();
        assertThat(server.command()).contains(current() + "/runtime/bin/java");
        assertThat(server.commandLine().orElseThrow())
                .contains("-XX:AOTCache=" + current() + "/start.aot ", "-Dlorekeep.launcher=" + installed + " ");
    }

    @Test
    void theSmokeTestFailsWhereOnlyKeywordsWork() {
        Run smoke = program(SMOKE, "env", "LOREKEEP_EMBEDDING=off", installed);
        assertThat(smoke.status()).isOne();
        assertThat(smoke.err()).contains("search on the command line did not give");
    }

    @Test
    void theRuntimeServesATeamOverHttpWithOidcAndJdbc() throws IOException {
        Server team = startOnPostgres();
        String id = team.save("Money amounts are stored as integer cents.");
        team.awaitVectors();
        assertThat(team.find("which type represents prices")).containsExactly(id);
        assertThat(log()).content().doesNotContain("ClassNotFound", "NoClassDefFound");
    }

    @Test
    void theRuntimeSpeaksTls() throws IOException, GeneralSecurityException {
        Path keys = home.resolve("keys.p12");
        String keytool = "'" + System.getProperty("java.home") + "/bin/keytool' -keystore keys.p12 -storepass changeit";
        Run.of(
                        new ProcessBuilder(
                                        "sh",
                                        "-c",
                                        keytool + " -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 && "
                                                + keytool + " -exportcert -rfc -file authority.pem")
                                .directory(home.toFile()),
                        "")
                .succeeded();
        environment.put("GIT_SSL_CAINFO", home.resolve("authority.pem").toString());
        Run.git(home, "init", "-q", "--bare", "remote.git");
        run("remember", "Over HTTPS.").succeeded();
        try (GitHttpServer host = new GitHttpServer(home, "me", "open-sesame", keys)) {
            run("sync", "setup", "https://me:open-sesame@" + host.host() + "/remote.git")
                    .succeeded();
        }
        assertThat(Run.git(home.resolve("remote.git"), "log", "--all")).contains("Over HTTPS");
    }

    @Test
    void theRuntimeOpensAnEncryptedStoreFromACommandAndFromAServer() throws IOException {
        keywordsOnly();
        run("init", "--encrypt").succeeded();
        String id = run("remember", "Sealed.", "--json").json().get("id").asText();
        assertThat(start().find("sealed")).containsExactly(id);
        assertThat(log()).isEmptyFile();
    }

    @Test
    void everyLibraryIsListedAndComesWithItsLicence() throws IOException {
        Path licenses = current().resolve("licenses");
        List<String> listed = Files.readAllLines(licenses.resolve("LIBRARIES.txt"));
        String notices = Files.readString(licenses.resolve("NOTICES.txt"));
        List<Path> jars = filesIn(current().resolve("quarkus-app/lib"));
        assertThat(jars).isNotEmpty().allSatisfy(jar -> {
            Matcher library = listed.stream()
                    .map(LIBRARY::matcher)
                    .filter(Matcher::matches)
                    .filter(line -> jar.endsWith(
                            line.group("group") + "." + line.group("name") + "-" + line.group("version") + ".jar"))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(jar.getFileName() + " is not in LIBRARIES.txt"));
            if (!library.group("licenses").matches(NEED_NO_TEXT_OF_THEIR_OWN)) {
                assertThat(notices.contains(library.group("group") + ":" + library.group("name"))
                                || Files.exists(licenses.resolve(library.group("name") + "-jar")))
                        .as("%s carries no licence text, so add it to NOTICES.txt", jar.getFileName())
                        .isTrue();
            }
        });
        assertThat(List.of(
                        "THIRD-PARTY.md",
                        "licenses/onnxruntime-jar/ThirdPartyNotices.txt",
                        "licenses/lucene-core-jar/META-INF/NOTICE.txt",
                        "runtime/legal/java.base/LICENSE"))
                .allSatisfy(file -> assertThat(current().resolve(file)).isNotEmptyFile());
    }

    @Test
    void aBadSourceIsRefusedAndChangesNothing() throws IOException {
        Path before = current();
        Path damaged = write(home.resolve("damaged.tar.gz"), "half a download");
        assertRefused("there is no checksum", damaged, "--prefix", prefix);
        Files.copy(Path.of(archive + ".sha256"), Path.of(damaged + ".sha256"));
        assertRefused("nothing was installed", damaged, "--prefix", prefix);
        assertRefused("give --sha256", "http://127.0.0.1:" + Tools.freePort() + "/a.tar.gz", "--prefix", prefix);
        assertRefused("not Lorekeep's repository", repository("other", null), "--prefix", prefix);
        assertThat(current()).isEqualTo(before);
        assertThat(prefix.resolve("lib/lorekeep")).isDirectoryNotContaining("glob:**/stage.*");

        Path anothers = write(home.resolve("bin/lorekeep"), "Somebody else's.");
        assertRefused("was not installed by this script", archive, "--prefix", home);
        assertRefused("was not installed by this script", "--remove", "--prefix", home);
        assertThat(anothers).hasContent("Somebody else's.");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void anUpgradeFromGitLeavesARunningServerAloneAndRemovalLeavesTheNotes() throws IOException {
        Path old = current();
        Server running = start();
        Path source = checkoutIn(repository("source", null));
        Run.git(source, "add", ".");
        Run.git(source, "commit", "-qm", "Add the sources");

        program(INSTALL, source.toUri(), "--prefix", prefix).succeeded();

        assertThat(start().process().info().command())
                .contains(current() + "/runtime/bin/java")
                .isNotEqualTo(running.process().info().command());
        assertThat(old.resolve("start.aot")).isNotEmptyFile();
        String id = running.save("Money amounts are stored as integer cents.");
        running.awaitVectors();
        assertThat(running.find("which type represents prices")).containsExactly(id);

        assertRefused("still running", "--remove", "--prefix", prefix);
        stopServers();
        Files.move(current().resolve("runtime"), current().resolve("lost"));
        assertThat(run("hook", "prompt").succeeded()).isEqualTo("{}\n");
        assertThat(run("list").err()).contains("install it again");

        program(prefix.resolve("lib/lorekeep/install.sh"), "--remove").succeeded();
        assertThat(filesIn(prefix)).isEmpty();
        assertThat(noteFiles()).hasSize(1);
    }

    /** The launcher's build has no licences, so the stand-in for Maven takes those of the build that runs this test. */
    private static Path checkoutIn(Path folder) throws IOException {
        Checkout.copyTo(folder);
        Files.copy(Path.of("THIRD-PARTY.md"), folder.resolve("THIRD-PARTY.md"));
        Files.writeString(
                folder.resolve("mvnw"),
                "case $* in *-Plicenses*) cp -R \"%s\" \"$target\" ;; esac\n"
                        .formatted(Path.of("target/licenses").toAbsolutePath()),
                StandardOpenOption.APPEND);
        return folder;
    }

    private static Path current() throws IOException {
        return Path.of(
                Files.readAllLines(prefix.resolve("lib/lorekeep/current")).getFirst());
    }

    private static void assertRefused(String reason, Object... arguments) {
        Run refused = program(INSTALL, arguments);
        assertThat(refused.err()).contains(reason);
        assertThat(refused.status()).isOne();
    }

    private static Run program(Object program, Object... arguments) {
        List<String> words = Stream.concat(Stream.of(program), Stream.of(arguments))
                .map(String::valueOf)
                .toList();
        return Run.of(new ProcessBuilder(words), "");
    }
}
