package dev.lorekeep.pages;

import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Links;
import dev.lorekeep.note.Note;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.LinkGraph;
import dev.lorekeep.search.NoteEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Rewrites a note's links to other notes as plain Markdown links to their pages. */
final class LinkedText {
    private static final int MOST_TARGETS = 1_000;
    private static final Pattern PUNCTUATION = Pattern.compile("\\p{Punct}");

    private LinkedText() {}

    static String of(NoteEntry entry, Note note, Workspace workspace, Filter readable) throws IOException {
        String text = note.text();
        List<Links.Link> links = text.length() > Markdown.MOST_CHARACTERS ? List.of() : Links.in(text);
        Map<String, String> addresses = workspace.index().read(catalog -> {
            LinkGraph graph = catalog.links(readable);
            Map<String, String> found = new HashMap<>();
            for (Links.Link link : links) {
                if (found.size() < MOST_TARGETS && !found.containsKey(key(link))) {
                    found.put(
                            key(link),
                            graph.follow(entry, note, link)
                                    .map(other -> Address.ofNote(other.id()).text())
                                    .orElse(LinkRenderer.NOWHERE));
                }
            }
            return found;
        });
        StringBuilder linked = new StringBuilder();
        int copied = 0;
        for (Links.Link link : links) {
            String address = addresses.get(key(link));
            boolean isWiki = link.kind() == Links.Kind.WIKI;
            int start = isWiki ? text.lastIndexOf("[[", link.start()) : link.start();
            int end = isWiki ? text.indexOf("]]", link.end()) + 2 : link.end();
            if (address != null && start >= copied) {
                linked.append(text, copied, start)
                        .append(
                                isWiki
                                        ? "[" + label(text.substring(start + 2, end - 2)) + "](" + address + ")"
                                        : address);
                copied = end;
            }
        }
        return linked.append(text, copied, text.length()).toString();
    }

    private static String key(Links.Link link) {
        return link.kind() + " " + link.target();
    }

    private static String label(String written) {
        String label = written.substring(written.indexOf('|') + 1);
        return PUNCTUATION.matcher(label.isBlank() ? written : label.strip()).replaceAll("\\\\$0");
    }
}
