package dev.lorekeep.transfer;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.FrontMatter;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.MarkdownParsers;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.NoteFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.parser.Parser;

/** An Obsidian vault or a Basic Memory project, which is often one too. Both name a note after its file. */
final class VaultSource extends FolderSource {
    static final String SETTINGS = ".obsidian";

    private static final Pattern INLINE_TAG =
            Pattern.compile("(?<!\\S)#(?!\\d++(?![\\p{L}_/-]))([\\p{L}\\p{M}\\p{N}_/-]++)");
    private static final Parser PARSER = MarkdownParsers.builder().build();

    private VaultSource(String format, SourceFolder folder) {
        super(format, folder);
    }

    static Optional<Source> of(SourceFolder folder) {
        if (folder.sample(_ -> true)
                .anyMatch(file -> isBasicMemory(file.content().frontMatter()))) {
            return Optional.of(new VaultSource("basic-memory", folder));
        }
        boolean isInVault = Stream.iterate(folder.root(), Objects::nonNull, Path::getParent)
                .anyMatch(above -> Files.isDirectory(above.resolve(SETTINGS)));
        return isInVault ? Optional.of(new VaultSource("obsidian", folder)) : Optional.empty();
    }

    @Override
    public Optional<Import.File> read(String path) {
        Import.File file = folder.read(path);
        FrontMatter given = file.content().frontMatter();
        List<String> aliases = new ArrayList<>(given.list("aliases"));
        aliases.addAll(given.list("alias"));
        AddedKeys keys = new AddedKeys(given).text("title", FileNames.stem(path));
        if (isBasicMemory(given)) {
            // Its links may name a note by the permalink, and "note" is the type of one that was given none.
            aliases.add(given.text("permalink"));
            keys.text("kind", "note".equalsIgnoreCase(given.text("type")) ? null : given.text("type"));
        }
        return Optional.of(file.adding(keys.list("aliases", aliases.stream())
                .list("tags", tags(file.content()))
                .time("created_at", given.text("created"))
                .time("updated_at", given.text("modified"))
                .toMap()));
    }

    private static boolean isBasicMemory(FrontMatter keys) {
        return keys.text("permalink") != null && keys.text("type") != null;
    }

    private static Stream<String> tags(NoteFile file) {
        List<String> tags = new ArrayList<>();
        for (String key : List.of("tags", "tag")) {
            String line = file.frontMatter().text(key);
            tags.addAll(
                    line == null || line.contains(",")
                            ? file.frontMatter().list(key)
                            : List.of(line.split("\\s+", -1)));
        }
        int stated = tags.size();
        if (INLINE_TAG.matcher(file.text()).find()) {
            PARSER.parse(file.text()).accept(new AbstractVisitor() {
                @Override
                public void visit(org.commonmark.node.Text text) {
                    INLINE_TAG
                            .matcher(text.getLiteral())
                            .results()
                            .map(tag -> tag.group(1))
                            .filter(tag -> tag.length() <= Limits.LABEL_CHARACTERS)
                            .forEach(tags::add);
                }
            });
        }
        return Note.cleanTags(tags).stream().limit(Math.max(stated, Limits.TAGS));
    }
}
