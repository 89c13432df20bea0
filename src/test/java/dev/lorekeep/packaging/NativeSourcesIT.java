package dev.lorekeep.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.Tools;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.lucene.codecs.Codec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code -Dnative} hands to the compiler: as much as can be checked without one. */
class NativeSourcesIT {
    private static final List<JsonNode> METADATA = new ArrayList<>();
    private static final List<String> FILES = new ArrayList<>();
    private static final List<String> AT_RUN_TIME = new ArrayList<>();

    private static Path build;
    private static Path runner;

    @BeforeAll
    static void makeTheSources(@TempDir Path folder) throws IOException {
        build = folder;
        Tools.run(
                "./mvnw",
                "-B",
                "-q",
                "package",
                "-Dnative",
                "-Dquarkus.native.sources-only",
                "-Dmaven.test.skip",
                "-Dbuild.folder=" + build);
        runner = build.resolve("native-sources/lorekeep-" + Tools.run("packaging/version") + "-runner.jar");
        try (FileSystem jar = FileSystems.newFileSystem(runner)) {
            for (String part : List.of("libraries", "derived")) {
                Path ours = jar.getPath("META-INF/native-image/dev.lorekeep", part);
                METADATA.add(Server.parse(Files.readString(ours.resolve("reachability-metadata.json"))));
                found("(?<=--initialize-at-run-time=)\\S+", Files.readString(ours.resolve("native-image.properties")))
                        .forEach(names -> AT_RUN_TIME.addAll(List.of(names.split(",", -1))));
            }
        }
        for (Path file : Folders.walk(runner.getParent())) {
            if (file.toString().endsWith(".jar")) {
                try (ZipFile jar = new ZipFile(file.toFile())) {
                    jar.stream().map(ZipEntry::getName).forEach(FILES::add);
                }
            }
        }
    }

    @Test
    void everyClassAndConstructorThatIsNamedExists() throws IOException, ClassNotFoundException {
        try (URLClassLoader sources =
                new URLClassLoader(new URL[] {runner.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            for (JsonNode entry : entries("reflection").toList()) {
                Class<?> type = Class.forName(entry.get("type").asText(), false, sources);
                // Listing the members fails if one of them needs a class that is missing.
                assertThatCode(type::getDeclaredMethods).doesNotThrowAnyException();
                assertThatCode(type::getDeclaredFields).doesNotThrowAnyException();
                List<String> constructors = Stream.of(type.getDeclaredConstructors())
                        .map(NativeSourcesIT::asMetadata)
                        .toList();
                assertThat(constructors)
                        .as(type.getName())
                        .containsAll(entry.path("methods")
                                .valueStream()
                                .map(method -> method.get("name").asText() + method.get("parameterTypes"))
                                .toList());
            }
        }
    }

    @Test
    void everyResourceAndPackageThatIsNamedExists() {
        entries("resources").forEach(entry -> {
            String glob = entry.has("glob")
                    ? entry.get("glob").asText()
                    : entry.get("bundle").asText().replace('.', '/') + ".properties";
            Pattern pattern = Pattern.compile(Pattern.quote(glob).replace("*", "\\E[^/]*\\Q"));
            assertThat(FILES.stream().anyMatch(pattern.asMatchPredicate()))
                    .as(glob)
                    .isTrue();
        });
        for (String name : AT_RUN_TIME) {
            String path = name.replace('.', '/');
            assertThat(FILES.stream().anyMatch(file -> file.startsWith(path)))
                    .as(name)
                    .isTrue();
        }
    }

    @Test
    void ourRecordsAndResourcesAndWhatTheLibrariesLookUpAreThere() throws IOException {
        assertThat(types())
                .contains(
                        "dev.lorekeep.memory.SearchResult",
                        "org.eclipse.jgit.lib.CoreConfig$AutoCRLF",
                        "org.apache.lucene.analysis.tokenattributes.PackedTokenAttributeImpl",
                        Codec.getDefault().getClass().getName());
        Path resources = Path.of("src/main/resources");
        assertThat(entries("resources").map(entry -> entry.path("glob").asText()))
                .containsAll(Folders.walk(resources.resolve("dev")).stream()
                        .filter(Files::isRegularFile)
                        .map(file -> resources.relativize(file).toString())
                        .toList());

        Path library = build.resolve("bundle/ai/onnxruntime/native/linux-x64/libonnxruntime4j_jni.so");
        assertThat(found(
                        "(?<=\\x00)(ai|java)/[\\w/]+(?=\\x00)", Files.readString(library, StandardCharsets.ISO_8859_1)))
                .isNotEmpty()
                .allMatch(name -> types().contains(name.replace('/', '.')));
    }

    /** The compiler runs the same initialiser, and refuses if that reaches a class that is kept for run time. */
    @Test
    void quarkusInitialisesNothingThatIsKeptForRunTime() throws IOException {
        Path probe = Files.writeString(
                build.resolve("Probe.java"),
                "void main() throws Exception { Class.forName(\"io.quarkus.runner.ApplicationImpl\"); }");
        String log = Tools.run(
                System.getProperty("java.home") + "/bin/java",
                "-Xlog:class+init",
                "-XX:TieredStopAtLevel=1",
                "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
                "-cp",
                runner.toString(),
                probe.toString());
        List<String> initialised = found("(?<=Initializing ')[^']+", log).stream()
                .map(name -> name.replace('/', '.'))
                .toList();

        assertThat(initialised).contains("dev.lorekeep.mcp.MemoryTools_Bean");
        assertThat(initialised.stream()
                        .filter(name -> AT_RUN_TIME.stream().anyMatch(kept -> (name + ".").startsWith(kept + "."))))
                .isEmpty();
    }

    private static Stream<JsonNode> entries(String section) {
        return METADATA.stream().flatMap(file -> file.get(section).valueStream());
    }

    private static Set<String> types() {
        return entries("reflection").map(entry -> entry.get("type").asText()).collect(Collectors.toSet());
    }

    private static String asMetadata(Constructor<?> constructor) {
        return "<init>"
                + Server.write(Stream.of(constructor.getParameterTypes())
                        .map(Class::getTypeName)
                        .toList());
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
