package dev.lorekeep.pages;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Permission;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Project;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import dev.lorekeep.search.Catalog;
import dev.lorekeep.sync.Replica;
import dev.lorekeep.sync.Sync;
import dev.lorekeep.upkeep.Doctor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of sync, and what {@code doctor} finds, as far as a visitor may know. */
final class Checkups {
    private static final Duration FRESH = Duration.ofSeconds(20);
    /** A page that shows one this old replaces it once the next is made. */
    private static final Duration OLD = Duration.ofMinutes(1);

    private static final int MOST_SHOWN = 20;

    private record Checkup(Doctor.Report report, Sync.@Nullable Status sync) {}

    private final Snapshots<Checkup> snapshots = new Snapshots<>("doctor");

    /** Null until the first is made. */
    @Nullable
    View view(Visit visit, Access access, Extent extent) throws IOException {
        Formats formats = new Formats(access.workspace().clock());
        if (access.rights().isMember()) {
            return ofMember(access, formats);
        }
        Memory memory = visit.memory();
        return snapshots
                .get(
                        extent.wanted(extent.now().getEpochSecond() / FRESH.toSeconds()),
                        () -> memory.upkeep(Checkups::examine).await().indefinitely())
                .map(last -> view(last.value().report().problems(), formats.ago(last.at()))
                        .with("isOld", last.at().plus(OLD).isBefore(extent.now()))
                        .with("notice", last.value().report().notice())
                        .with("sync", sync(last.value().sync(), formats)))
                .orElse(null);
    }

    private static Checkup examine(Workspace workspace) throws IOException {
        Doctor.Report report = Doctor.examine(workspace);
        try {
            return new Checkup(report, workspace.sync().status());
        } catch (LorekeepException inTheReport) {
            return new Checkup(report, null);
        }
    }

    /** The doctor's other findings name the server's folders and remote, or a second file that may be anyone's. */
    private static View ofMember(Access access, Formats formats) throws IOException {
        List<Doctor.Finding> findings = access.workspace().index().read(Catalog::problems).stream()
                .filter(problem -> problem.code() == ErrorCode.INVALID)
                .filter(problem -> access.rights().allows(Permission.READ, Project.ofPath(problem.path())))
                .filter(problem -> Secrets.find(problem.path()).isEmpty())
                .map(problem -> new Doctor.Finding(problem.path(), problem.reason()))
                .toList();
        Replica replica = access.workspace().replica();
        String state = replica == null ? "server" : replica.reachesRemote() ? "replica" : "cut off";
        return view(findings, formats.ago(formats.clock().instant()))
                .with("isOld", false)
                .with("notice", null)
                .with("sync", View.of("state", state));
    }

    private static View view(List<Doctor.Finding> findings, View made) {
        return View.of("made", made)
                .with("count", Text.count(findings.size(), "problem"))
                .with("isCut", findings.size() > MOST_SHOWN)
                .with(
                        "problems",
                        findings.stream()
                                .limit(MOST_SHOWN)
                                .map(finding -> View.of("path", finding.path()).with("text", finding.problem()))
                                .toList());
    }

    private static View sync(Sync.@Nullable Status status, Formats formats) {
        if (status == null || status.remote() == null) {
            return View.of("state", status == null ? "broken" : "none");
        }
        return View.of("state", !status.enabled() ? "off" : status.error() == null ? "on" : "failing")
                .with("remote", status.remote())
                .with("unsent", status.unsent() == 0 ? null : Text.count(status.unsent(), "change"))
                .with("last", status.lastSync() == null ? null : formats.ago(Instant.parse(status.lastSync())));
    }
}
