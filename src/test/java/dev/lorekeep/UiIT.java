package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lorekeep.testing.Node;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.UserTest;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code lorekeep ui}: which server it uses, and how it signs a browser in. */
class UiIT extends UserTest {
    private static final Pattern LINK = Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)/sign-in\\?ticket=\\S+\\s");

    private Process ui;

    @BeforeEach
    void loadNoModel() {
        keywordsOnly();
    }

    @AfterEach
    void stop() {
        ui.destroy();
        ui.onExit().join();
    }

    @Test
    void itSignsTheBrowserInOnceAndShowsNobodyTheToken() throws IOException {
        Path arguments = home.resolve("arguments");
        Path browser = write(home.resolve("browser"), "#!/bin/sh\necho \"$@\" > '" + arguments + "'\n");
        Files.setPosixFilePermissions(browser, PosixFilePermissions.fromString("rwx------"));
        environment.put("BROWSER", browser.toString());

        String address = startUi("--port", "0").group(1);

        soon(() -> assertThat(arguments).content().endsWith("\n"));
        String opened = Files.readString(arguments).strip();
        Path page = Path.of(URI.create(opened));
        String token = Files.readString(home.resolve(".lorekeep/token")).strip();
        assertThat(Files.getPosixFilePermissions(page)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(opened + Files.readString(page) + Files.readString(log())).doesNotContain(token);
        Node.run("pages.mjs", "open", address, opened).succeeded();
    }

    @Test
    void itPassesAStrangersPortAndJoinsItsOwnServerAndWithNoDisplayPrintsALink() throws IOException {
        List<String> overheard = new CopyOnWriteArrayList<>();
        HttpServer stranger = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stranger.createContext("/", request -> {
            overheard.add(
                    request.getRequestURI() + " " + request.getRequestHeaders().keySet());
            request.sendResponseHeaders(200, -1);
            request.close();
        });
        stranger.start();
        String taken = String.valueOf(stranger.getAddress().getPort());
        environment.put("LOREKEEP_HTTP_PORT", taken);
        environment.put("SSH_CONNECTION", "from afar");
        try {
            String address = startUi().group(1);
            assertThat(address).doesNotEndWith(":" + taken);

            String again = run(
                            "ui", "--port", String.valueOf(URI.create(address).getPort()))
                    .succeeded();
            assertThat(again).contains("already serving your notes at " + address, "Open this link", "ssh -L");
            Matcher link = LINK.matcher(again);
            assertThat(link.find()).isTrue();
            assertOnlyTheSignedInMayReuse(link.group().strip());

            Run refused = run("ui", "--port", taken);
            assertThat(refused.status()).isOne();
            assertThat(refused.err()).contains("port " + taken + " is taken");
            assertThat(overheard)
                    .isNotEmpty()
                    .noneMatch(request -> request.matches("(?i).*(ticket|authorization|cookie).*"));
        } finally {
            stranger.stop(0);
        }
    }

    private static void assertOnlyTheSignedInMayReuse(String link) {
        Response first = RestAssured.given().redirects().follow(false).get(link);
        assertThat(first.cookies()).hasSize(1);
        assertThat(RestAssured.get(link).asString()).contains("has been used", "data-outside");

        String inCorner = link.replace("/sign-in", first.header("Location") + "sign-in");
        assertThat(RestAssured.get(inCorner).statusCode()).isEqualTo(401);
        assertThat(RestAssured.given()
                        .cookies(first.cookies())
                        .redirects()
                        .follow(false)
                        .get(inCorner)
                        .header("Location"))
                .isEqualTo(first.header("Location"));
    }

    /** Gives the link that it prints. */
    private Matcher startUi(String... flags) throws IOException {
        ProcessBuilder command = command("ui");
        command.command().addAll(List.of(flags));
        ui = command.redirectErrorStream(true).redirectOutput(log().toFile()).start();
        Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(log()).content().containsPattern(LINK));
        Matcher link = LINK.matcher(Files.readString(log()));
        assertThat(link.find()).isTrue();
        return link;
    }
}
