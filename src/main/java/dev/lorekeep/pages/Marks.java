package dev.lorekeep.pages;

import dev.lorekeep.search.Word;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Marks a query's words in a text, in whatever form they have there. */
final class Marks {
    private final Set<String> terms;

    Marks(String query) {
        terms = Word.split(query).stream()
                .flatMap(word -> word.forms().stream())
                .filter(form -> !Word.isStopWord(form) && form.codePoints().anyMatch(Character::isLetterOrDigit))
                .flatMap(form -> Stream.of(form, Word.term(form)))
                .collect(Collectors.toSet());
    }

    /** For the template {@code marked}. */
    List<View> in(String text) {
        BitSet marked = new BitSet();
        for (Word word : terms.isEmpty() ? List.<Word>of() : Word.split(text)) {
            if (word.isUnspaced()) {
                markWithin(word, marked);
            } else if (word.forms().stream().anyMatch(form -> terms.contains(Word.term(form)))) {
                marked.set(word.start(), word.end());
            }
        }
        List<View> runs = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int change = marked.get(start) ? marked.nextClearBit(start) : marked.nextSetBit(start);
            int end = change < 0 ? text.length() : Math.min(change, text.length());
            runs.add(View.of("text", text.substring(start, end)).with("isMarked", marked.get(start)));
            start = end;
        }
        return runs;
    }

    /** In a script without spaces, a word is a whole clause. */
    private void markWithin(Word word, BitSet marked) {
        for (String term : terms) {
            for (int at = word.text().indexOf(term); at >= 0; at = word.text().indexOf(term, at + 1)) {
                marked.set(word.start() + at, word.start() + at + term.length());
            }
        }
    }
}
