package dev.lorekeep.tidy;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.upkeep.BulkChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code tidy --apply} does: merges the notes that say exactly the same. */
public final class TidyMerge extends Errand<TidyMerge.Merged> {
    /** The change is null where there was nothing to merge. */
    public record Merged(List<Finding> findings, @Nullable String change) {}

    private final String project;

    public TidyMerge(String project) {
        this.project = project;
    }

    @Override
    protected Merged run(Access access) throws IOException {
        Dismissals dismissals = Dismissals.in(access.workspace());
        List<Merger> mergers = Copies.in(Survey.of(access, project)).mergers().stream()
                .filter(merger -> !dismissals.covers(merger.finding()))
                .toList();
        Filter readable =
                Filter.holding(access.reach(), access.workspace().clock().instant());
        access.workspace().index().read(catalog -> {
            LinkGraph graph = catalog.links(readable);
            for (Merger merger : mergers) {
                merger.takeOverLinks(graph);
            }
            return mergers;
        });
        List<BulkChange.Step> steps = new ArrayList<>();
        for (Merger merger : mergers) {
            steps.add(merger.step(access.workspace()));
        }
        return new Merged(
                mergers.stream().map(Merger::finding).toList(),
                new BulkChange(access, "tidy", "merges duplicates").commit(steps));
    }
}
