package dev.lorekeep.slim;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A client's own kind of file that loads only when the agent works on certain paths. */
enum ScopedRule {
    CLAUDE_CODE(".claude/rules", ".md"),
    CURSOR(".cursor/rules", ".mdc"),
    VSCODE(".github/instructions", ".instructions.md");

    final String folder;
    final String extension;

    ScopedRule(String folder, String extension) {
        this.folder = folder;
        this.extension = extension;
    }

    boolean holds(Path root, Path file) {
        return file.startsWith(root.resolve(folder)) && file.toString().endsWith(extension);
    }

    /** @param globs with no quote, comma or space in them */
    String frontMatter(List<String> globs) {
        String keys = switch (this) {
            case CLAUDE_CODE ->
                globs.stream().map(glob -> "\n  - \"" + glob + "\"").collect(Collectors.joining("", "paths:", ""));
            case CURSOR -> "globs: " + String.join(",", globs) + "\nalwaysApply: false";
            case VSCODE -> "applyTo: \"" + String.join(",", globs) + "\"";
        };
        return "---\n" + keys + "\n---\n";
    }
}
