package dev.lorekeep.packaging;

import dev.lorekeep.system.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The JVM's ahead-of-time cache. It fits one runtime and one set of jars in one place, so it cannot be shipped. */
record StartCache(Path version) {
    private static final int PATIENCE_MINUTES = 10;
    // None of the user's settings may reach the training, or it would use their store and their remote.
    private static final Set<String> INHERITED = Set.of("LC_ALL", "TEMP", "TMP");

    /** In two steps, because the JVM's own shortcut passes the jar's path through a variable, which spaces break. */
    boolean train() throws IOException {
        Path home = Files.createDirectory(version.resolve("training"));
        boolean isTrained = run(home, "-XX:AOTMode=record", "-Dlorekeep.training=true")
                && run(home, "-XX:AOTMode=create", "-XX:AOTCache=start.aot");
        if (isTrained) {
            Files.move(home.resolve("start.aot"), version.resolve("start.aot"));
        }
        Folders.discard(home);
        return isTrained;
    }

    Path log() {
        return version.resolve("training.log");
    }

    private boolean run(Path home, String mode, String option) throws IOException {
        ProcessBuilder java = new ProcessBuilder(Installation.command(mode, option, "-XX:AOTConfiguration=recording"))
                .directory(home.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()));
        java.environment().keySet().retainAll(INHERITED);
        java.environment().putAll(Map.of("HOME", home.toString(), "ORT_DISABLE_TELEMETRY", "1"));
        Process process = java.start();
        process.getOutputStream().close();
        process.onExit()
                .completeOnTimeout(process, PATIENCE_MINUTES, TimeUnit.MINUTES)
                .join();
        return process.destroyForcibly().onExit().join().exitValue() == 0;
    }
}
