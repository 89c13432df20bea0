package dev.lorekeep.system;

import com.github.difflib.DiffUtils;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** Tells which name a mistyped one stands for. */
public final class Spelling {
    private static final int SHORT_NAME = 4;

    private Spelling() {}

    /** The nearest name within two slips, or within one of a short name. */
    public static Optional<String> meant(String typed, Collection<String> names) {
        return names.stream()
                .filter(name -> Math.abs(name.length() - typed.length()) <= 2)
                .filter(name -> slips(typed, name) <= (name.length() <= SHORT_NAME ? 1 : 2))
                .min(Comparator.comparingInt(name -> slips(typed, name)));
    }

    private static int slips(String typed, String name) {
        return DiffUtils.diff(
                        typed.chars().boxed().toList(), name.chars().boxed().toList())
                .getDeltas()
                .stream()
                .mapToInt(delta ->
                        Math.max(delta.getSource().size(), delta.getTarget().size()))
                .sum();
    }
}
