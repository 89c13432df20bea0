package dev.lorekeep.memory;

import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The eight operations by name, for front doors that receive a name and loose arguments. */
public enum Operation {
    SEARCH(SearchRequest.class),
    FETCH(FetchRequest.class),
    REMEMBER(RememberRequest.class),
    EDIT(EditRequest.class),
    FORGET(ForgetRequest.class),
    LIST(ListRequest.class),
    HISTORY(HistoryRequest.class),
    CONTEXT(ContextRequest.class);

    private static final ClassValue<List<Parameter>> PARAMETERS = new ClassValue<>() {
        @Override
        protected List<Parameter> computeValue(Class<?> request) {
            return List.copyOf(Parameter.allOf(request));
        }
    };

    private final Class<?> request;

    Operation(Class<?> request) {
        this.request = request;
    }

    public static Optional<Operation> named(String label) {
        return Stream.of(values())
                .filter(operation -> operation.label().equals(label))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Permission permission() {
        return switch (this) {
            case SEARCH, FETCH, LIST, HISTORY, CONTEXT -> Permission.READ;
            case REMEMBER, EDIT -> Permission.WRITE;
            case FORGET -> Permission.DELETE;
        };
    }

    public List<Parameter> parameters() {
        return PARAMETERS.get(request);
    }

    /** Arguments that do not fit fail the {@code Uni}, like any other refusal. */
    public Uni<Result> call(Memory memory, Caller caller, Map<String, ? extends @Nullable Object> arguments) {
        return Uni.createFrom().deferred(() -> switch (this) {
            case SEARCH -> memory.search(caller, bind(SearchRequest.class, arguments));
            case FETCH -> memory.fetch(caller, bind(FetchRequest.class, arguments));
            case REMEMBER -> memory.remember(caller, () -> bind(RememberRequest.class, arguments));
            case EDIT -> memory.edit(caller, () -> bind(EditRequest.class, arguments));
            case FORGET -> memory.forget(caller, bind(ForgetRequest.class, arguments));
            case LIST -> memory.list(caller, bind(ListRequest.class, arguments));
            case HISTORY -> memory.history(caller, bind(HistoryRequest.class, arguments));
            case CONTEXT -> memory.context(caller, bind(ContextRequest.class, arguments));
        });
    }

    private <Q> Q bind(Class<Q> type, Map<String, ? extends @Nullable Object> arguments) {
        return Arguments.bind(type, parameters(), arguments);
    }
}
