package dev.lorekeep.upkeep;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.search.Backlog;
import dev.lorekeep.search.Filter;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a server does for the index in the background, done now for a command that is about to exit. */
public final class Indexing {
    private static final int AFTER_SYNC = 200;

    public record Rebuilt(
            int notes, long passages, @Nullable String notice) {}

    @FunctionalInterface
    private interface Embedding {
        void run(Backlog backlog) throws IOException;
    }

    private Indexing() {}

    public static Rebuilt rebuild(Workspace workspace, Progress progress) throws IOException {
        workspace.index().rebuild();
        workspace.search().clearVectors();
        String notice = embedAll(workspace, progress).orElse(null);
        return workspace
                .index()
                .read(catalog -> new Rebuilt(catalog.count(Filter.everything()), catalog.passageCount(), notice));
    }

    /** Each of these returns a notice if the model failed, which leaves the notes to be found by keywords. */
    public static Optional<String> embedAll(Workspace workspace, Progress progress) throws IOException {
        workspace.index().takeInCommits();
        return embed(workspace, backlog -> {
            int total = backlog.passages();
            backlog.finish(left -> progress.report("Making vectors", Math.max(0, total - left), total));
        });
    }

    public static Optional<String> embedNote(Workspace workspace, String id) throws IOException {
        workspace.store().pack();
        return embed(workspace, backlog -> backlog.finish(id));
    }

    /** A sync should not take long, so the notes past the first few are for a server or for later commands. */
    public static Optional<String> embedReceived(Workspace workspace, int received) throws IOException {
        workspace.store().pack();
        return embed(workspace, backlog -> backlog.finishNewest(Math.min(received, AFTER_SYNC)));
    }

    /** Files dropped in while no server ran get their vectors a few at a time, from the commands that search. */
    public static Optional<String> embedSome(Workspace workspace) {
        return embed(workspace, Backlog::round);
    }

    private static Optional<String> embed(Workspace workspace, Embedding embedding) {
        try {
            Optional<Backlog> backlog = workspace.search().backlog();
            if (backlog.isPresent()) {
                embedding.run(backlog.get());
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(
                    "New notes are found by keywords alone, since the model is unavailable: " + e.getMessage());
        }
    }
}
