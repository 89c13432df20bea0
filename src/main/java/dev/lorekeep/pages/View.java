package dev.lorekeep.pages;

import io.quarkus.qute.Results;
import io.quarkus.qute.ValueResolver;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Named values for a template, which so needs no reflection. A name that was never given is an error there. */
final class View {
    static final ValueResolver RESOLVER = ValueResolver.builder()
            .applyToBaseClass(View.class)
            .resolveSync(context -> {
                Map<String, @Nullable Object> values = ((View) context.getBase()).values;
                return values.containsKey(context.getName())
                        ? values.get(context.getName())
                        : Results.NotFound.from(context);
            })
            .build();

    private final Map<String, @Nullable Object> values = new HashMap<>();

    static View of(String name, @Nullable Object value) {
        return new View().with(name, value);
    }

    View with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }
}
