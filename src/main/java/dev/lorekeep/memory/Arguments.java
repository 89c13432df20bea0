package dev.lorekeep.memory;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request from loosely typed arguments. Clients send numbers and lists as strings, nulls for what they leave
 * out, and keys of their own; all of that is accepted where its meaning is plain.
 */
final class Arguments {
    /** Their requests check or cut these. */
    private static final Set<String> LONG_TEXTS = Set.of("text", "append", "task", "query");

    private Arguments() {}

    static <Q> Q bind(Class<Q> request, List<Parameter> parameters, Map<String, ? extends @Nullable Object> given) {
        List<@Nullable Object> values = new ArrayList<>();
        boolean fillsInBlanks = false;
        for (Parameter parameter : parameters) {
            Object value = convert(parameter, given.get(parameter.name()));
            fillsInBlanks |= value != null && isEmpty(value) && parameter.use() == Argument.Use.OPTIONAL;
            values.add(value);
        }
        for (int i = 0; i < values.size(); i++) {
            values.set(i, unlessBlank(parameters.get(i), values.get(i), fillsInBlanks));
        }
        return construct(request, values.iterator());
    }

    /** A client that sends a blank for what cannot be blank sends one for everything, and means to clear nothing. */
    private static @Nullable Object unlessBlank(Parameter parameter, @Nullable Object value, boolean fillsInBlanks) {
        if (value != null && !isEmpty(value)) {
            return value;
        }
        if (parameter.isRequired()) {
            throw ErrorCode.INVALID.because(parameter.name() + " is required and must not be empty");
        }
        return parameter.use() == Argument.Use.CLEARABLE && !fillsInBlanks ? value : null;
    }

    private static boolean isEmpty(Object value) {
        return (value instanceof String text && text.isBlank()) || (value instanceof List<?> list && list.isEmpty());
    }

    private static @Nullable Object convert(Parameter parameter, @Nullable Object value) {
        boolean isSpeltNull = "null".equals(value) && !parameter.isRequired();
        if (value == null || isSpeltNull || List.of("null").equals(value)) {
            return null;
        }
        return switch (parameter.kind()) {
            case TEXT -> text(parameter.name(), value);
            case NUMBER -> isEmpty(value) ? null : number(parameter.name(), value);
            case FLAG -> isEmpty(value) ? null : flag(parameter.name(), value);
            case LIST ->
                items(parameter.name(), value).stream()
                        .map(item -> text(parameter.name(), item))
                        .toList();
            case REPLACEMENTS ->
                items(parameter.name(), value).stream()
                        .map(Arguments::replacement)
                        .toList();
        };
    }

    private static String text(String name, @Nullable Object value) {
        if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
            throw ErrorCode.INVALID.because(name + " must be text");
        }
        if (!LONG_TEXTS.contains(name) && value.toString().length() > Limits.TEXT_BYTES) {
            throw ErrorCode.TOO_LARGE.because(name + " is longer than a whole note may be; shorten it");
        }
        return value.toString();
    }

    private static Integer number(String name, Object value) {
        try {
            String digits = text(name, value).strip();
            return digits.length() > 20 ? Integer.MAX_VALUE : new BigDecimal(digits).intValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw ErrorCode.INVALID.because(name + " must be a whole number of ordinary size", e);
        }
    }

    private static Boolean flag(String name, Object value) {
        return switch (text(name, value).strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw ErrorCode.INVALID.because(name + " must be true or false");
        };
    }

    private static List<?> items(String name, Object value) {
        return switch (value) {
            case List<?> list -> list;
            case String text when text.isBlank() -> List.of();
            case String text
            when text.strip().startsWith("[") || text.strip().startsWith("{") ->
                items(name, JsonInput.argument(name, text));
            case String text -> List.of(text(name, text).split(",", -1));
            default -> List.of(value);
        };
    }

    private static EditRequest.Replacement replacement(@Nullable Object item) {
        if (!(item instanceof Map<?, ?> pair) || pair.get("old") == null || pair.get("new") == null) {
            throw ErrorCode.INVALID.because("edits is a list like [{\"old\": \"Tuesday\", \"new\": \"Friday\"}]");
        }
        return new EditRequest.Replacement(text("old", pair.get("old")), text("new", pair.get("new")));
    }

    private static <Q> Q construct(Class<Q> request, Iterator<@Nullable Object> values) {
        Constructor<?> canonical = request.getDeclaredConstructors()[0];
        List<@Nullable Object> components = new ArrayList<>();
        for (Class<?> type : canonical.getParameterTypes()) {
            components.add(type.isRecord() ? construct(type, values) : values.next());
        }
        try {
            return request.cast(canonical.newInstance(components.toArray()));
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof LorekeepException refusal ? refusal : new IllegalStateException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
