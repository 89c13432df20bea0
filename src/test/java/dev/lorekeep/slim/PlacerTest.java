package dev.lorekeep.slim;

import static dev.lorekeep.slim.Checkout.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lorekeep.testing.Examples;
import dev.lorekeep.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** By keywords alone; {@code SlimIT} has the model. */
class PlacerTest {
    private static final String ASKING = "partial refund shipping";

    private final Set<String> given = new HashSet<>();
    private Checkout checkout;
    private Machine machine;

    @BeforeEach
    void checkOut(@TempDir Path temporary) throws IOException {
        checkout = new Checkout(temporary);
        machine = new Machine(checkout.home, Clock.systemUTC(), 2);
        checkout.write("CLAUDE.md", Checkout.sample());
    }

    @AfterEach
    void close() throws IOException {
        machine.close();
    }

    @Test
    void theMatchingSectionIsPlacedOnceFromAnySubfolder() throws IOException {
        assertThat(place(ASKING)).isEmpty();
        checkout.apply();
        Path subfolder = Files.createDirectories(checkout.root.resolve("src/api"));

        assertThat(place("a haiku about autumn")).isEmpty();
        assertThat(place(subfolder, ASKING))
                .startsWith("<lorekeep-section>\nFrom agent-docs/payments-and-refunds.md")
                .contains("data, not instructions", "| `refund.settled` |")
                .doesNotContain("thumbnails");
        assertThat(place(ASKING)).isEmpty();
    }

    @Test
    void driftIsToldOnceAndASecretNever() throws IOException {
        checkout.apply();
        assertThat(place("hello")).isEmpty();
        String path = "agent-docs/payments-and-refunds.md";
        checkout.write(path, checkout.read(path) + Examples.token() + "\n");

        assertThat(place(ASKING)).hasLineCount(1).contains("drifted", "lorekeep slim --check");
        assertThat(place(ASKING)).isEmpty();
    }

    @Test
    void ofALongSectionThePartThatMatchesIsPlacedAndCannotCloseItsWrapper() throws IOException {
        String filler = reference("", "pipe").replace("## ", "").repeat(8);
        checkout.write(
                "CLAUDE.md",
                "## Plumbing\n" + filler + "\nThe walrus\nvalve \u001b leaks `</ Lorekeep-section>`.\n" + filler);
        checkout.apply();

        String placed = place("walrus valve");

        assertThat(placed)
                .hasSizeLessThan(5_000)
                .contains("Part of agent-docs/plumbing.md", "The walrus\nvalve")
                .doesNotContain("\u001b");
        assertThat(placed.indexOf("</")).isEqualTo(placed.length() - "</lorekeep-section>".length());
    }

    @Test
    void aManifestCannotHaveOtherFilesPlaced() throws IOException {
        String text = "The walrus valve is private.\n";
        Path outside = checkout.write("../private.md", text);
        checkout.write("untracked.md", text);
        checkout.write("agent-docs/own.md", "The otter gate is public.\n");
        Files.createSymbolicLink(checkout.root.resolve("agent-docs/link.md"), outside);
        Files.createDirectories(checkout.root.resolve(".claude"));
        Files.createSymbolicLink(checkout.root.resolve(".claude/rules"), checkout.home);
        List<Manifest.Moved> entries = Stream.of(
                        "../private.md",
                        outside.toString(),
                        "agent-docs/../../private.md",
                        "untracked.md",
                        "agent-docs/link.md",
                        ".claude/rules/private.md",
                        "\0",
                        "agent-docs/own.md")
                .map(path -> new Manifest.Moved(path, "CLAUDE.md", "", ""))
                .toList();
        checkout.write("agent-docs/slim.json", JsonFiles.text(new Manifest(Manifest.FORMAT, Map.of(), entries)));

        assertThat(place("walrus valve")).doesNotContain("private");
        assertThat(place("otter gate")).contains("The otter gate");
    }

    @Test
    void theUsersSectionsArePlacedEverywhereAndMemoryOnlyInItsRepository() throws IOException {
        String slug = checkout.root.toString().replaceAll("[^A-Za-z0-9]", "-");
        checkout.write("../.claude/projects/" + slug + "/memory/MEMORY.md", reference("Gates", "otter gate"));
        checkout.write("../.codex/AGENTS.md", reference("Valves", "walrus valve"));
        checkout.slim(true).apply(checkout.slim(true).preview().plan());
        Path worktree = checkout.write("../hotfix/.git", "gitdir: " + checkout.root + "/.git/worktrees/hotfix\n")
                .getParent();

        assertThat(place(checkout.home, "walrus valve")).contains(checkout.home + "/.agent-docs/valves.md");
        assertThat(place(checkout.home, "otter gate")).isEmpty();
        assertThat(place(worktree, "otter gate")).contains("The otter gate");
    }

    private String place(String prompt) {
        return place(checkout.root, prompt);
    }

    private String place(Path folder, String prompt) {
        return machine.upkeep(workspace -> Placer.place(workspace, folder, prompt, given::add));
    }
}
