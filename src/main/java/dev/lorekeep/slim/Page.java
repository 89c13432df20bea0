package dev.lorekeep.slim;

import java.util.BitSet;
import java.util.function.UnaryOperator;

/** A file being put together from pieces of another, which keep their bytes but for the targets of their links. */
final class Page {
    private final Markdown source;
    private final UnaryOperator<String> relink;
    private final StringBuilder text = new StringBuilder();
    /** Where in the source the last piece ended, if it was copied whole. */
    private int copiedTo;

    Page(Markdown source, UnaryOperator<String> relink) {
        this.source = source;
        this.relink = relink;
    }

    void copy(int start, int end) {
        if (start != copiedTo) {
            leaveBlankLine();
        }
        append(start, end);
        copiedTo = end;
    }

    void copy(Block block) {
        copy(block.start(), block.end());
    }

    /** @param chosen offsets from the block's start */
    void copyPart(Block block, BitSet chosen) {
        int last = block.start() + chosen.length();
        if (chosen.cardinality() == chosen.length()
                && source.text.substring(last, block.end()).isBlank()) {
            copy(block);
            return;
        }
        leaveBlankLine();
        for (int from = chosen.nextSetBit(0); from >= 0; from = chosen.nextSetBit(chosen.nextClearBit(from))) {
            if (from > 0 && "\r\n".indexOf(source.text.charAt(block.start() + from)) >= 0) {
                trimEnd(" \t\r\n>");
            }
            append(block.start() + from, block.start() + chosen.nextClearBit(from));
        }
        copiedTo = -1;
    }

    void write(String lines) {
        leaveBlankLine();
        text.append(lines.replace("\n", source.lineEnd));
        copiedTo = -1;
    }

    /** It ends as the source does if it ends with the source's end, and otherwise with one line end. */
    String finish() {
        if (copiedTo != source.text.length()) {
            trimEnd("\r\n");
            text.append(source.lineEnd);
        }
        return text.toString();
    }

    private void append(int start, int end) {
        int at = start;
        for (Markdown.Mention target : source.targets.subMap(start, end).values()) {
            if (target.start() >= at && target.end() <= end) {
                text.append(source.text, at, target.start()).append(relink.apply(target.text()));
                at = target.end();
            }
        }
        text.append(source.text, at, end);
    }

    private void leaveBlankLine() {
        trimEnd("\r\n");
        if (!text.isEmpty()) {
            text.append(source.lineEnd).append(source.lineEnd);
        }
    }

    private void trimEnd(String characters) {
        while (!text.isEmpty() && characters.indexOf(text.charAt(text.length() - 1)) >= 0) {
            text.setLength(text.length() - 1);
        }
    }
}
