package dev.lorekeep.slim;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * One file, before and after a plan. Nobody ever reads half of either.
 *
 * @param path a real one, which must still be so when it is written
 * @param like the file whose permissions it gets, if that exists
 */
record Change(String path, boolean existed, String before, String after, String like) {
    static Change creating(Path file, String text, Path like) {
        return new Change(file.toString(), false, "", text, like.toString());
    }

    static Change replacing(Path file, String before, String after) {
        return new Change(file.toString(), true, before, after, file.toString());
    }

    Path file() {
        return Path.of(path);
    }

    @JsonIgnore
    boolean isAsBefore() throws IOException {
        return existed ? holds(before) : !Files.exists(file());
    }

    @JsonIgnore
    boolean isAsAfter() throws IOException {
        return holds(after);
    }

    /** A link, made by a later checkout for instance, could lead anywhere. */
    void refuseLinks() throws IOException {
        if (Site.isLinked(file()) || Files.isDirectory(file())) {
            throw ErrorCode.FORBIDDEN.because(
                    path + " is a folder or lies behind a link, which slim does not write through; move that away");
        }
    }

    void make() throws IOException {
        refuseLinks();
        SafeFiles.replace(file(), Text.utf8(after), Path.of(like));
    }

    void revert() throws IOException {
        refuseLinks();
        if (existed) {
            SafeFiles.replace(file(), Text.utf8(before), file());
        } else {
            Files.deleteIfExists(file());
        }
    }

    private boolean holds(String text) throws IOException {
        byte[] bytes = Text.utf8(text);
        return Files.isRegularFile(file())
                && Files.size(file()) == bytes.length
                && Arrays.equals(Files.readAllBytes(file()), bytes);
    }
}
