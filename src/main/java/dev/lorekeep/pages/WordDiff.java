package dev.lorekeep.pages;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import dev.lorekeep.note.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * How two texts differ, word by word. Comparing takes quadratic time, so long texts are compared by lines first, and
 * whatever is left when the budget is spent counts as replaced whole.
 */
final class WordDiff {
    private static final Pattern WORD =
            Pattern.compile("(?s)\\p{IsIdeographic}|[\\p{L}\\p{M}\\p{N}_&&\\P{IsIdeographic}]++|\\s++|.");
    private static final Pattern LINE = Pattern.compile("[^\\n]*+\\n|[^\\n]++");
    private static final long BUDGET = 16_000_000;
    private static final int MOST_CHARACTERS_BY_WORD = 4_000;
    private static final int CONTEXT = 160;
    private static final int LONGEST_WORD = 30;
    private static final int MOST_SHOWN = 30_000;

    private enum Fate {
        KEPT,
        REMOVED,
        ADDED
    }

    private record Run(Fate fate, String text) {}

    private final List<Run> runs = new ArrayList<>();
    private long budget = BUDGET;

    WordDiff(String before, String after) {
        compare(before, after, before.length() + after.length() > MOST_CHARACTERS_BY_WORD);
    }

    /** For the template {@code diff}: the changes, with a little of what is around them. */
    List<View> changes() {
        return views(runs, true);
    }

    /** For the template {@code diff}: the first text, marked where the second lacks something. */
    List<View> before() {
        return without(Fate.ADDED);
    }

    List<View> after() {
        return without(Fate.REMOVED);
    }

    /** Of a long text, only the differences: they could otherwise lie past what is shown. */
    private List<View> without(Fate other) {
        int length = runs.stream().mapToInt(run -> run.text().length()).sum();
        List<Run> side = runs.stream()
                .map(run -> run.fate() == other ? new Run(other, "") : run)
                .toList();
        return views(side, runs.size() > 1 && length > MOST_SHOWN / 2);
    }

    private void compare(String before, String after, boolean byLines) {
        List<String> first = split(before, byLines);
        List<String> second = split(after, byLines);
        int shorter = Math.min(first.size(), second.size());
        int head = 0;
        while (head < shorter && first.get(head).equals(second.get(head))) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && first.get(first.size() - 1 - tail).equals(second.get(second.size() - 1 - tail))) {
            tail++;
        }
        add(Fate.KEPT, String.join("", first.subList(0, head)));
        compareMiddles(first.subList(head, first.size() - tail), second.subList(head, second.size() - tail), byLines);
        add(Fate.KEPT, String.join("", first.subList(first.size() - tail, first.size())));
    }

    private void compareMiddles(List<String> first, List<String> second, boolean byLines) {
        long size = (long) first.size() + second.size();
        if (first.isEmpty() || second.isEmpty() || size * size > budget) {
            add(Fate.REMOVED, String.join("", first));
            add(Fate.ADDED, String.join("", second));
            return;
        }
        budget -= size * size;
        List<AbstractDelta<String>> deltas = DiffUtils.diff(first, second, new MyersDiffWithLinearSpace<>(), null, true)
                .getDeltas();
        StringBuilder removed = new StringBuilder();
        StringBuilder added = new StringBuilder();
        for (AbstractDelta<String> delta : deltas) {
            String source = String.join("", delta.getSource().getLines());
            // A space that both have between two changes would only cut a changed phrase into pieces.
            if (delta.getType() != DeltaType.EQUAL || (source.equals(" ") && !(removed.isEmpty() && added.isEmpty()))) {
                removed.append(source);
                added.append(String.join("", delta.getTarget().getLines()));
            } else {
                replace(removed, added, byLines);
                add(Fate.KEPT, source);
            }
        }
        replace(removed, added, byLines);
    }

    /** Empties both. */
    private void replace(StringBuilder removed, StringBuilder added, boolean areLines) {
        if (areLines) {
            compare(removed.toString(), added.toString(), false);
        } else {
            int shared = removed.indexOf(" ") == 0 && added.indexOf(" ") == 0 ? 1 : 0;
            add(Fate.KEPT, removed.substring(0, shared));
            add(Fate.REMOVED, removed.substring(shared));
            add(Fate.ADDED, added.substring(shared));
        }
        removed.setLength(0);
        added.setLength(0);
    }

    private void add(Fate fate, String text) {
        if (!text.isEmpty()) {
            boolean continues = !runs.isEmpty() && runs.getLast().fate() == fate;
            runs.add(new Run(fate, continues ? runs.removeLast().text() + text : text));
        }
    }

    private static List<String> split(String text, boolean byLines) {
        return (byLines ? LINE : WORD)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static List<View> views(List<Run> runs, boolean isBrief) {
        List<View> views = new ArrayList<>();
        int left = MOST_SHOWN;
        for (int i = 0; i < runs.size() && left > 0; i++) {
            Run run = runs.get(i);
            String text = run.text();
            int lead = i == 0 ? 0 : CONTEXT;
            int trail = i == runs.size() - 1 ? 0 : CONTEXT;
            boolean isBriefContext = isBrief && run.fate() == Fate.KEPT;
            if (text.length() > (isBriefContext ? lead + trail + CONTEXT : MOST_SHOWN / 2)) {
                String head = text.substring(0, betweenWords(text, isBriefContext ? lead : MOST_SHOWN / 4));
                views.add(view(run.fate(), head));
                views.add(gap());
                text = text.substring(betweenWords(text, text.length() - trail));
                left -= head.length();
            }
            views.add(view(run.fate(), text));
            left -= text.length();
            if (left <= 0 && i < runs.size() - 1) {
                views.add(gap());
            }
        }
        return views;
    }

    /** The nearest place before the offset that splits no word, unless that is far. */
    private static int betweenWords(String text, int offset) {
        for (int at = offset; at > 0 && at > offset - LONGEST_WORD; at--) {
            if (at == text.length() || Character.isWhitespace(text.charAt(at - 1))) {
                return at;
            }
        }
        return Text.boundary(text, offset);
    }

    private static View view(Fate fate, String text) {
        return View.of("fate", text.isEmpty() ? "kept" : fate.name().toLowerCase(Locale.ROOT))
                .with("text", text);
    }

    private static View gap() {
        return View.of("fate", "gap");
    }
}
