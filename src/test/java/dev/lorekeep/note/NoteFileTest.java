package dev.lorekeep.note;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoteFileTest {
    private static final String CLEAN =
            "---\ntitle: Plan\ntags: [a, b]\npinned: true\nvalid_from: 2031-05-01\n---\nText.\n";
    private static final List<String> PIECES = List.of(
            "a", "no", "1.10", " ", ": ", " #", "\"", "'", "\\", "[", "]", "{", ",", "*", "&", "!", "|", ">", "%", "@",
            "-", "---", "~", "null", "é", "🦊", "日", "\u00a0", "\uFEFF", "0x1F", "?");

    static Stream<String> savedOtherwise() {
        return Stream.of(
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF\r\n \r\n" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "\uFEFF\r" + CLEAN.replace("\n", "\r"),
                CLEAN.replaceAll("(?m)^(?=\\w+:)", "  "),
                "\n\n" + CLEAN,
                CLEAN.replace("---\n", "--- \n"),
                CLEAN.replace("title", "Title").replace("tags", "TAGS").replace("true", "Yes"),
                CLEAN.replace(" [a, b]", "\n  - a\n  - '#b'"),
                CLEAN.replace("[a, b]", "a, b"),
                CLEAN.replace("2031-05-01", "2031/5/1"),
                CLEAN.replace("2031-05-01", "1 May 2031"),
                CLEAN.replace("2031-05-01", "May 1, 2031"),
                CLEAN.replace("2031-05-01", "2031-05-01 02:00 +02:00"),
                CLEAN.strip());
    }

    @ParameterizedTest
    @MethodSource("savedOtherwise")
    void aFileAsPeopleSaveItReadsLikeACleanOneAndKeepsItsBytes(String content) {
        assertThat(read(content)).isEqualTo(read(CLEAN));
        assertThat(file(content).bytes()).isEqualTo(content.getBytes(UTF_8));
        assertThat(Note.read(
                        "a.md",
                        NoteFile.parse(file(content)
                                .with(Map.of("title", "New", "tags", List.of("c")))
                                .bytes()),
                        ZoneOffset.UTC))
                .extracting(Note::title, Note::tags, Note::pinned, Note::text)
                .containsExactly("New", List.of("c"), true, "Text.");
    }

    @Test
    void anAmbiguousDateIsNamedRatherThanGuessed() {
        Note note = read(CLEAN.replace("2031-05-01", "01/05/2031"));
        assertThat(note.validFrom()).isNull();
        assertThat(note.problems()).singleElement().asString().contains("valid_from", "01/05/2031");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyTitleTagAndTextComeBackAsGiven(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < 300; i++) {
            String title = "t" + noise(random) + "t";
            String tag = i % 2 == 0 ? noise(random) : PIECES.get(i % PIECES.size());
            String text = noise(random) + "\n---\n" + noise(random) + "\r\n".repeat(i % 2) + "\n".repeat(i % 3);

            NoteFile reread = NoteFile.parse(NoteFile.BLANK
                    .with(Map.of("title", title, "tags", List.of(tag)))
                    .withText(text)
                    .bytes());

            assertThat(reread.frontMatter().values())
                    .as("seed " + seed)
                    .isEqualTo(Map.of("title", title, "tags", List.of(tag)));
            assertThat(reread.text()).isEqualTo(text);
        }
    }

    @Test
    void aChangeLeavesTheCommentsAroundAKey() {
        String before =
                "---\nsummary: |\n  Two 🦊\n  lines\n# on tags\ntags:\n  - a\n# on kind\nkind: x # why\nsource:\nlast: 1\n---\n";
        Map<String, Object> changes = new HashMap<>(Map.of("tags", List.of("b"), "kind", "z", "source", "s"));
        changes.put("summary", null);

        assertThat(new String(file(before).with(changes).bytes(), UTF_8))
                .isEqualTo("---\n# on tags\ntags: [b]\n# on kind\nkind: z # why\nsource: s\nlast: 1\n---\n");
    }

    @Test
    void aCarriageReturnAmongLineFeedsIsText() {
        assertThat(file("10%\r100%\ndone\n").text()).isEqualTo("10%\r100%\ndone");
    }

    @Test
    void indentedKeysComeAndGo() {
        Map<String, Object> changes = new HashMap<>(Map.of("kind", "z"));
        changes.put("tags", null);

        assertThat(new String(
                        file("---\n  a: 1\n  tags: b\n---\n").with(changes).bytes(), UTF_8))
                .isEqualTo("---\n  a: 1\n  kind: z\n---\n");
    }

    @Test
    void aChangeThatWouldGarbleTheKeysIsRefused() {
        assertThatThrownBy(() -> file("---\n? title\n: a\n---\n").with(Map.of("title", "b")))
                .hasMessageStartingWith("invalid: ");
    }

    @Test
    void aValueDoesNotRunIntoItsComment() {
        assertThat(file("---\nkind: []# why\n---\n")
                        .with(Map.of("kind", "a"))
                        .frontMatter()
                        .text("kind"))
                .isEqualTo("a");
    }

    @Test
    void aWideSpaceGoesWithItsValue() {
        assertThat(file("---\nkind: a\u3000\n---\n")
                        .with(Map.of("kind", "b"))
                        .frontMatter()
                        .yaml())
                .isEqualTo("kind: b\n");
    }

    @Test
    void theEndOfTimeReadsBackInAnyZone() {
        Instant last = Times.start("valid_to", "9999-12-31 23:59", ZoneOffset.ofHours(-8));
        assertThat(Note.read("a.md", NoteFile.BLANK.with(Map.of("valid_to", last)), ZoneOffset.UTC)
                        .validTo())
                .isEqualTo(last);
    }

    @Test
    void aProjectIsThatOfItsOwnFolder() {
        Project project = Project.named("con." + "é".repeat(58));
        assertThat(Project.ofPath(project.folder() + "/a.md")).isEqualTo(project);
    }

    @Test
    void aRunOfAccentsIsFoldedInPieces() {
        assertThat(Text.fold("A" + "\u0301\u0316".repeat(200_000)))
                .startsWith("á\u0316")
                .contains("\u034F");
    }

    @Test
    void deepNestingAndMultiplyingAliasesAreRefusedAtOnce() {
        StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 60; i++) {
            aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThat(file("---\n" + aliases + "---\n").flaw()).contains("aliases");
        assertThat(file("---\na: " + "[".repeat(5_000) + "\n---\n").flaw()).contains("nested");
    }

    @Test
    void aTitleIsTheFirstHeadingOutsideCodeOrElseTheName() {
        assertThat(read("```sh\n# a comment\n```\n\n## __init__ ##\n").title()).isEqualTo("__init__");
        assertThat(read("Underlined\n===\n").title()).isEqualTo("Underlined");
        assertThat(read("#hashtag\n").title()).isEqualTo("Some Name");
        assertThat(read("---\ntitle: a: b\n---\ntext\n").title()).isEqualTo("Some Name");
    }

    private static String noise(Random random) {
        return random.ints(1 + random.nextInt(5), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private static NoteFile file(String content) {
        return NoteFile.parse(content.getBytes(UTF_8));
    }

    private static Note read(String content) {
        return Note.read("global/Some Name.md", file(content), ZoneOffset.UTC);
    }
}
