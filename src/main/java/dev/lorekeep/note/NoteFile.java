package dev.lorekeep.note;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A note's file, taken apart so that it can be put together again byte for byte. Its text is the body without the
 * final line end, and with LF line ends if the file has CRLF or CR.
 *
 * @param lead a byte order mark and blank lines above the front matter
 * @param opening the first {@code ---} line, or empty in a file with no usable front matter
 * @param flaw why the front matter cannot be read, in which case the body is the whole file
 */
public record NoteFile(
        String lead,
        String opening,
        FrontMatter frontMatter,
        String closing,
        String body,
        String lineEnd,
        @Nullable String flaw) {

    public static final NoteFile BLANK = new NoteFile("", "", FrontMatter.EMPTY, "", "", "\n", null);

    private static final String BOM = "\uFEFF";
    private static final String FENCE = "---\n";
    private static final Pattern OPENING = Pattern.compile("(\\uFEFF?\\s*?)(?<=^|[\\n\\uFEFF])(---[ \\t\\r]*\\n)");
    private static final Pattern CLOSING =
            Pattern.compile("^(?:---|\\.\\.\\.)[ \\t\\r]*(?:\\n|\\z)", Pattern.MULTILINE | Pattern.UNIX_LINES);

    /** Fails when the bytes cannot be a note at all: too many, not text, or holding a secret. */
    public static NoteFile parse(byte[] bytes) {
        String content = decode(bytes);
        Secrets.refuse("the file", content);
        String lineEnd = Text.lineEnd(content);
        NoteFile file = split(withLineFeeds(content, lineEnd), lineEnd);
        Limits.checkText(file.text());
        return file;
    }

    public String text() {
        return body.endsWith("\n") ? body.substring(0, body.length() - 1) : body;
    }

    /** The first heading, which is never taken from inside a block of broken front matter. */
    public @Nullable String heading() {
        Matcher closed = CLOSING.matcher(body);
        boolean skipBlock = flaw != null && closed.find() && closed.find();
        return Titles.firstHeading(skipBlock ? body.substring(closed.end()) : body)
                .orElse(null);
    }

    public NoteFile withText(String text) {
        String plain = withLineFeeds(text, lineEnd);
        Limits.checkText(plain);
        return plain.equals(text())
                ? this
                : new NoteFile(lead, opening, frontMatter, closingLine(), plain + "\n", lineEnd, flaw);
    }

    /** Sets keys of the front matter; a null value removes its key. */
    public NoteFile with(Map<String, @Nullable Object> changes) {
        if (flaw != null) {
            throw ErrorCode.INVALID.because(flaw);
        }
        boolean isNew = opening.isEmpty();
        return new NoteFile(
                lead, isNew ? FENCE : opening, frontMatter.with(changes), isNew ? FENCE : closing, body, lineEnd, null);
    }

    /** Adds lines that start with # to the front matter, which must exist. */
    public NoteFile withComments(List<String> comments) {
        return new NoteFile(lead, opening, frontMatter.withComments(comments), closing, body, lineEnd, flaw);
    }

    public byte[] bytes() {
        String content = lead + opening + frontMatter.yaml() + closing + body;
        return Text.utf8(lineEnd.equals("\n") ? content : content.replace("\n", lineEnd));
    }

    private String closingLine() {
        return closing.isEmpty() || closing.endsWith("\n") ? closing : closing + "\n";
    }

    private static String withLineFeeds(String text, String lineEnd) {
        return switch (lineEnd) {
            case "\r\n" -> text.replace(lineEnd, "\n");
            case "\r" -> text.replace("\r\n", "\n").replace(lineEnd, "\n");
            default -> text;
        };
    }

    private static String decode(byte[] bytes) {
        if (bytes.length > Limits.FILE_BYTES) {
            throw Limits.noteTooLarge();
        }
        String advice = "the file is not UTF-8 text; save it as UTF-8";
        try {
            String content = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            if (content.indexOf('\0') >= 0) {
                throw ErrorCode.INVALID.because(
                        "the file holds NUL bytes, as binary and UTF-16 files do; save it as UTF-8 text");
            }
            return content;
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID.because(advice, e);
        }
    }

    private static NoteFile split(String content, String lineEnd) {
        Matcher opening = OPENING.matcher(content);
        if (!opening.lookingAt()) {
            return unsplit(content, lineEnd, null);
        }
        Matcher closing = CLOSING.matcher(content);
        if (!closing.find(opening.end())) {
            return unsplit(content, lineEnd, "the front matter opens with --- and is never closed");
        }
        try {
            FrontMatter frontMatter = FrontMatter.parse(content.substring(opening.end(), closing.start()));
            String body = content.substring(closing.end());
            return new NoteFile(opening.group(1), opening.group(2), frontMatter, closing.group(), body, lineEnd, null);
        } catch (LorekeepException e) {
            return unsplit(content, lineEnd, e.reason());
        }
    }

    private static NoteFile unsplit(String content, String lineEnd, @Nullable String flaw) {
        String lead = content.startsWith(BOM) ? BOM : "";
        return new NoteFile(lead, "", FrontMatter.EMPTY, "", content.substring(lead.length()), lineEnd, flaw);
    }
}
