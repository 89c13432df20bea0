package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.search.Activity;
import dev.lorekeep.search.Filter;
import dev.lorekeep.store.StoreFormat;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How much a store holds.
 *
 * @param projects the number of notes in each
 * @param model absent while search by meaning is off
 */
public record Stats(
        String home,
        int format,
        boolean encrypted,
        int notes,
        Map<String, Integer> projects,
        long passages,
        int pending,
        int changes,
        @Nullable String model,
        long notesBytes,
        long historyBytes,
        long indexBytes) {

    public static Stats of(Workspace workspace) throws IOException {
        long history = size(workspace.store().folder().resolve(".git"));
        long files = Math.max(0, size(workspace.store().folder()) - history);
        long index = size(workspace.settings().index());
        int pending = workspace.search().pending(Filter.everything());
        String model = workspace.model() == null ? null : workspace.model().name();
        return workspace.index().read(catalog -> {
            Map<String, Integer> projects = new LinkedHashMap<>();
            new Activity(catalog, Filter.everything())
                    .notesIn(catalog.projects())
                    .forEach((project, notes) -> projects.put(project.name(), notes));
            return new Stats(
                    workspace.settings().home().toString(),
                    StoreFormat.CURRENT,
                    workspace.store().label() != null,
                    catalog.count(Filter.everything()),
                    projects,
                    catalog.passageCount(),
                    pending,
                    catalog.journal().count(),
                    model,
                    files,
                    history,
                    index);
        });
    }

    private static long size(Path folder) throws IOException {
        AtomicLong bytes = new AtomicLong();
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytes.addAndGet(attributes.size());
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException goneMeanwhile) {
                return FileVisitResult.CONTINUE;
            }
        });
        return bytes.get();
    }
}
