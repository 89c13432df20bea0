package dev.lorekeep.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Fetches and runs the outside programs that tests need. */
public final class Tools {
    private static final Path CACHE = variable("XDG_CACHE_HOME")
            .map(Path::of)
            .orElse(Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".cache"))
            .resolve("lorekeep");

    public interface Installer {
        void installInto(Path folder) throws IOException;
    }

    private Tools() {}

    /** A folder that is filled once, even when test runs overlap or an earlier one was cut short. */
    public static synchronized Path cached(String name, Installer installer) {
        Path folder = CACHE.resolve(name);
        Path complete = folder.resolve(".complete");
        try (FileChannel guard =
                        FileChannel.open(Files.createDirectories(CACHE).resolve(name + ".lock"), CREATE, WRITE);
                var _ = guard.lock()) {
            if (Files.notExists(complete)) {
                delete(folder);
                installer.installInto(folder);
                Files.createFile(complete);
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The programs arrive in the folder's {@code bin}. */
    public static void installFromCondaForge(Path folder, String... packages) {
        if (!works("micromamba", "--version")) {
            throw new IllegalStateException("Install micromamba, so that the tests can fetch " + packages[0]
                    + ", or provide it in another way: see CONTRIBUTING.md");
        }
        Stream<String> create = Stream.of(
                "micromamba",
                "create",
                "-q",
                "-y",
                "-p",
                folder.toString(),
                "--override-channels",
                "-c",
                "conda-forge");
        run(Stream.concat(create, Stream.of(packages)).toArray(String[]::new));
    }

    public static boolean works(String... command) {
        try {
            return Run.of(new ProcessBuilder(command), "").status() == 0;
        } catch (IllegalStateException notInstalled) {
            return false;
        }
    }

    public static String run(String... command) {
        return Run.of(new ProcessBuilder(command), "").succeeded().strip();
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }

    static void atExit(Runnable cleanUp) {
        Runtime.getRuntime().addShutdownHook(new Thread(cleanUp));
    }

    static void delete(Path folder) {
        run("rm", "-rf", folder.toString());
    }
}
