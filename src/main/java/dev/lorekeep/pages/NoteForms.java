package dev.lorekeep.pages;

import dev.lorekeep.memory.Operation;
import java.util.HashMap;
import java.util.Map;

/** The changes to a note that take one press. */
record NoteForms(Visit visit) {
    Outcome pin() {
        boolean pins = visit.typed("pinned").equals("true");
        return call(Operation.EDIT, Map.of("pinned", pins), pins ? Done.PINNED : Done.UNPINNED);
    }

    Outcome move() {
        return call(Operation.EDIT, Map.of("project", visit.required("project")), Done.MOVED);
    }

    Outcome forget() {
        return call(
                Operation.FORGET,
                Map.of("revision", visit.required("revision"), "reason", visit.typed("reason")),
                Done.FORGOTTEN);
    }

    Outcome restore() {
        return call(
                Operation.EDIT,
                Map.of("restore", visit.required("restore"), "revision", visit.required("revision")),
                Done.RESTORED);
    }

    private Outcome call(Operation operation, Map<String, Object> given, Done done) {
        Map<String, Object> arguments = new HashMap<>(given);
        arguments.put("id", visit.required("id"));
        visit.call(operation, arguments);
        return Address.ofNote(visit.required("id")).after(done);
    }
}
