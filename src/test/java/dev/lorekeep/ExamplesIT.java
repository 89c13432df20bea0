package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Node;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.ScriptedModel;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The examples, run as their README says. */
class ExamplesIT extends UserTest {
    @Test
    void aLangChain4jAgentKnowsWhatAnEarlierOneWasTold() throws IOException {
        assertRemembers(message -> new ProcessBuilder(
                "./mvnw", "-B", "-q", "-f", "examples/langchain4j", "compile", "exec:exec", "-Dmessage=" + message));
    }

    @Test
    void aLangChainJsAgentKnowsWhatAnEarlierOneWasTold() throws IOException {
        assertRemembers(message -> Node.command(Path.of("examples/langchain-js"), "agent.mjs", message));
    }

    private void assertRemembers(Function<String, ProcessBuilder> agent) throws IOException {
        try (ScriptedModel model = new ScriptedModel()) {
            assertThat(answer(agent.apply("Money amounts are stored as integer cents."), model))
                    .contains("created");
            assertThat(notes.resolve("projects/example")).isNotEmptyDirectory();
            assertThat(answer(agent.apply("Which type represents prices?"), model))
                    .contains("The memory says", "integer cents");
        }
    }

    /** The home stays the developer's, for Maven's sake, but none of their settings apply. */
    private String answer(ProcessBuilder agent, ScriptedModel model) {
        agent.environment().keySet().removeIf(name -> name.matches("(LOREKEEP|LANGSMITH|LANGCHAIN|CHAT)_.*"));
        agent.environment()
                .putAll(Map.of(
                        "CHAT_URL", model.url(),
                        "CHAT_MODEL", "scripted",
                        "LOREKEEP", LAUNCHER.toString(),
                        "LOREKEEP_HOME", notes.getParent().toString()));
        return Run.of(agent, "").succeeded();
    }
}
