package dev.lorekeep.upkeep;

import dev.lorekeep.note.Text;
import dev.lorekeep.store.Store;
import java.io.File;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites those links in a moving note that would otherwise lead elsewhere. Code is left alone. */
final class Relinking {
    private static final Pattern LINK = Pattern.compile(
            "(?ms)^ {0,3}(?<fence>```|~~~).*?(?:^ {0,3}\\k<fence>|\\z)|`[^`\\n]*+`"
                    + "|\\[\\[(?<name>[^\\[\\]|#^\\\\\\n]{1,300}+)(?<rest>[^\\[\\]\\n]{0,300}+)]]"
                    + "|(?<opening>]\\(|^ {0,3}\\[[^\\[\\]\\n]{1,300}+]: *+)(?:<(?<bracketed>[^<>#\\n]++)|(?<bare>[^\\s()<>#]++))");

    private final Store store;
    private final Map<String, String> paths;
    private final Map<String, String> names;

    /**
     * @param paths where each moving file goes
     * @param names a title or id for each folded name that another note answers to in the destination
     */
    Relinking(Store store, Map<String, String> paths, Map<String, String> names) {
        this.store = store;
        this.paths = paths;
        this.names = names;
    }

    static boolean canName(String title) {
        return title.chars().noneMatch(c -> "[]|#^".indexOf(c) >= 0);
    }

    String apply(String text, String from, String to) {
        return LINK.matcher(text).replaceAll(link -> Matcher.quoteReplacement(rewritten(link, from, to)));
    }

    private String rewritten(MatchResult link, String from, String to) {
        if (link.group("name") != null) {
            String name = link.group("name");
            String title = names.get(Text.fold(name.strip()));
            String rest = link.group("rest");
            return title == null ? link.group() : "[[" + title + rest + (rest.contains("|") ? "" : "|" + name) + "]]";
        }
        if (link.group("opening") == null) {
            return link.group();
        }
        boolean isBracketed = link.group("bracketed") != null;
        return target(link.group(isBracketed ? "bracketed" : "bare"), from, to)
                .map(path -> link.group("opening") + (isBracketed ? "<" + path : escaped(path)))
                .orElse(link.group());
    }

    /** Empty where the link still works, or never led to a file of the store. */
    private Optional<String> target(String written, String from, String to) {
        try {
            Path relative = Path.of(URLDecoder.decode(written.replace("+", "%2B"), StandardCharsets.UTF_8));
            Path old = Path.of(from).resolveSibling(relative).normalize();
            String moved = paths.get(old.toString());
            if (relative.isAbsolute()
                    || old.startsWith("..")
                    || (moved == null
                            && !Files.isRegularFile(store.fileOf(old.toString().replace(File.separatorChar, '/'))))) {
                return Optional.empty();
            }
            Path target = moved == null ? old : Path.of(moved);
            return Path.of(to).resolveSibling(relative).normalize().equals(target)
                    ? Optional.empty()
                    : Optional.of(
                            Path.of(to).resolveSibling("").relativize(target).toString());
        } catch (IllegalArgumentException e) {
            return Optional.empty(); // not a path
        }
    }

    private static String escaped(String path) {
        return path.replace("%", "%25").replace(" ", "%20").replace("(", "%28").replace(")", "%29");
    }
}
