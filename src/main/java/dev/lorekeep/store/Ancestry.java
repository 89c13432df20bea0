package dev.lorekeep.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevSort;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;
import org.jspecify.annotations.Nullable;

/** Which commits follow which. A walk costs as much as the commits that only one side has. */
public final class Ancestry {
    private final Repository repository;
    private final History history;

    Ancestry(Repository repository, History history) {
        this.repository = repository;
        this.history = history;
    }

    /** What {@code newer} adds to {@code known}, parents first. Empty unless it builds on {@code known}. */
    public Optional<List<String>> between(String known, String newer) throws IOException {
        if (known.equals(newer)) {
            return Optional.of(List.of());
        }
        if (newer.equals(History.START) || !(known.equals(History.START) || has(known))) {
            return Optional.empty();
        }
        if (history.parents(newer).equals(List.of(known))) {
            return Optional.of(List.of(newer));
        }
        List<RevCommit> added = walk(newer, List.of(known));
        boolean buildsOn = known.equals(History.START)
                || added.stream()
                        .flatMap(commit -> Stream.of(commit.getParents()))
                        .anyMatch(parent -> parent.name().equals(known));
        return buildsOn ? Optional.of(names(added)) : Optional.empty();
    }

    public boolean contains(String newer, String known) throws IOException {
        return known.equals(History.START) || between(known, newer).isPresent();
    }

    /** The commits of {@code head} that none of the others has, parents first. */
    public List<String> only(String head, List<String> others) throws IOException {
        return head.equals(History.START) ? List.of() : names(walk(head, others));
    }

    /** How many commits, merges aside, {@code head} has and the other has not. */
    public int changesOnlyIn(String head, String other) throws IOException {
        return head.equals(History.START) || head.equals(other)
                ? 0
                : (int) walk(head, List.of(other)).stream()
                        .filter(commit -> commit.getParentCount() < 2)
                        .count();
    }

    /** For each parent of a merge, the commits that only it has. */
    public List<List<String>> sidesOf(Commit merge) throws IOException {
        List<List<String>> sides = new ArrayList<>();
        for (String parent : merge.parents()) {
            sides.add(only(
                    parent,
                    merge.parents().stream()
                            .filter(other -> !other.equals(parent))
                            .toList()));
        }
        return sides;
    }

    /** It opens the commit, since JGit's {@code has} remembers one that another process has purged. */
    public boolean has(String commit) throws IOException {
        try {
            return ObjectId.isId(commit) && repository.open(ObjectId.fromString(commit)) != null;
        } catch (MissingObjectException e) {
            return false;
        }
    }

    /** The newest commit that both have, if any. */
    @Nullable
    ObjectId base(ObjectId one, ObjectId other) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            walk.setRetainBody(false);
            walk.setRevFilter(RevFilter.MERGE_BASE);
            walk.markStart(List.of(walk.parseCommit(one), walk.parseCommit(other)));
            RevCommit base = walk.next();
            return base == null ? null : base.copy();
        }
    }

    private List<RevCommit> walk(String head, List<String> others) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            walk.setRetainBody(false);
            walk.sort(RevSort.TOPO);
            walk.markStart(walk.parseCommit(ObjectId.fromString(head)));
            for (String other : others) {
                if (has(other)) {
                    walk.markUninteresting(walk.parseCommit(ObjectId.fromString(other)));
                }
            }
            List<RevCommit> commits = new ArrayList<>();
            for (RevCommit commit = walk.next(); commit != null; commit = walk.next()) {
                commits.add(commit);
            }
            return commits.reversed();
        }
    }

    private static List<String> names(List<RevCommit> commits) {
        return commits.stream().map(RevCommit::name).toList();
    }
}
