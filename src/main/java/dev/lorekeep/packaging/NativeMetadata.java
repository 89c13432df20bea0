package dev.lorekeep.packaging;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Writes the native compiler's metadata that follows from a rule, so that a new record, a new resource or a library's
 * upgrade needs no list kept by hand. The native profile runs it on the folder of compiled classes.
 */
public final class NativeMetadata {
    private static final String CLASS = ".class";

    /** The classes that a library reaches by reflection, among those whose names match. */
    private record Rule(String names, Predicate<Class<?>> applies) {}

    private static final List<Rule> RULES = List.of(
            // JGit reads settings into enums, and its messages into fields.
            new Rule("org\\.eclipse\\.jgit\\.(api|diff|dircache|lib|merge|transport|util)\\..*", Class::isEnum),
            new Rule("org\\.eclipse\\.jgit\\.internal\\.JGitText", _ -> true),
            // Lucene makes token attributes and index formats from their names.
            new Rule("org\\.apache\\.lucene\\.analysis\\.tokenattributes\\..*Impl", _ -> true),
            new Rule(
                    "org\\.apache\\.lucene\\.(codecs|index|search)\\..*",
                    load("org.apache.lucene.util.NamedSPILoader$NamedSPI")::isAssignableFrom));

    private NativeMetadata() {}

    public static void main(String[] args) throws IOException {
        Path compiled = Path.of(args[0]);
        List<String> ownFiles = Folders.walk(compiled.resolve("dev/lorekeep")).reversed().stream()
                .filter(Files::isRegularFile)
                .map(file -> compiled.relativize(file).toString().replace(File.separatorChar, '/'))
                .filter(file -> !file.startsWith("dev/lorekeep/packaging/"))
                .toList();
        List<String> ownClasses = classesAmong(ownFiles.stream());

        // Any of ours may meet Jackson or a template.
        List<Map<String, Object>> reflection = Stream.concat(ownClasses.stream(), reflectedInLibraries().stream())
                .map(NativeMetadata::withAllMembers)
                .toList();
        List<Map<String, String>> resources = ownFiles.stream()
                .filter(file -> !file.endsWith(CLASS))
                .map(file -> Map.of("glob", file))
                .toList();

        Path folder = Files.createDirectories(compiled.resolve("META-INF/native-image/dev.lorekeep/derived"));
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(
                        folder.resolve("reachability-metadata.json").toFile(),
                        Map.of("reflection", reflection, "resources", resources));
        // One by one, since the beans that Quarkus generates share our packages and must initialise while it compiles.
        Files.writeString(
                folder.resolve("native-image.properties"),
                "Args = --initialize-at-run-time=" + String.join(",", ownClasses) + "\n");
    }

    private static List<String> reflectedInLibraries() throws IOException {
        List<String> all = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                try (ZipFile jar = new ZipFile(entry)) {
                    all.addAll(classesAmong(jar.stream().map(ZipEntry::getName)));
                }
            }
        }
        List<String> reflected = new ArrayList<>();
        for (Rule rule : RULES) {
            List<String> found = all.stream()
                    .filter(name -> name.matches(rule.names()) && rule.applies().test(load(name)))
                    .toList();
            if (found.isEmpty()) {
                throw new IllegalStateException("No class fits " + rule.names() + "; has the library moved them?");
            }
            reflected.addAll(found);
        }
        return reflected;
    }

    private static List<String> classesAmong(Stream<String> files) {
        return files.filter(file -> file.endsWith(CLASS) && !file.endsWith("-info" + CLASS))
                .map(file -> file.substring(0, file.length() - CLASS.length()).replace('/', '.'))
                .toList();
    }

    private static Map<String, Object> withAllMembers(String type) {
        return Map.of(
                "type", type, "allDeclaredConstructors", true, "allDeclaredMethods", true, "allDeclaredFields", true);
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, NativeMetadata.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(name + " is not on the class path", e);
        }
    }
}
