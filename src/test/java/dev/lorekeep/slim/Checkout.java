package dev.lorekeep.slim;

import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A user's home with one repository in it. */
final class Checkout {
    final Path home;
    final Path root;
    final List<String> notices = new ArrayList<>();

    Checkout(Path temporary) throws IOException {
        home = Files.createDirectories(temporary.toRealPath().resolve("home"));
        root = Files.createDirectories(home.resolve("shop/.git")).getParent();
    }

    static String sample() throws IOException {
        return Files.readString(Path.of("docs/slim-sample.md"));
    }

    /** A section of plain description, long enough to move by itself. */
    static String reference(String title, String subject) {
        return "\n## " + title + "\n\n"
                + ("The " + subject + " has one more part, which is described here. ").repeat(25) + "\n";
    }

    Slim slim() throws IOException {
        return slim(false);
    }

    Slim slim(boolean isUsers) throws IOException {
        return new Slim(new Settings(Map.of("HOME", home.toString())), root, isUsers, notices::add);
    }

    Plan apply() throws IOException {
        return slim().apply(slim().preview().plan());
    }

    Path write(String path, String text) throws IOException {
        Path file = root.resolve(path).normalize();
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    String read(String path) throws IOException {
        return Files.readString(root.resolve(path));
    }

    /** Every file's text and every folder and link, but for Lorekeep's own. */
    Map<String, String> snapshot() throws IOException {
        Map<String, String> all = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(home)) {
            for (Path path : paths.filter(each -> !each.startsWith(home.resolve(".local")))
                    .toList()) {
                all.put(
                        root.relativize(path).toString(),
                        Files.isSymbolicLink(path)
                                ? "-> " + Files.readSymbolicLink(path)
                                : Files.isDirectory(path) ? "" : Files.readString(path));
            }
        }
        return all;
    }
}
