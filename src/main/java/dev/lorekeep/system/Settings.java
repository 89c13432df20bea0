package dev.lorekeep.system;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The user's settings: {@code LOREKEEP_*} variables, then {@code config.properties} in the store's home. Nothing is
 * read from the working directory, which is somebody's checked-out repository.
 */
public final class Settings {
    /** Every setting. {@code EMBEDDING_URL} is the key {@code embedding.url} and {@code LOREKEEP_EMBEDDING_URL}. */
    public enum Key {
        PROJECT,
        LOG,
        HOOK_SECONDS,
        EMBEDDING,
        EMBEDDING_FOLDER,
        EMBEDDING_URL,
        EMBEDDING_MODEL,
        EMBEDDING_KEY,
        EMBEDDING_QUERY_PREFIX,
        EMBEDDING_PASSAGE_PREFIX,
        RERANK_URL,
        RERANK_MODEL,
        RERANK_KEY,
        ASK_URL,
        ASK_MODEL,
        ASK_KEY,
        GIT_REMOTE,
        GIT_USER,
        GIT_TOKEN,
        GIT_INTERVAL,
        HTTP_HOST,
        HTTP_PORT,
        MANAGEMENT_PORT,
        SHUTDOWN_DELAY,
        TOKEN,
        PUBLIC_URL,
        OIDC_ISSUER,
        OIDC_URL,
        OIDC_AUDIENCE,
        OIDC_GROUPS_CLAIM,
        OIDC_CLIENT_ID,
        OIDC_CLIENT_SECRET,
        TEAM_MEMBERS,
        TEAM_OWNER,
        TEAM_ADMINS,
        TEAM_READERS,
        TEAM_WRITERS,
        TEAM_RATE,
        TEAM_UPLOAD,
        DATABASE_URL,
        DATABASE_USER,
        DATABASE_PASSWORD,
        DATABASE_DIMENSIONS;

        public String property() {
            return name().toLowerCase(Locale.ROOT).replace('_', '.');
        }

        public String variable() {
            return "LOREKEEP_" + name();
        }
    }

    private final Map<String, String> environment;
    private final Map<String, String> file = new HashMap<>();
    private final Path userHome;
    private final Path home;

    public Settings(Map<String, String> environment) {
        this.environment = Map.copyOf(environment);
        // Java's user.home comes from the password database and ignores $HOME.
        userHome = Path.of(variable("HOME").orElse(System.getProperty("user.home")));
        home = path(variable("LOREKEEP_HOME").orElse("~/.lorekeep"));
        if (Files.exists(file())) {
            read();
        }
    }

    /** The settings of the store with this home. */
    public Settings at(String otherHome) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.put("LOREKEEP_HOME", otherHome);
        return new Settings(changed);
    }

    /** The names of the {@code LOREKEEP_*} variables that are set. */
    public List<String> ownVariables() {
        return environment.keySet().stream()
                .filter(name -> name.startsWith("LOREKEEP_"))
                .sorted()
                .toList();
    }

    public Optional<String> get(Key key) {
        return variable(key.variable())
                .or(() -> Optional.ofNullable(file.get(key.property())).filter(value -> !value.isEmpty()));
    }

    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** ERROR, WARN, INFO, DEBUG or TRACE. */
    public String logLevel() {
        return choice(Key.LOG, "warn", "error", "info", "debug", "trace").toUpperCase(Locale.ROOT);
    }

    /** One of these, in any letter case. The first is the default. */
    public String choice(Key key, String... allowed) {
        String value = get(key).orElse(allowed[0]);
        if (!List.of(allowed).contains(value.toLowerCase(Locale.ROOT))) {
            throw unusable(key, value, "one of " + String.join(", ", allowed));
        }
        return value.toLowerCase(Locale.ROOT);
    }

    public int number(Key key, int otherwise, int least, int most) {
        String value = get(key).orElse(String.valueOf(otherwise));
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least || Integer.parseInt(value) > most) {
            throw unusable(key, value, "a number from " + least + " to " + most);
        }
        return Integer.parseInt(value);
    }

    /**
     * What means nothing, most likely by a slip of the hand, with the remedy. A variable counts only if it is nearly
     * one of ours, since Kubernetes sets others that begin alike.
     */
    public List<String> mistakes() {
        List<String> keys = Stream.of(Key.values()).map(Key::property).toList();
        List<String> mistakes = new ArrayList<>();
        for (String key : new TreeSet<>(file.keySet())) {
            if (!keys.contains(key)) {
                mistakes.add(file() + " has the unknown key " + key + "; "
                        + Spelling.meant(key, keys)
                                .map(meant -> "write " + meant + ",")
                                .orElse("correct")
                        + " or remove it");
            }
        }
        for (String name : ownVariables()) {
            Spelling.meant(asKey(name), keys)
                    .map(meant -> Key.valueOf(meant.toUpperCase(Locale.ROOT).replace('.', '_'))
                            .variable())
                    .filter(meant -> !meant.equals(name))
                    .ifPresent(meant -> mistakes.add(name + " is no setting; write " + meant + ", or unset it"));
        }
        return mistakes;
    }

    /** An absolute path, with {@code ~} expanded: a client's JSON config passes through no shell. */
    public Path path(String typed) {
        boolean inHome = typed.equals("~") || typed.startsWith("~/");
        return Path.of(inHome ? userHome + typed.substring(1) : typed)
                .toAbsolutePath()
                .normalize();
    }

    public Path userHome() {
        return userHome;
    }

    public Path home() {
        return home;
    }

    public Path notes() {
        return home.resolve("notes");
    }

    public Path index() {
        return home.resolve("index");
    }

    public Path file() {
        return home.resolve("config.properties");
    }

    /** The home may be one that the user made. */
    public Path createHome() throws IOException {
        createPrivate(home);
        return home;
    }

    public void createFolders() throws IOException {
        createPrivate(notes());
        createPrivate(index());
    }

    /** Makes a folder for its owner alone, unless it exists. */
    public static void createPrivate(Path folder) throws IOException {
        if (Files.isRegularFile(folder)) {
            throw ErrorCode.UNAVAILABLE.because(
                    folder + " is a file, where Lorekeep needs a folder; move it, or point LOREKEEP_HOME elsewhere");
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
            PosixFileAttributeView permissions = Files.getFileAttributeView(folder, PosixFileAttributeView.class);
            if (permissions != null) {
                permissions.setPermissions(PosixFilePermissions.fromString("rwx------"));
            }
        }
    }

    private LorekeepException unusable(Key key, String value, String expected) {
        String variable = key.variable();
        return ErrorCode.INVALID.because((variable(variable).isPresent() ? variable : key.property() + " in " + file())
                + " is <" + Text.shorten(Text.oneLine(value), 40) + ">; write " + expected
                + ", with no quotes or comment");
    }

    private void read() {
        Properties properties = new Properties();
        try {
            if (Files.size(file()) > Limits.TEXT_BYTES) {
                throw ErrorCode.TOO_LARGE.because(file() + " is over 1 MiB; fix or remove it");
            }
            properties.load(new StringReader(Files.readString(file()).replace("\uFEFF", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw ErrorCode.INVALID.because(file() + " is not a readable UTF-8 properties file; fix or remove it", e);
        }
        for (String name : properties.stringPropertyNames()) {
            file.put(asKey(name), properties.getProperty(name).strip());
        }
    }

    private static String asKey(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[_-]", ".").replaceFirst("^lorekeep\\.", "");
    }
}
