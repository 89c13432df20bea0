package dev.lorekeep.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Runs scripts on the PATH's Node.js if the conformance suite can use it, else on conda-forge's. */
public final class Node {
    private static final int OLDEST = 22;

    private static String program;

    private Node() {}

    /** One of the scripts in src/test/node. */
    public static Run run(String script, String... arguments) {
        return Run.of(command(Path.of("src/test/node"), script, arguments), "");
    }

    /** A script in a folder with a lock file, whose packages are installed first. */
    public static ProcessBuilder command(Path folder, String script, String... arguments) {
        installPackages(folder);
        ProcessBuilder command = new ProcessBuilder(program(), script).directory(folder.toFile());
        command.command().addAll(List.of(arguments));
        return command;
    }

    /** An absolute path. */
    public static synchronized String program() {
        if (program == null) {
            program = Tools.works(
                            "node", "-e", "process.exit(parseInt(process.versions.node) >= " + OLDEST + " ? 0 : 1)")
                    ? Tools.run("node", "-p", "process.execPath")
                    : Tools.cached("node-" + OLDEST, folder -> Tools.installFromCondaForge(folder, "nodejs=" + OLDEST))
                            .resolve("bin/node")
                            .toString();
        }
        return program;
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
                                new ProcessBuilder("npm", "ci", "--loglevel=error", "--no-audit", "--prefer-offline")
                                        .directory(folder.toFile()),
                                "")
                        .succeeded();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
