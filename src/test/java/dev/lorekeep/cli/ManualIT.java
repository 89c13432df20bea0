package dev.lorekeep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Types each page's commands into a shell, in a new home, and compares the output where the page shows it. */
class ManualIT extends UserTest {
    private static final Pattern NOT_RUN = Pattern.compile(String.join(
            "|",
            "(bin/)?lorekeep (ui|serve|ask)|curl", // need a server: UiIT, ServeIT, AskIT
            "packaging/|~/.local/lib/lorekeep/|\\./mvnw|cd examples|node", // build: PackageIT, ExamplesIT
            "docker|kubectl|helm|jq|claude|(python3 )?bench/")); // need programs or data from elsewhere
    private static final Pattern VARYING =
            Pattern.compile("\\b[0-9A-Z]{26}\\b|\\b[0-9a-f]{12}\\b|\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d");
    private static final Pattern PLAN = Pattern.compile("(?<=--apply )[0-9a-f]+");

    static List<Page> pagesWithSomethingToRun() throws IOException {
        return Page.all().stream().filter(page -> !runnable(page).isEmpty()).toList();
    }

    private static List<Page.Step> runnable(Page page) {
        return page.steps().stream()
                .filter(step -> !NOT_RUN.matcher(step.command()).lookingAt())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pagesWithSomethingToRun")
    void aPagesCommandsDoWhatItSays(Page page) throws IOException {
        prepare(page);
        String plan = "";
        for (Page.Step step : runnable(page)) {
            String typed = step.command()
                    .replaceAll("git@github\\.com:\\S+|\\b(URL|REMOTE)\\b", "~/remote.git")
                    .replace("/tmp/", "~/")
                    .replace(" ID ", " Mistake ")
                    .replace("HASH", plan);
            Run run = Run.of(command().command("/bin/sh", "-c", typed), "");

            assertThat(run.status())
                    .as(typed + "\n" + run.out() + run.err())
                    .isEqualTo(typed.contains("exits 1") ? 1 : 0);
            if (step.output() != null) {
                assertThat(VARYING.matcher(run.out()).replaceAll(""))
                        .isEqualTo(VARYING.matcher(step.output()).replaceAll(""));
            }
            plan = PLAN.matcher(run.out())
                    .results()
                    .map(hash -> hash.group())
                    .findFirst()
                    .orElse(plan);
        }
    }

    /** A home that is also a clone, with a client, an empty remote, and what the page takes for granted. */
    private void prepare(Page page) throws IOException {
        environment.put("PATH", LAUNCHER.getParent() + ":/usr/bin:/bin");
        for (String name : List.of("bin", "docs")) {
            Files.createSymbolicLink(home.resolve(name), Path.of(name).toAbsolutePath());
        }
        Files.createDirectory(home.resolve(".cursor"));
        Run.git(home, "init", "-q", "--bare", "remote.git");
        String name = page.file().getFileName().toString();
        if (!name.equals("README.md")) {
            keywordsOnly();
        }
        switch (name) {
            case "sync.md" -> drop("global/Mistake.md", "Not for anyone to read.\n");
            case "import-export.md" -> write(home.resolve("vault/Deploys.md"), "We deploy on Tuesdays.\n");
            case "operating.md" -> {
                Run.git(repository("server", null), "push", "-q", "../remote.git", "HEAD");
            }
            case "conversations.md" -> {
                environment.put("LOREKEEP_PROJECT", "shop");
                write(
                        home.resolve(".claude/projects/-home-ana-shop/7c1e.jsonl"),
                        Files.readString(Path.of("src/test/resources/transcripts/claude-code.jsonl")));
            }
            case "tidy.md" -> {
                for (int seconds : List.of(30, 60)) {
                    run("remember", "The gateway times out after " + seconds + " seconds.", "--project", "shop")
                            .succeeded();
                }
                drop("projects/prototype/sketch.md", "A sketch.\n");
            }
            default -> {}
        }
    }
}
