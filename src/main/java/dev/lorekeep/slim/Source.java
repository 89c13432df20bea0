package dev.lorekeep.slim;

import java.nio.file.Path;

/**
 * A file that some client loads.
 *
 * @param file its real path, so that a link and its target are one source
 * @param origin the instruction file that brings it in, which is itself unless it is imported
 */
record Source(Path file, String content, Markdown markdown, int tokens, Client.Place origin) {
    boolean isUsers() {
        return origin.isUsers();
    }

    boolean isMemory() {
        return origin.kind() == Client.Kind.MEMORY;
    }
}
