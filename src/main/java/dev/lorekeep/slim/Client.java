package dev.lorekeep.slim;

import dev.lorekeep.note.FrontMatter;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Redactor;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Places;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where each client looks for instructions. */
enum Client {
    CLAUDE_CODE(4),
    CODEX(0),
    GEMINI(5),
    CURSOR(0),
    VSCODE(0),
    WINDSURF(0),
    ZED(0),
    OPENCODE(0);

    enum Kind {
        INSTRUCTIONS,
        IMPORT,
        RULE,
        MEMORY
    }

    /** A file that may not exist. */
    record Place(Path path, Kind kind, boolean isUsers) {}

    static final String MEMORY_INDEX = "MEMORY.md";

    private static final int DEEPEST_RULE = 5;
    private static final Set<String> EVERY_PATH = Set.of("**", "**/*");
    // Cursor writes globs unquoted, which no YAML parser accepts.
    private static final Pattern ALWAYS_APPLY = Pattern.compile("(?im)^alwaysApply: *+true\\b");

    /** How many imports deep it follows. */
    final int hops;

    Client(int hops) {
        this.hops = hops;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** In the order in which it loads them. */
    List<Place> places(Site site) throws IOException {
        Path root = site.root();
        Places config = site.places();
        List<Place> places = new ArrayList<>();
        switch (this) {
            case CLAUDE_CODE -> addForClaudeCode(site, places);
            case CODEX -> {
                places.add(users(first(config.codex(), "AGENTS.override.md", "AGENTS.md")));
                site.foldersFromRoot().forEach(each -> places.add(own(first(each, "AGENTS.override.md", "AGENTS.md"))));
            }
            case GEMINI -> {
                places.add(users(config.gemini().resolve("GEMINI.md")));
                addEach(site.foldersFromRoot(), places, "GEMINI.md");
            }
            case CURSOR -> {
                addEach(List.of(root), places, "AGENTS.md", "CLAUDE.md");
                addAll(root.resolve(ScopedRule.CURSOR.folder), ScopedRule.CURSOR.extension, Kind.RULE, false, places);
            }
            case VSCODE -> {
                places.add(users(config.copilot().resolve("copilot-instructions.md")));
                addEach(List.of(root), places, ".github/copilot-instructions.md", "AGENTS.md");
                addAll(root.resolve(ScopedRule.VSCODE.folder), ScopedRule.VSCODE.extension, Kind.RULE, false, places);
            }
            case WINDSURF -> addEach(List.of(root), places, "AGENTS.md", "AGENTS.local.md", "AGENT.md");
            case ZED -> {
                places.add(users(config.zed().resolve("AGENTS.md")));
                places.add(own(first(root, Places.ZED_RULES.toArray(String[]::new))));
            }
            case OPENCODE -> {
                places.add(users(config.opencode().resolve("AGENTS.md")));
                addEach(site.foldersFromRoot(), places, "AGENTS.md");
            }
        }
        return places.stream()
                .filter(place -> Files.isRegularFile(place.path()))
                .toList();
    }

    /** Whether it loads the file on every turn, rather than when a task calls for it. */
    boolean alwaysLoads(Place place, Markdown markdown) {
        if (place.kind() != Kind.RULE) {
            return place.kind() != Kind.MEMORY || place.path().endsWith(MEMORY_INDEX);
        }
        if (this == CURSOR) {
            return ALWAYS_APPLY.matcher(markdown.lead).find();
        }
        FrontMatter keys =
                NoteFile.parse(Text.utf8(new Redactor().redact(markdown.lead))).frontMatter();
        return this == VSCODE
                ? keys.list("applyto").stream().map(String::strip).anyMatch(EVERY_PATH::contains)
                : keys.list("paths").stream().allMatch(String::isBlank);
    }

    private static void addForClaudeCode(Site site, List<Place> places) throws IOException {
        Path claude = site.places().claude();
        places.add(users(claude.resolve("CLAUDE.md")));
        addAll(claude.resolve("rules"), ".md", Kind.RULE, true, places);
        List<Place> own = new ArrayList<>();
        addEach(site.foldersFromTop(), own, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md");
        own.removeIf(place -> !Files.isRegularFile(place.path()) || place.path().startsWith(claude));
        if (own.isEmpty()) {
            addEach(site.foldersFromRoot(), own, "AGENTS.md");
        }
        places.addAll(own);
        for (Path folder : site.foldersFromRoot()) {
            addAll(folder.resolve(ScopedRule.CLAUDE_CODE.folder), ".md", Kind.RULE, false, places);
        }
        addAll(site.memoryFolder(), ".md", Kind.MEMORY, true, places);
    }

    private static void addEach(List<Path> folders, List<Place> places, String... names) {
        folders.forEach(folder -> Stream.of(names).forEach(name -> places.add(own(folder.resolve(name)))));
    }

    private static void addAll(Path folder, String extension, Kind kind, boolean isUsers, List<Place> places)
            throws IOException {
        if (Files.isDirectory(folder)) {
            // Through the folder's own link, but not those inside it, which may lead in circles.
            Path real = folder.toRealPath();
            try (Stream<Path> files = Files.walk(real, DEEPEST_RULE)) {
                files.filter(file -> file.toString().endsWith(extension))
                        .limit(Loading.MOST_FILES + 1)
                        .sorted()
                        .forEach(file -> places.add(new Place(folder.resolve(real.relativize(file)), kind, isUsers)));
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        }
    }

    private static Path first(Path folder, String... names) {
        return Stream.of(names)
                .map(folder::resolve)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(folder.resolve(names[0]));
    }

    private static Place users(Path path) {
        return new Place(path, Kind.INSTRUCTIONS, true);
    }

    private static Place own(Path path) {
        return new Place(path, Kind.INSTRUCTIONS, false);
    }
}
