package dev.lorekeep.slim;

import dev.lorekeep.note.Secrets;
import java.util.BitSet;
import java.util.List;

/** Which sections of one file move, and why. */
final class Split {
    /** About twice what a line of the index costs. */
    private static final int LEAST_SECTION_SAVING = 40;
    /** Less is not worth an index and a folder of files. */
    private static final int LEAST_FILE_SAVING = 200;

    private static final int LONGEST_INTRODUCTION = 200;

    /** @param standing how many of its tokens stay loaded either way */
    record Verdict(Section section, int tokens, int standing, boolean moves, String reason) {
        Verdict staying(String why) {
            return new Verdict(section, tokens, standing, false, why);
        }
    }

    final Markdown markdown;
    final Topic root;
    final BitSet standing;
    final List<Verdict> verdicts;

    Split(Markdown markdown, boolean isMemoryIndex) {
        this.markdown = markdown;
        root = Topic.outline(markdown);
        standing = StandingText.in(markdown, root, isMemoryIndex);
        List<Verdict> each = Section.under(root).stream()
                .filter(section -> !section.blocks().isEmpty())
                .map(this::judge)
                .toList();
        int saving = each.stream()
                .filter(Verdict::moves)
                .mapToInt(verdict -> verdict.tokens() - verdict.standing())
                .sum();
        boolean isWorthIt = Index.in(root).isPresent() || saving >= LEAST_FILE_SAVING;
        verdicts = each.stream()
                .map(verdict ->
                        isWorthIt || !verdict.moves() || verdict.section().top().marker() == Marker.MOVE
                                ? verdict
                                : verdict.staying("the whole file has too little to move"))
                .toList();
    }

    /** What stays of a block whose section moves. */
    String standingIn(Block block) {
        StringBuilder kept = new StringBuilder();
        standing.get(block.start(), block.end()).stream()
                .forEach(at -> kept.append(markdown.text.charAt(block.start() + at)));
        return kept.toString();
    }

    private Verdict judge(Section section) {
        String text = section.text(markdown);
        int tokens = Tokens.in(text);
        int kept = Math.min(
                tokens,
                section.blocks().stream()
                        .mapToInt(block -> Tokens.in(standingIn(block)))
                        .sum());
        Verdict moving =
                new Verdict(section, tokens, kept, true, kept == 0 ? "reference" : "reference; its rules stay");
        Marker marker = section.top().marker();
        if (marker == Marker.PIN) {
            return moving.staying("pinned");
        }
        if (section.blocks().getLast().isLeftOpen()) {
            return moving.staying("a code fence or comment in it is never closed");
        }
        if (Secrets.find(text).isPresent()) {
            return moving.staying("holds a secret-shaped line, which would spread to another file");
        }
        if (marker == Marker.MOVE) {
            return new Verdict(section, tokens, kept, true, "marked to move");
        }
        if (section.top().isOpening() && tokens <= LONGEST_INTRODUCTION) {
            return moving.staying("introduction");
        }
        // Rules are in both files after a move, which is a burden where they are nearly all of the section.
        if (tokens - kept < Math.max(LEAST_SECTION_SAVING, tokens / 4)) {
            return moving.staying(2 * kept > tokens ? "mostly rules or imports" : "short");
        }
        return moving;
    }
}
