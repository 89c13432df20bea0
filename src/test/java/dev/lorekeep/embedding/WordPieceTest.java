package dev.lorekeep.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.system.Installation;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class WordPieceTest {
    private static WordPiece tokenizer;

    @BeforeAll
    static void read() throws IOException {
        tokenizer = WordPiece.read(Installation.bundle().resolve("model/all-minilm-l6-v2-q-tokenizer.json"));
    }

    @Test
    void itGivesTheIdsOfTheReferenceTokenizer() {
        assertThat(tokenizer.split("Héllo, load_index() 日本 🦊 quokkas\u00a0<=>", 64))
                .extracting(WordPiece.Piece::id)
                .containsExactly(
                        101, 7592, 1010, 7170, 1035, 5950, 1006, 1007, 1864, 1876, 100, 22035, 15714, 2015, 1026, 1027,
                        1028, 102);
    }

    @Test
    void aLongTextIsCutBeforeItsEndMark() {
        assertThat(tokenizer.split("quokkas ".repeat(100), 9))
                .hasSize(9)
                .last()
                .extracting(WordPiece.Piece::id)
                .isEqualTo(102);
    }
}
