package dev.lorekeep.note;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds which of many short ASCII strings a text has, in one pass rather than one for each. */
final class Openings {
    private static final int ASCII = 128;

    private final String[][] byFirstTwo = new String[ASCII * ASCII][];

    /** Each has at least two characters. */
    Openings(Stream<String> all) {
        all.collect(Collectors.groupingBy(opening -> opening.charAt(0) * ASCII + opening.charAt(1)))
                .forEach((pair, openings) -> byFirstTwo[pair] = openings.toArray(String[]::new));
    }

    Set<String> in(String text) {
        Set<String> found = new HashSet<>();
        char[] characters = text.toCharArray();
        for (int at = 0; at + 1 < characters.length; at++) {
            char first = characters[at];
            char second = characters[at + 1];
            String[] openings = (first | second) < ASCII ? byFirstTwo[first * ASCII + second] : null;
            for (int i = 0; openings != null && i < openings.length; i++) {
                if (text.startsWith(openings[i], at)) {
                    found.add(openings[i]);
                }
            }
        }
        return found;
    }
}
