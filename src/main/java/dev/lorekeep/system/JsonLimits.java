package dev.lorekeep.system;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;

/** Bounds JSON from outside by its tokens too, since one of a single byte can take seventy of the heap. */
public final class JsonLimits {
    private JsonLimits() {}

    /** Its parsers fail with a {@code StreamConstraintsException}. */
    public static JsonFactory factory(long mostBytes, long mostTokens) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(mostBytes)
                        .maxTokenCount(mostTokens)
                        .build())
                .build();
    }
}
