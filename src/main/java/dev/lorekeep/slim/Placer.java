package dev.lorekeep.slim;

import dev.lorekeep.memory.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Predicate;

/** What the prompt hook adds for slimmed instruction files. */
public final class Placer {
    private Placer() {}

    /**
     * Returns the text to add, which is mostly none.
     *
     * @param isFirstTime takes a mark for something about to be given, and is true once for it in a conversation
     */
    public static String place(Workspace workspace, Path folder, String prompt, Predicate<String> isFirstTime)
            throws IOException {
        return "";
    }
}
