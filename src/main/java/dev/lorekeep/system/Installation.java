package dev.lorekeep.system;

import java.nio.file.Path;

/** Where this program's own files are. */
public final class Installation {
    private Installation() {}

    /** The model and native libraries that the build puts beside the application. */
    public static Path bundle() {
        String named = System.getProperty("lorekeep.bundle");
        Path runner = Path.of(System.getProperty("java.class.path")).toAbsolutePath();
        return named != null
                ? Path.of(named)
                : runner.resolveSibling("../bundle").normalize();
    }

    /** What a client should run: an absolute path that still works after an upgrade. The launcher states it. */
    public static Path launcher() {
        String stated = System.getProperty("lorekeep.launcher");
        return Path.of(
                stated != null
                        ? stated
                        : ProcessHandle.current().info().command().orElseThrow());
    }
}
