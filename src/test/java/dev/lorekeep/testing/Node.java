package dev.lorekeep.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Runs scripts on the PATH's Node.js. */
public final class Node {
    private Node() {}

    /** One of the scripts in src/test/node. */
    public static Run run(String script, String... arguments) {
        return Run.of(command(Path.of("src/test/node"), script, arguments), "");
    }

    /** A script in a folder with a lock file, whose packages are installed first. */
    public static ProcessBuilder command(Path folder, String script, String... arguments) {
        installPackages(folder);
        ProcessBuilder command = new ProcessBuilder("node", script).directory(folder.toFile());
        command.command().addAll(List.of(arguments));
        return command;
    }

    /** An absolute path. */
    public static String program() {
        return Tools.run("node", "-p", "process.execPath");
    }

    /** Tests run in two JVMs, and neither may replace the packages under the other. */
    public static synchronized void installPackages(Path folder) {
        File installed = folder.resolve("node_modules/.package-lock.json").toFile();
        try (FileChannel guard = FileChannel.open(
                        Path.of("target/npm-" + folder.getFileName() + ".lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                var _ = guard.lock()) {
            if (installed.lastModified()
                    < folder.resolve("package-lock.json").toFile().lastModified()) {
                Run.of(
                                new ProcessBuilder(
                                                "npm",
                                                "ci",
                                                "--engine-strict",
                                                "--loglevel=error",
                                                "--no-audit",
                                                "--prefer-offline")
                                        .directory(folder.toFile()),
                                "")
                        .succeeded();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
