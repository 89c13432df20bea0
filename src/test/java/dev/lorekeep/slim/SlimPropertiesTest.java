package dev.lorekeep.slim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Machine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for any instruction file. The seed's bits choose CRLF, a byte order mark and no final line end. */
class SlimPropertiesTest {
    private static final List<String> WORDS = List.of(
            "ledger queue worker cache invoice région schema 数据 token build stage image batch index".split(" ", -1));

    private final List<String> rules = new ArrayList<>();
    private final List<String> fences = new ArrayList<>();
    private Random random;
    private int serial;

    static LongStream seeds() {
        return Machine.seeds(64);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostAndUndoRestoresEveryByte(long seed, @TempDir Path temporary) throws IOException {
        random = new Random(seed * 7919);
        Checkout checkout = new Checkout(temporary);
        checkout.write("docs/guide.md", "A guide.\n");
        String plain = file();
        String original = ((seed & 1) == 0 ? "" : "\uFEFF")
                + ((seed & 2) == 0 ? plain : plain.stripTrailing()).replace("\n", (seed & 4) == 0 ? "\n" : "\r\n");
        checkout.write("CLAUDE.md", original);
        Map<String, String> before = checkout.snapshot();

        Plan plan = checkout.apply();

        String loaded = checkout.read("CLAUDE.md");
        assertThat(plan.tokensAfter()).isLessThan(plan.tokensBefore());
        assertThat(loaded.startsWith("\uFEFF")).isEqualTo(original.startsWith("\uFEFF"));
        rules.forEach(rule -> assertThat(loaded).contains(rule));
        Set<String> lines = new HashSet<>();
        List<String> code = new ArrayList<>();
        for (String path :
                plan.writes().stream().filter(each -> each.endsWith(".md")).toList()) {
            String text = checkout.read(path);
            assertThat(text.replace("\r\n", "").contains("\n"))
                    .as("LF in " + path)
                    .isEqualTo((seed & 4) == 0);
            lines.addAll(withoutTargets(text));
            Markdown markdown = new Markdown(text);
            addFences(markdown.document, code);
            markdown.targets
                    .values()
                    .forEach(link -> assertThat(checkout.root
                                    .resolve(path)
                                    .resolveSibling(link.text().split("#", -1)[0]))
                            .exists());
        }
        assertThat(lines).containsAll(withoutTargets(original));
        assertThat(code).containsAll(fences);

        Plan again = checkout.slim().preview();
        assertThat(again.writes()).isEmpty();
        assertThat(again.drift()).isEmpty();

        checkout.write("CLAUDE.md", loaded + "\n" + topLevel("Added later"));
        assertThat(checkout.apply().writes()).contains("agent-docs/added-later.md");
        String reloaded = checkout.read("CLAUDE.md");
        rules.forEach(rule -> assertThat(reloaded).contains(rule));
        assertThat(reloaded).containsOnlyOnce(Index.OPENING);

        checkout.slim().undo(false);
        checkout.slim().undo(true);
        assertThat(checkout.snapshot()).isEqualTo(before);
    }

    /** Under no other heading, which might make rules of it. */
    private static String topLevel(String title) {
        return Checkout.reference(title, "service").replace("##", "#");
    }

    private static List<String> withoutTargets(String text) {
        return text.replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.replaceAll("]\\([^)]*\\)", "]()").replaceAll("]: \\S+", "]:"))
                .toList();
    }

    private static void addFences(Node node, List<String> code) {
        if (node instanceof FencedCodeBlock fence) {
            assertThat(fence.getClosingFenceLength()).isNotNull();
            code.add(fence.getLiteral());
        }
        Markdown.children(node).forEach(child -> addFences(child, code));
    }

    private String file() {
        StringBuilder text =
                new StringBuilder(pick("", "---\ndescription: Notes\n---\n") + pick("", "# Project\n\n", "\n\n"));
        int sections = random.nextInt(9);
        int longOne = random.nextInt(sections + 1);
        for (int section = 0; section <= sections; section++) {
            text.append(section == longOne ? topLevel("Background") + "\n" : "");
            text.append(section > 0 || longOne == 0 ? heading() : "");
            for (int blocks = random.nextInt(7); blocks > 0; blocks--) {
                text.append(block()).append(pick("\n", "\n", "\n\n"));
            }
        }
        return text.toString();
    }

    private String heading() {
        String title = pick("Overview", "Rules", "Testing", "Testing", "数据", "A/B: `x` *y*", "CLAUDE", "")
                + pick("", " " + serial++);
        return random.nextInt(6) == 0
                ? "Part " + title + "\n---\n\n"
                : "#".repeat(1 + random.nextInt(4)) + " " + title + pick("\n", "\n\n");
    }

    private String block() {
        return switch (random.nextInt(13)) {
            case 0 -> sentence() + " " + sentence() + "\n" + rule() + " " + sentence() + "  \n" + sentence() + "\n";
            case 1 -> "- " + sentence() + "\n  - " + rule() + "\n  - " + sentence() + "\n- " + sentence() + "\n";
            case 2 -> "1. " + sentence() + "\n\n   " + sentence() + "\n\n   " + rule() + "\n2. " + sentence() + "\n";
            case 3 -> fence("```", "# not a heading " + serial++ + "\n\n[text](as/written.md)\n@not/imported.md\n");
            case 4 -> fence("~~~~", "```\n## nor this " + serial++ + "\n```\nmake clean # never in production\n");
            case 5 -> "| A | B |\n| --- | --- |\n| " + sentence() + " | 1 |\n| 2 | " + rule() + " |\n";
            case 6 -> "> " + sentence() + "\n>\n> " + sentence() + " " + rule() + "\n";
            case 7 -> "See [it](docs/guide.md#top), ![a plan](<./docs/guide.md> \"Plan\") and [that](#background).\n";
            case 8 -> "See [the guide][g" + serial + "].\n\n[g" + serial++ + "]: docs/guide.md\n";
            case 9 -> pick("***\n", "<!-- aside -->\n", "<details>\n\n" + sentence() + "\n\n</details>\n");
            case 10 -> {
                rules.add("@docs/guide.md");
                yield "More is in @docs/guide.md\n";
            }
            default -> sentence() + " " + sentence() + "\n" + sentence() + "\n";
        };
    }

    private String fence(String marks, String code) {
        fences.add(code);
        return marks + "\n" + code + marks + "\n";
    }

    private String rule() {
        rules.add(
                pick("Never touch", "Do not rename", "**Always** check", "You must lock") + " part " + serial++ + ".");
        return rules.getLast();
    }

    private String sentence() {
        StringBuilder sentence = new StringBuilder("The");
        random.ints(4 + random.nextInt(14), 0, WORDS.size())
                .forEach(word -> sentence.append(' ').append(WORDS.get(word)));
        return sentence + " is number " + serial++ + ".";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
