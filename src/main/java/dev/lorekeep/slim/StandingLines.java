package dev.lorekeep.slim;

import dev.lorekeep.search.LooseTexts;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.SourceSpan;

/** Keeps the rules of tables and code, which go by lines where prose goes by sentences. Each says whether it kept any. */
record StandingLines(Markdown markdown, Excerpt kept) {
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)(?:#|//|←)");

    boolean keepRows(TableBlock table, Setting setting) {
        List<SourceSpan> lines = table.getSourceSpans();
        if (setting == Setting.RULES || Wording.binds(line(lines.getFirst())) || imports(lines.getFirst())) {
            kept.add(table);
            return true;
        }
        List<SourceSpan> rows = lines.stream()
                .skip(2)
                .filter(row -> Wording.binds(line(row)) || LooseTexts.isForeign(line(row)) || imports(row))
                .toList();
        if (!rows.isEmpty()) {
            kept.addOpening(table);
            kept.add(lines.get(0));
            kept.add(lines.get(1));
            rows.forEach(kept::add);
        }
        return !rows.isEmpty();
    }

    /** Those with a rule in a comment, or that read as one. A comment on a line of its own is about the next line. */
    boolean keepLines(FencedCodeBlock fence) {
        List<SourceSpan> lines = fence.getSourceSpans();
        boolean any = false;
        for (int i = 1; i + 1 < lines.size(); i++) {
            String line = line(lines.get(i)).strip();
            Matcher comment = COMMENT.matcher(line);
            boolean hasComment = comment.find();
            if (hasComment ? Wording.binds(line.substring(comment.end())) : Wording.opensAsRule(line)) {
                kept.add(lines.get(i));
                kept.add(lines.get(hasComment && comment.start() == 0 ? i + 1 : i));
                any = true;
            }
        }
        if (any) {
            kept.addOpening(fence);
            kept.add(lines.getFirst());
            kept.add(lines.getLast());
        }
        return any;
    }

    private boolean imports(SourceSpan line) {
        return markdown.hasImport(line.getInputIndex(), line.getInputIndex() + line.getLength());
    }

    private String line(SourceSpan span) {
        return markdown.text.substring(span.getInputIndex(), span.getInputIndex() + span.getLength());
    }
}
