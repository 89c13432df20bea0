package dev.lorekeep.mcp;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lorekeep.note.Limits;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.inject.Singleton;

/** Over HTTP nothing stands before the MCP extension, which would make hundreds of megabytes of a body of empty lists. */
@Singleton
final class BoundedMessages implements ObjectMapperCustomizer {
    @Override
    public void customize(ObjectMapper mapper) {
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxTokenCount(Limits.MESSAGE_TOKENS)
                        .build());
    }
}
