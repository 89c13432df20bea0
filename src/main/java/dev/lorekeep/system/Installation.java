package dev.lorekeep.system;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where this program's own files are, and how it is started: on a JVM, or as a native binary. */
public final class Installation {
    private static final String BUNDLE = "lorekeep.bundle";

    private Installation() {}

    /** Holds the native binary, or {@code quarkus-app}. */
    public static Path folder() {
        return isNative()
                ? executable().resolveSibling("")
                : runner().resolveSibling("..").normalize();
    }

    /** The model and native libraries that the build puts beside the application. */
    public static Path bundle() {
        String named = System.getProperty(BUNDLE);
        return named != null ? Path.of(named) : folder().resolve("bundle");
    }

    /** What a client should run: an absolute path that still works after an upgrade. A native binary is its own. */
    public static Path launcher() {
        String stated = System.getProperty("lorekeep.launcher");
        return stated != null ? Path.of(stated) : executable();
    }

    /** The native binary, or {@code java}. */
    public static Path executable() {
        return Path.of(ProcessHandle.current().info().command().orElseThrow());
    }

    /** Whether there is a {@link #command}, which there is not for classes that a test has loaded. */
    public static boolean isPackaged() {
        return isNative() || System.getProperty("java.class.path").endsWith("quarkus-run.jar");
    }

    /** Starts this very version again, with its JVM's options and these. The launcher might choose another. */
    public static List<String> command(String... options) {
        List<String> command = new ArrayList<>(List.of(executable().toString()));
        if (isNative()) {
            command.add("-D" + BUNDLE + "=" + bundle());
            command.addAll(List.of(options));
        } else {
            command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
            command.addAll(List.of(options));
            command.addAll(List.of("-jar", runner().toString()));
        }
        return List.copyOf(command);
    }

    public static boolean isNative() {
        return System.getProperty("org.graalvm.nativeimage.imagecode") != null;
    }

    private static Path runner() {
        return Path.of(System.getProperty("java.class.path")).toAbsolutePath();
    }
}
