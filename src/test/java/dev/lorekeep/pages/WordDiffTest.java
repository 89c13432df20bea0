package dev.lorekeep.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WordDiffTest {
    private static final List<String> PIECES = List.of("one", "two", "three", " ", " ", " ", "\n", ".", "語", "😀");

    @Test
    void aChangedPhraseIsOneChange() {
        assertThat(html(new WordDiff("Ship every quarter.", "Ship on Monday of each quarter.").changes()))
                .isEqualTo("Ship <del>every</del><ins>on Monday of each</ins> quarter.");
    }

    @Test
    void eachSideIsItsWholeText() {
        for (int seed = 1; seed <= 200; seed++) {
            Random random = new Random(seed);
            String before = text(random, seed * 6);
            String after = before.replace("two three", "four") + text(random, seed % 5);
            WordDiff diff = new WordDiff(before, after);

            assertThat(html(diff.before()).replaceAll("</?del>", ""))
                    .as("seed %d", seed)
                    .isEqualTo(before);
            assertThat(html(diff.after()).replaceAll("</?ins>", ""))
                    .as("seed %d", seed)
                    .isEqualTo(after);
        }
    }

    @Test
    void changesDeepInALongTextAreShown() {
        String before = IntStream.range(0, 1_500)
                .mapToObj(line -> "Line " + line + " says rather more than it needs to say.\n")
                .collect(Collectors.joining());
        String after = before.replaceAll("(Line \\d+00) says", "$1 tells");

        assertThat(html(new WordDiff(before, after).after()))
                .contains("Line 100 <ins>tells</ins>", "Line 1400 <ins>tells</ins>")
                .hasSizeLessThan(10_000);
    }

    private static String text(Random random, int pieces) {
        return random.ints(pieces, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining());
    }

    private static String html(List<View> runs) {
        return Templates.render("parts/diff", View.of("runs", runs));
    }
}
