package dev.lorekeep.slim;

import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import java.io.File;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds imports, links and paths in code spans that lead nowhere. */
final class DeadPaths {
    private static final int MOST_LISTED = 20_000;
    private static final Pattern FILE_IMPORT = Pattern.compile("[~.]*+/.+|.+\\.(?:mdc?|txt|json|ya?ml|toml)");
    private static final Pattern PATH =
            Pattern.compile("(?![\\w-]++\\.\\w++/)[\\w.-]++/(?:[\\w./-]{0,200}(?:/|\\.[A-Za-z]{1,5}))?");

    private final Site site;
    private @Nullable Set<String> endings;

    DeadPaths(Site site) {
        this.site = site;
    }

    List<Plan.Finding> in(Source source) {
        Markdown markdown = source.markdown();
        Path folder = source.file().resolveSibling("");
        List<Markdown.Mention> dead = new ArrayList<>();
        markdown.imports.values().stream()
                .filter(each -> FILE_IMPORT.matcher(each.text()).matches())
                .filter(each -> !exists(Loading.imported(site, source, each.text())))
                .forEach(dead::add);
        markdown.targets.values().stream()
                .filter(link -> Rewrite.isRelative(link.text()))
                .filter(link -> !exists(TextFiles.resolve(folder, fileOf(link.text()))))
                .forEach(dead::add);
        // The user's own files speak of paths in any project.
        markdown.codeSpans.values().stream()
                .filter(code -> !source.isUsers() && PATH.matcher(code.text()).matches())
                .filter(code -> !exists(TextFiles.resolve(folder, code.text()))
                        && !exists(TextFiles.resolve(site.root(), code.text()))
                        && !endings().contains(code.text().replaceFirst("/$", "")))
                .forEach(dead::add);
        return dead.stream()
                .filter(each -> Secrets.find(each.text()).isEmpty())
                .sorted(Comparator.comparingInt(Markdown.Mention::start))
                .map(each -> new Plan.Finding(
                        "dead-path",
                        site.show(source.file()),
                        markdown.line(each.start()),
                        Text.shorten(each.text(), 120) + " does not exist"))
                .toList();
    }

    private static boolean exists(Optional<Path> path) {
        return path.filter(Files::exists).isPresent();
    }

    private static String fileOf(String target) {
        String escaped = target.split("[#?]", 2)[0].replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
        return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
    }

    /** People write only the end of a long path. These are the ends of those nearest to the root. */
    private Set<String> endings() {
        if (endings == null) {
            endings = new HashSet<>();
            Queue<File> folders = new ArrayDeque<>(List.of(site.root().toFile()));
            for (int listed = 0; !folders.isEmpty() && listed < MOST_LISTED; ) {
                for (File entry : Objects.requireNonNullElse(folders.remove().listFiles(), new File[0])) {
                    Path path = site.root().relativize(entry.toPath());
                    for (int from = 0; from < path.getNameCount(); from++) {
                        endings.add(Site.slashed(path.subpath(from, path.getNameCount())));
                    }
                    if (entry.isDirectory()
                            && !FileNames.belongsToTools(entry.getName())
                            && !Files.isSymbolicLink(entry.toPath())) {
                        folders.add(entry);
                    }
                    listed++;
                }
            }
        }
        return endings;
    }
}
