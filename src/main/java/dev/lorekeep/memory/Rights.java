package dev.lorekeep.memory;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Project;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one caller may do: by their token's scopes, and on a team's server by its rules. Locally that is everything. */
public final class Rights {
    private record Member(User user, TeamRules rules) {}

    private final Caller caller;
    private final @Nullable Member member;

    Rights(Caller caller, @Nullable TeamRules rules) {
        this.caller = caller;
        User user = caller.user();
        if (rules != null && (user == null || !rules.admits(user))) {
            throw ErrorCode.FORBIDDEN.because("you are not a member here");
        }
        member = rules == null || user == null || rules.hasOneOwner() ? null : new Member(user, rules);
    }

    /** Whether the store also holds what this caller may not read. */
    public boolean isMember() {
        return member != null;
    }

    public void requireAdmin(Permission needed) {
        if (member == null || !member.rules().isAdmin(member.user())) {
            throw ErrorCode.FORBIDDEN.because("only a team's administrators may do this");
        }
        require(needed);
    }

    Project own() {
        return member == null ? Project.GLOBAL : Project.spaceOf(member.user().key());
    }

    /** For a front door that offers only what would not be refused. */
    public boolean allows(Permission permission, Project project) {
        return has(permission) && (permission == Permission.READ ? reads(project) : writes(project));
    }

    public void requireWritable(Project project) {
        if (!writes(project)) {
            throw ErrorCode.FORBIDDEN.because(
                    "you may not write to " + project + "; save it in me, or ask the operator");
        }
    }

    /** To the others who read a shared project, a note that leaves it is deleted. */
    void requireMayLeave(Project project) {
        require(Permission.READ); // or it would be a way to read
        if (member != null && !project.isSpace()) {
            require(Permission.DELETE);
        }
    }

    /** A successor hides a note from all who read both, so it needs the right to change that note. */
    void requireMaySupersede(Project successors, Project older) {
        boolean isOverride = successors.isSpace() || older.equals(Project.GLOBAL);
        if (member != null && !isOverride && !member.rules().writes(member.user(), older)) {
            throw ErrorCode.FORBIDDEN.because(
                    "it supersedes a note that you may not write; keep the successor in me, or remove supersedes");
        }
    }

    Set<Project> readable(Stream<Project> projects) {
        return projects.filter(this::reads).collect(Collectors.toSet());
    }

    boolean reads(Project project) {
        return member == null || member.rules().reads(member.user(), project);
    }

    private boolean writes(Project project) {
        return member == null || member.rules().writes(member.user(), project);
    }

    boolean has(Permission permission) {
        return caller.user() == null || caller.user().permissions().contains(permission);
    }

    public void require(Permission needed) {
        if (!has(needed)) {
            throw needed.lacking();
        }
    }
}
