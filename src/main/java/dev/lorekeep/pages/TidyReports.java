package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.search.Filter;
import dev.lorekeep.tidy.Dismissals;
import dev.lorekeep.tidy.Finding;
import dev.lorekeep.tidy.Tidy;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The tidy report of all that a visitor may read, as a queue. */
final class TidyReports {
    /** A finding, with the name under which it would be dismissed. */
    record Item(Finding finding, String name) {}

    /**
     * A report, with its dismissed findings still in it, so that taking a dismissal back needs no new one.
     *
     * @param settled the names of those whose notes were seen to have changed since
     */
    record Queue(
            List<Item> items,
            Set<String> settled,
            int notes,
            @Nullable String notice) {
        List<Item> open(Dismissals dismissals) {
            return items.stream()
                    .filter(item -> !settled.contains(item.name()) && !dismissals.has(item.name()))
                    .toList();
        }
    }

    private final Snapshots<Queue> snapshots = new Snapshots<>("tidy");

    Optional<Snapshots.Snapshot<Queue>> get(Visit visit, Access access, Extent extent) throws IOException {
        Memory memory = visit.memory();
        Caller caller = visit.caller();
        return snapshots.get(wanted(access, extent), () -> {
            Tidy.Report report =
                    memory.read(caller, Tidy.withDismissed()).await().indefinitely();
            List<Item> items = report.findings().stream()
                    .map(finding ->
                            new Item(finding, Dismissals.Subject.of(finding).name()))
                    .toList();
            return new Queue(items, ConcurrentHashMap.newKeySet(), report.notes(), report.notice());
        });
    }

    /** Sets no long work going. */
    Optional<Snapshots.Snapshot<Queue>> getIfCheap(Visit visit, Access access, Extent extent) throws IOException {
        return extent.isSmall() ? get(visit, access, extent) : snapshots.peek(wanted(access, extent));
    }

    /** Notes also end and grow old as days pass, and are compared better once they have their vectors. */
    private static Snapshots.Wanted wanted(Access access, Extent extent) throws IOException {
        Workspace workspace = access.workspace();
        boolean hasVectors = workspace.search().pending(Filter.everythingIn(access.reach())) == 0;
        return extent.wanted(LocalDate.now(workspace.clock()) + " " + hasVectors);
    }
}
