package dev.lorekeep.note;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Machine;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Note files damaged at random. {@code -Dseeds=500} makes a long run. */
class MutationsTest {
    private static final List<String> SAMPLES = List.of(
            """
            ---
            title: "Plan: a" # why
            tags: [a, &b b]
            summary: |
              Two
              lines
            other: {same: *b}
            valid_from: 2031-05-01 09:30 +02:00
            ---
            # Plan
            > - See [[Other|this]], `code` and [that](a%20b.md#part).
            """, "---\n  title: a\n  tags:\n  - b\n---", "---\n? title\n: a\n---\nText.\n", "---\n{title: a}\n---\n");
    private static final List<String> PIECES = List.of(
            "\n", "  ", "\t", "---\n", "- ", "? ", ": ", "#", ",", "[", "]", "](", "{", "}", "\"", "'", "\\", "*", "&",
            "!", "|", ">", "`", "%", "9", "🦊", "\u0301", "\u0085", "\u2028", "\uFEFF");

    static LongStream seeds() {
        return Machine.seeds(3);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyFileIsReadAndKeepsWhatAnEditDoesNotChange(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < 500; i++) {
            String content = mutated(SAMPLES.get(i % SAMPLES.size()), random)
                    .replace("\n", pick(List.of("\n", "\r\n", "\r"), random));
            NoteFile file = NoteFile.parse(Text.utf8(content));

            assertThat(file.bytes()).as(content).isEqualTo(Text.utf8(content));
            assertThat(Note.read("a.md", file, ZoneOffset.UTC).title())
                    .hasSizeLessThanOrEqualTo(Limits.TITLE_CHARACTERS);
            assertThat(FileNames.slug(Titles.fromText(file.text()))).as(content).matches("[^/.]+");
            int end = 0;
            for (Links.Link link : Links.in(file.text())) {
                assertThat(link.start()).as(content).isBetween(end, link.end());
                end = link.end();
            }
            assertEditsOrRefuses(
                    file, pick(List.of("title", "tags", "kind"), random), random.nextBoolean() ? "new" : null);
        }
    }

    private static void assertEditsOrRefuses(NoteFile file, String key, String value) {
        NoteFile edited;
        try {
            edited = NoteFile.parse(
                    file.with(Collections.singletonMap(key, value)).bytes());
        } catch (LorekeepException refusal) {
            assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID);
            return;
        }
        Map<String, Object> expected = new HashMap<>(file.frontMatter().values());
        expected.compute(key, (_, _) -> value);
        assertThat(edited.frontMatter().values()).as(file.frontMatter().yaml()).isEqualTo(expected);
        assertThat(edited.text()).isEqualTo(file.text());
    }

    private static String mutated(String sample, Random random) {
        StringBuilder text = new StringBuilder(sample);
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            int at = Text.boundary(text.toString(), random.nextInt(text.length() + 1));
            text.replace(at, Text.boundary(text.toString(), at + random.nextInt(4)), pick(PIECES, random));
        }
        return text.toString();
    }

    private static String pick(List<String> among, Random random) {
        return among.get(random.nextInt(among.size()));
    }
}
