package dev.lorekeep.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.note.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranscriptTest {
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void everyEntryIsReadHoweverLinesEnd(String lineEnd) throws IOException {
        String entries = "{\"role\":\"user\",\"content\":\"Why?\"}" + lineEnd
                + "{\"role\":\"assistant\",\"content\":\"So.\"}" + lineEnd;
        Transcript transcript = Transcript.open(new ByteArrayInputStream(Text.utf8(entries)), ZoneOffset.UTC);

        assertThat(transcript.next().text()).isEqualTo("Why?");
        assertThat(transcript.next().text()).isEqualTo("So.");
        assertThat(transcript.next()).isNull();
    }
}
