package dev.lorekeep.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class HookInputTest {
    @Test
    void anyAmountOfEarlierContextIsTakenOffThePrompt() {
        String prompt = "<hook_context>a</hook_context>\n".repeat(30_000) + "Why?";
        assertThat(HookInput.of(Map.of("prompt", prompt)).prompt()).isEqualTo("Why?");
    }
}
