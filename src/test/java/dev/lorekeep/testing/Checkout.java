package dev.lorekeep.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A copy of the checkout's scripts, whose Maven is a stand-in that hands over the build that is already there. */
public final class Checkout {
    private Checkout() {}

    /** Each build adds a line to {@code builds.txt}, and fails if there is a {@code src/main/Broken.java}. */
    public static Path copyTo(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("src/main"));
        Tools.run("cp", "-R", "bin", "packaging", "pom.xml", "LICENSE", folder.toString());
        String built = Files.readAllLines(Path.of(".build/current")).getFirst();
        Files.writeString(folder.resolve("mvnw"), """
                #!/bin/sh
                echo "noise on standard output"
                echo built >> builds.txt
                [ ! -e src/main/Broken.java ] || exit 1
                for argument; do case $argument in -Dbuild.folder=*) target=${argument#*=} ;; esac; done
                mkdir "$target" && cp -R "%s/quarkus-app" "%s/bundle" "$target"
                """.formatted(built, built))
                .toFile()
                .setExecutable(true);
        return folder;
    }
}
