package dev.lorekeep.packaging;

import dev.lorekeep.system.Installation;
import java.io.IOException;
import java.nio.file.Path;

/** Puts the version that it is run from to use. It must be given the launcher's JVM options, which the cache must match. */
public final class Setup {
    private Setup() {}

    public static void main(String[] args) throws IOException {
        Path version = Installation.folder();
        Versions versions = Versions.around(version);
        System.err.println("lorekeep: training the start-up cache...");
        StartCache cache = new StartCache(version);
        if (!cache.train()) {
            System.err.println("lorekeep: training failed, so starts will be slower; the log is " + cache.log());
        }
        versions.switchTo(version, Installation.executable());
    }
}
