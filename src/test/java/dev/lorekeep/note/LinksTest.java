package dev.lorekeep.note;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinksTest {
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void findsTargetsAndWhereTheyAreWritten(String lineEnd) {
        String text = """
                🙂 [[Plain]], [[ Padded |label]], [[Part#two]], [[Block^b1]], ![[Embed]] and [[Use `x` here]].
                | [[In a table\\|label]] |

                > - [one](../a%20b.md#part "title") [two](<c d.MD>) [`](no.md)`](e+f(1).md) [](100%.md)
                >   ![three](
                >   g\\_h.md) [four][ref]

                [ref]: sub/i.markdown
                """.replace("\n", lineEnd);

        assertThat(described(text))
                .containsExactly(
                        "WIKI Plain = Plain",
                        "WIKI Padded = Padded",
                        "WIKI Part = Part",
                        "WIKI Block = Block",
                        "WIKI Embed = Embed",
                        "WIKI Use `x` here = Use `x` here",
                        "WIKI In a table = In a table",
                        "PATH ../a b.md = ../a%20b.md",
                        "PATH c d.MD = c d.MD",
                        "PATH e+f(1).md = e+f(1).md",
                        "PATH 100%.md = 100%.md",
                        "PATH g_h.md = g\\_h.md",
                        "PATH sub/i.markdown = sub/i.markdown");
    }

    @Test
    void codeAndOtherAddressesAreNoLinks() {
        assertThat(described("""
                `[[span]]` \\[[escaped]] [[#own part]] [[]] [[two
                lines]] [web](https://example.com/a.md) [host](//example.com/a.md) [picture](a.png) [top](#top)

                ```sh
                if [[ -f x ]]; then echo "[a](b.md)"; fi
                ```

                    [[indented]]
                """)).isEmpty();
    }

    @ParameterizedTest
    @Timeout(value = 5, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @ValueSource(strings = {"[[a", "[[a]] ", "[a](", "[a]: b.md\n", "> ", "*a* _", "`a``", "a <!--", "[![a](b.md)"})
    void longOddInputIsReadQuickly(String piece) {
        String text = piece.repeat(Limits.TEXT_BYTES / 4 / piece.length()) + "\n\n[[End]]";

        assertThat(Links.in(text).getLast().target()).isEqualTo("End");
    }

    @Test
    void aParagraphOfThousandsOfLinksLosesNone() {
        assertThat(described("[a](b.md) and ![c](d.md)\n[[e]] ".repeat(3_000)))
                .hasSize(9_000)
                .containsOnly("PATH b.md = b.md", "PATH d.md = d.md", "WIKI e = e");
    }

    private static List<String> described(String text) {
        return Links.in(text).stream()
                .map(link -> link.kind() + " " + link.target() + " = " + text.substring(link.start(), link.end()))
                .toList();
    }
}
