package dev.lorekeep.slim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which words stay loaded, by their wording and their setting. */
class StandingTextTest {
    private static final String LONG_CODE = "```\n" + "weigh(parcel)\n".repeat(30) + "```\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Never reuse a label.                                    | OBLIGATION
            Parcels are never weighed twice.                        | OBLIGATION
            Rates are cached, so the till never waits.              | RESTRICTION
            Cache the rates, so the till never waits.               | HABIT
            The scanner has an always-on lamp.                      | STATEMENT
            Weigh the parcel.                                       | ORDER
            Weigh the parcel before printing its label.             | HABIT
            Normalize postcodes in one place only.                  | HABIT
            When you add, move or drop a depot, redraw the map.     | HABIT
            The rates are in one table; reuse them.                 | HABIT
            Clarity over speed.                                     | HABIT
            Measurements, not hunches.                              | HABIT
            **The ledger has the last word.**                       | HABIT
            Every parcel has one owner.                             | HABIT
            Run all checks: `make check`                            | STATEMENT
            Run before a release: `make check`                      | HABIT
            Test data is in the attic (local only).                 | STATEMENT
            Prints the label after a scan.                          | STATEMENT
            Couriers see their own parcels only.                    | RESTRICTION
            """)
    void aSentenceHasTheForceOfItsWording(String sentence, Force force) {
        Markdown markdown = new Markdown(sentence);

        assertThat(Wording.forceOf(markdown.prose)).isEqualTo(force);
    }

    @Test
    void doubtfulSentencesStayExceptAmongSteps() {
        String doubtful = "- Couriers see their own parcels only.\n- Store weights in grams.\n";
        String rules = "- Never guess a weight.\n- Do not merge parcels.\n- Keep labels plain.\n";

        assertThat(standing("## Parcels\n" + doubtful + "- The depot is in Hull.\n"))
                .isEqualTo(doubtful);
        assertThat(standing("## Troubleshooting\n" + doubtful)).isEmpty();
        assertThat(standing("## Troubleshooting\n" + doubtful + rules)).isEqualTo(doubtful + rules);
    }

    @Test
    void aMottoKeepsWhatItMeansEvenAmongSteps() {
        String motto = "1. **Measurements, not hunches.** A claim comes with its figure.";

        assertThat(standing("## Us\n" + motto + " The habit dates from the flood.".repeat(6)
                        + "\n2. The kettle is upstairs.\n"))
                .contains(motto)
                .doesNotContain("flood", "kettle");
        assertThat(standing("## Clarity over speed\nA name says what it holds.\n"))
                .contains("A name says");
    }

    @Test
    void aLabelAnnouncesRulesAsAHeadingDoes() {
        String list = "- Weights are in grams.\n";

        assertThat(standing("## Parcels\nHouse rules:\n" + list)).contains("House rules:\n" + list);
        assertThat(standing("## Parcels\n**Conventions**\n" + list)).contains("**Conventions**\n" + list);
        assertThat(standing("## Parcels\nSome facts:\n" + list)).isEmpty();
    }

    @Test
    void referenceBelowARulesHeadingIsStillReference() {
        String fact = "The depot is in Hull.\n";

        assertThat(standing("# Post\n## Architecture rules\n### Depots\n" + fact))
                .contains(fact);
        assertThat(standing("# Post\n## Architecture and rules\n### Depots\n" + fact))
                .isEmpty();
        assertThat(standing("# Post\n## Rules\n### Locations\n" + fact)).isEmpty();
    }

    @Test
    void longCodeStaysOnlyAfterAnObligation() {
        String template = "```\ndepot: what changed\n```\n";

        assertThat(standing("## Style\nExample:\n" + LONG_CODE)).isEmpty();
        assertThat(standing("## Style\nA handler weighs, then prints:\n" + LONG_CODE))
                .isEqualTo("A handler weighs, then prints:\n");
        assertThat(standing("## Parcels\nAlways do this:\n" + LONG_CODE)).contains(LONG_CODE);
        assertThat(standing("## Parcels\nAlways run:\n1. Lint:\n   ```\n   make lint\n   ```\n"))
                .contains("make lint");
        assertThat(standing("## Commit messages\n" + template)).contains(template);
    }

    @Test
    void anImportInATableKeepsItsRow() {
        String head = "| Part | See |\n| --- | --- |\n";
        String row = "| Rates | @docs/rates.md |\n";

        assertThat(standing("## Parts\n" + head + "| Labels | the printer |\n" + row))
                .isEqualTo(head + row);
    }

    private static String standing(String text) {
        Split split = new Split(new Markdown(text), false);
        return split.root
                .withDescendants()
                .flatMap(topic -> topic.body.stream())
                .map(split::standingIn)
                .collect(Collectors.joining());
    }
}
