package dev.lorekeep.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** A running {@code lorekeep serve} on a free loopback port. */
public final class WebProcess implements AutoCloseable {
    private final Process process;
    private final int port;
    private final Path log;

    /** Returns once it is live, which need not be ready. Its output goes to the log. */
    public WebProcess(ProcessBuilder serve, Path log) throws IOException {
        this(serve, log, Tools.freePort());
    }

    public WebProcess(ProcessBuilder serve, Path log, int port) throws IOException {
        this.port = port;
        this.log = log;
        serve.command().addAll(List.of("--host", "127.0.0.1", "--port", String.valueOf(port)));
        process = serve.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        await("/health/live");
    }

    public WebProcess ready() {
        await("/health/ready");
        return this;
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Process process() {
        return process;
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A request with no token. */
    public RequestSpecification anonymous() {
        return RestAssured.given().baseUri("http://127.0.0.1").port(port).contentType("application/json");
    }

    public RequestSpecification as(String token) {
        return anonymous().header("Authorization", "Bearer " + token);
    }

    /** As a browser sends a form. The answer's redirect is not followed. */
    public static RequestSpecification asForm(RequestSpecification request) {
        return request.contentType("application/x-www-form-urlencoded; charset=UTF-8")
                .redirects()
                .follow(false);
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        try {
            process.onExit().orTimeout(40, TimeUnit.SECONDS).join();
        } finally {
            process.destroyForcibly();
        }
    }

    private void await(String path) {
        try {
            Awaitility.await()
                    .atMost(Duration.ofSeconds(90))
                    .pollInterval(Duration.ofMillis(100))
                    .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                    .ignoreException(ConnectException.class)
                    .until(() -> anonymous().get(path).statusCode() == 200);
        } catch (RuntimeException e) {
            kill();
            throw new AssertionError(log(), e);
        }
    }
}
