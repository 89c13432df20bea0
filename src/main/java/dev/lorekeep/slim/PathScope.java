package dev.lorekeep.slim;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The paths that a section is plainly about: those in its heading, or the one folder that holds all that it names. */
final class PathScope {
    private static final int FEWEST_MENTIONS = 3;
    private static final Pattern PATH = Pattern.compile("(?<![\\w./*-])(?=[\\w.-]*+[/*])[\\w./*-]{2,200}+");
    /** A rule for one of these would load for nearly every task. */
    private static final Set<String> TOO_WIDE = Set.of("", "src", "lib", "app", "docs");

    private PathScope() {}

    /** Globs from the root; mostly none. */
    static List<String> of(Section section, Markdown markdown, Path root, Path source) {
        List<String> inHeading = PATH.matcher(section.top().title)
                .results()
                .map(MatchResult::group)
                .flatMap(written -> glob(written, root, source).stream())
                .toList();
        if (!inHeading.isEmpty()) {
            return inHeading;
        }
        List<Path> named = markdown.codeSpans.subMap(section.start(), section.end()).values().stream()
                .map(Markdown.Mention::text)
                .filter(PATH.asMatchPredicate())
                .flatMap(written -> existing(written, root, source).stream())
                .distinct()
                .toList();
        if (named.size() < FEWEST_MENTIONS) {
            return List.of();
        }
        Path common = named.getFirst();
        while (!startAll(named, common)) {
            common = common.resolveSibling("");
        }
        String folder = Site.slashed(root.relativize(common));
        return TOO_WIDE.contains(folder) || !PATH.matcher(folder + "/").matches() ? List.of() : List.of(folder + "/**");
    }

    private static boolean startAll(List<Path> paths, Path folder) {
        return paths.stream().allMatch(path -> path.startsWith(folder));
    }

    private static Optional<String> glob(String written, Path root, Path source) {
        if (written.matches("(?:\\*\\*/)?\\*\\.[\\w.]++")) {
            return Optional.of("**/" + written.replace("**/", ""));
        }
        int star = written.indexOf('*');
        int fixed = star < 0 ? written.length() : written.lastIndexOf('/', star) + 1;
        return existing(written.substring(0, fixed), root, source)
                .map(path -> Site.slashed(root.relativize(path))
                        + (star >= 0 ? "/" + written.substring(fixed) : Files.isDirectory(path) ? "/**" : ""))
                .filter(PATH.asMatchPredicate());
    }

    private static Optional<Path> existing(String written, Path root, Path source) {
        return TextFiles.resolve(source.resolveSibling(""), written)
                .filter(Files::exists)
                .or(() -> TextFiles.resolve(root, written).filter(Files::exists))
                .filter(path -> !written.isEmpty() && path.startsWith(root) && !path.equals(root));
    }
}
