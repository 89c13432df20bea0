package dev.lorekeep.slim;

import dev.lorekeep.store.IgnoredPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which files a run is about, the repository's or the user's; which of those it may change; and where their sections go. */
final class Scope {
    private static final Pattern INSTRUCTIONS = Pattern.compile("(?i).*\\.(?:mdc?|markdown)|\\.\\w*rules");
    private static final Pattern FOR_PEOPLE =
            Pattern.compile("(?i)(?:readme|contributing|changelog|security|license|code_of_conduct)\\..*");
    private static final Pattern OUR_OWN = Pattern.compile("(?i)lorekeep(?:\\.instructions)?\\.mdc?");

    private final Site site;
    private final boolean isUsers;
    private final Loading loading;
    private final IgnoredPaths ignored;

    Scope(Site site, boolean isUsers, Loading loading) {
        this.site = site;
        this.isUsers = isUsers;
        this.loading = loading;
        ignored = new IgnoredPaths(site.root());
    }

    /** Whether its tokens count, wherever it lies. */
    boolean covers(Source source) {
        return isUsers
                ? source.isUsers()
                : !source.isUsers() && source.origin().path().startsWith(site.root());
    }

    /** Whether it is also ours to look into. */
    boolean holds(Source source) {
        return covers(source) && (isUsers || Shelf.isInCheckout(site.root(), source.file()));
    }

    /** Why the file must be left as it is. */
    Optional<String> obstacle(Source source) throws IOException {
        Path file = source.file();
        String name = file.getFileName().toString();
        if (!holds(source) || (isUsers ? !isBesideOrigin(source) : isVendored(file))) {
            return Optional.of(isUsers ? "outside the client's own folder" : "outside this repository");
        }
        if (OUR_OWN.matcher(name).matches()) {
            return Optional.of("kept by lorekeep install");
        }
        if (!INSTRUCTIONS.matcher(name).matches() || FOR_PEOPLE.matcher(name).matches()) {
            return Optional.of("not written for agents; name it without importing it to save its tokens");
        }
        Shelf shelf = site.shelf(shelfFor(source));
        if (shelf.kind() != Shelf.Kind.MEMORY && file.startsWith(shelf.folder())) {
            return Optional.of("already among the moved files, but imported");
        }
        if (Site.isLinked(shelf.manifestFile())) {
            return Optional.of(
                    site.show(shelf.manifestFile()) + " lies behind a link, which slim does not write through");
        }
        if (wouldLose(shelf, shelf.folder().resolve("section.md"))) {
            return Optional.of("Git ignores " + site.show(shelf.folder()) + ", so teammates would lose what moved");
        }
        return Optional.empty();
    }

    /** Whether a commit would leave out a file that the shelf is meant to share. */
    boolean wouldLose(Shelf shelf, Path file) throws IOException {
        return shelf.kind() == Shelf.Kind.SHARED && ignored.contains(file);
    }

    /** What is not committed must not move to a file that is. */
    Shelf.Kind shelfFor(Source source) throws IOException {
        if (isUsers) {
            return source.isMemory() ? Shelf.Kind.MEMORY : Shelf.Kind.USER;
        }
        boolean isPrivate = source.file().toString().endsWith(".local.md") || ignored.contains(source.file());
        return isPrivate ? Shelf.Kind.PRIVATE : Shelf.Kind.SHARED;
    }

    /** The kind of path-scoped rule of the client that the file was written for. Other clients follow the index. */
    Optional<ScopedRule> ruleFor(Source source) throws IOException {
        Path origin = site.root().relativize(source.origin().path());
        ScopedRule rule = null;
        if (origin.startsWith(".github")) {
            rule = ScopedRule.VSCODE;
        } else if (origin.toString().contains("CLAUDE.") || (has(".claude") && loads(Client.CLAUDE_CODE, source))) {
            rule = ScopedRule.CLAUDE_CODE;
        } else if (origin.startsWith(".cursorrules") || (has(".cursor") && loads(Client.CURSOR, source))) {
            rule = ScopedRule.CURSOR;
        }
        if (rule == null) {
            return Optional.empty();
        }
        Path sample = site.root().resolve(rule.folder).resolve("section" + rule.extension);
        return Site.isLinked(sample) || ignored.contains(sample) ? Optional.empty() : Optional.of(rule);
    }

    private boolean has(String folder) {
        return Files.isDirectory(site.root().resolve(folder));
    }

    private boolean loads(Client client, Source source) {
        return loading.byClient.getOrDefault(client, List.of()).stream()
                .anyMatch(load -> load.source().file().equals(source.file()));
    }

    /** The user's file may import one of some project's. */
    private static boolean isBesideOrigin(Source source) throws IOException {
        Path origin = source.origin().path();
        return source.file().startsWith(origin.resolveSibling("").toRealPath())
                || source.file().resolveSibling("").equals(origin.toRealPath().resolveSibling(""));
    }

    /** In a submodule or an installed package. */
    private boolean isVendored(Path file) {
        for (Path above = file.getParent(); above != null && !above.equals(site.root()); above = above.getParent()) {
            if (above.endsWith("node_modules") || Files.exists(above.resolve(".git"))) {
                return true;
            }
        }
        return false;
    }
}
