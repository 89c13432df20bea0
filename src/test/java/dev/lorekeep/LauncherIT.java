package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Checkout;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The launcher, in a copy of the checkout. */
class LauncherIT extends UserTest {
    private Path checkout;

    @BeforeEach
    void copyTheLauncher() throws IOException {
        keywordsOnly();
        checkout = Checkout.copyTo(home.resolve("My Tools/lore keep"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
    }

    @Test
    void itBuildsOnceWhenTwoStartAndAgainOnlyForACommandAfterAChange() throws IOException {
        Path link = Files.createSymbolicLink(home.resolve("lk"), Path.of("My Tools/lore keep/bin/lorekeep"));
        CompletableFuture<Run> other = CompletableFuture.supplyAsync(() -> launch(link, "--version"));
        assertThat(launch(link, "--version").succeeded()).matches("lorekeep [\\d.]+\n");
        assertThat(other.join().succeeded()).matches("lorekeep [\\d.]+\n");

        Run saved = launch(link, "remember", "Through a link.");
        assertThat(saved.succeeded()).startsWith("Saved");
        assertThat(saved.err()).as("the start-up cache is accepted").isEmpty();
        assertThat(Path.of(
                        Files.readAllLines(checkout.resolve(".build/current")).getFirst(), "start.aot"))
                .isNotEmptyFile();
        assertThat(checkout.resolve("builds.txt")).hasContent("built");

        write(checkout.resolve("src/main/Broken.java"), "");
        Run broken = launch(link, "list");
        assertThat(List.of(broken.status(), broken.out())).containsExactly(1, "");
        assertThat(broken.err()).contains("the build failed");
        try (Server server = new Server(command().command(link.toString(), "mcp"), null)) {
            assertThat(server.listed()).hasSize(1);
        }
        assertThat(checkout.resolve("builds.txt")).hasContent("built\nbuilt");
    }

    @Test
    void aHookWithNoUsableBuildAnswersWithNothingAndBuildsNone() throws IOException {
        Path launcher = checkout.resolve("bin/lorekeep");
        assertThat(launch(launcher, "hook", "prompt")).isEqualTo(new Run(0, "{}\n", ""));

        pretendBuilt("#!/no/such/interpreter\n");
        assertThat(launch(launcher, "hook", "prompt").succeeded()).isEqualTo("{}\n");
        assertThat(checkout.resolve("builds.txt")).doesNotExist();
    }

    @Test
    void aHookStartsNoProcessButJava() throws IOException {
        pretendBuilt("#!/bin/sh\necho started\n");
        // Bash reports each child that ends, subshells included.
        environment.put(
                "BASH_ENV",
                write(home.resolve("watch"), "trap 'echo a child' CHLD").toString());
        assertThat(launch(checkout.resolve("bin/lorekeep"), "hook", "prompt")).isEqualTo(new Run(0, "started\n", ""));
        assertThat(launch(checkout.resolve("bin/lorekeep"), "list").out()).contains("a child");
    }

    @Test
    void javaIsToldTheLaunchersOwnPathAndWhetherItServesHttp() throws IOException {
        pretendBuilt("#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        Path launcher = checkout.resolve("bin/lorekeep");
        Path link = Files.createSymbolicLink(home.resolve("lk"), Path.of("My Tools/lore keep/src/../bin/lorekeep"));
        String http = "@" + checkout.resolve("bin/http.options");

        assertThat(launch(link, "mcp").succeeded().lines())
                .contains("-Dlorekeep.launcher=" + launcher)
                .doesNotContain(http);
        assertThat(launch(launcher, "serve").succeeded().lines()).contains(http);
        assertThat(launch(launcher, "ui").succeeded().lines()).contains(http);
    }

    /** A build whose Java is this script. */
    private void pretendBuilt(String script) throws IOException {
        Path app = checkout.resolve(".build/app.pretend");
        write(app.resolve("quarkus-app/quarkus-run.jar"), "");
        write(app.resolve("started"), "");
        write(app.resolve("java"), script).toFile().setExecutable(true);
        write(app.resolveSibling("current"), app + "\n" + app.resolve("java") + "\n");
    }

    private Run launch(Path launcher, String... arguments) {
        ProcessBuilder command = command(arguments);
        command.command().set(0, launcher.toString());
        return Run.of(command, "");
    }
}
