package dev.lorekeep.pages;

import dev.lorekeep.memory.Operation;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Times;
import dev.lorekeep.tidy.ChosenMerge;
import dev.lorekeep.tidy.Dismissals;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Settles a finding with one press, and leads to the one that takes its place in the queue. */
record TidyForms(Visit visit) {
    private static final int MOST_IN_ADDRESS = 40;

    static Dismissals.Subject subject(Visit visit) {
        return new Dismissals.Subject(
                visit.required("finding"), visit.list("ids").stream().distinct().toList(), visit.typed("detail"));
    }

    static View subjectView(Dismissals.Subject subject) {
        return View.of("kind", subject.kind())
                .with("ids", String.join(",", subject.ids()))
                .with("detail", subject.detail());
    }

    /** The place in the queue that the form was sent from. */
    static Address queue(Visit visit) {
        return Address.of(Route.TIDY).with("kind", visit.typed("kind")).with("at", visit.position("at"));
    }

    /** The first note replaces the second. */
    Outcome supersede() {
        List<ChosenMerge.Seen> notes = MergeEditor.seen(visit);
        ChosenMerge.Seen kept = notes.getFirst();
        ChosenMerge.Seen older = notes.getLast();
        List<String> superseded = visit.read(access -> {
            if (!access.lastChange(older.id()).revision().equals(older.revision())) {
                throw ErrorCode.STALE.because("the other note changed meanwhile");
            }
            List<String> already = access.workspace()
                    .note(access.lastChange(kept.id()).version())
                    .supersedes();
            return Stream.concat(already.stream(), Stream.of(older.id())).toList();
        });
        visit.call(Operation.EDIT, Map.of("id", kept.id(), "revision", kept.revision(), "supersedes", superseded));
        return queue(visit).after(Done.SUPERSEDED);
    }

    Outcome end() {
        ChosenMerge.Seen note = MergeEditor.seen(visit).getFirst();
        String now =
                visit.read(access -> Times.format(access.workspace().clock().instant()));
        visit.call(Operation.EDIT, Map.of("id", note.id(), "revision", note.revision(), "valid_to", now));
        return queue(visit).after(Done.ENDED);
    }

    Outcome dismiss() {
        Dismissals.Subject subject = subject(visit);
        visit.write(Dismissals.set(subject, !visit.has("undo")));
        if (visit.has("undo")) {
            return queue(visit).after(Done.REOPENED);
        }
        // The next page offers to take it back, where that fits in an address.
        return subject.ids().size() > MOST_IN_ADDRESS
                ? queue(visit).after(Done.DISMISSED)
                : queue(visit)
                        .with("finding", subject.kind())
                        .with("ids", String.join(",", subject.ids()))
                        .with("detail", subject.detail())
                        .after(Done.DISMISSED);
    }
}
