package dev.lorekeep.tidy;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Text;
import dev.lorekeep.store.History;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The findings that someone never wants to see again. Each is a file of its own, so that two machines' dismissals
 * merge, and is named by a hash, so that it says nothing about a note.
 */
public final class Dismissals {
    private static final String FOLDER = ".lorekeep/dismissed";

    /** What makes a finding the same one next time, however its notes are reworded. Only a broken link has a detail. */
    public record Subject(String kind, List<String> ids, String detail) {
        public static Subject of(Finding finding) {
            return new Subject(
                    finding.kind(),
                    finding.notes().stream().map(Finding.Mention::id).toList(),
                    // Or else every link that breaks later in that note would be hidden too.
                    finding.kind().equals(Finding.BROKEN_LINK) ? Hashes.hex(finding.evidence()) : "");
        }

        public String name() {
            return Hashes.hex(kind + " " + ids.stream().sorted().toList() + " " + detail);
        }
    }

    private final Set<String> names;

    private Dismissals(Set<String> names) {
        this.names = names;
    }

    public static Dismissals in(Workspace workspace) throws IOException {
        History history = workspace.store().history();
        return new Dismissals(history.namesIn(history.head(), FOLDER));
    }

    /** Dismisses a finding for all who share its notes, or takes that back. Gives whether anything changed. */
    public static Errand<Boolean> set(Subject subject, boolean isDismissed) {
        return Errand.of(access -> {
            requireSay(access, subject);
            return access.workspace().store().write(transaction -> {
                if (in(access.workspace()).has(subject.name()) == isDismissed) {
                    return false;
                }
                Map<String, byte @Nullable []> files = new HashMap<>();
                files.put(FOLDER + "/" + subject.name(), isDismissed ? Text.utf8(subject.name() + "\n") : null);
                String action = isDismissed ? "dismiss" : "reopen";
                transaction.commit(access.attribution(transaction, action, null, null), "a finding of tidy", files);
                return true;
            });
        });
    }

    public boolean has(String name) {
        return names.contains(name);
    }

    boolean covers(Finding finding) {
        return !names.isEmpty() && has(Subject.of(finding).name());
    }

    /** Someone who only reads the notes must not hide a finding from those who could settle it. */
    private static void requireSay(Access access, Subject subject) throws IOException {
        List<Project> projects = new ArrayList<>();
        for (String id : subject.ids()) {
            projects.add(access.lastChange(id).project());
        }
        if (projects.stream().noneMatch(project -> access.rights().allows(Permission.WRITE, project))) {
            throw ErrorCode.FORBIDDEN.because("only someone who may write one of its notes can dismiss a finding");
        }
    }
}
