package dev.lorekeep.transfer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.FileNames;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.NoteFile;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.JsonLimits;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file of the reference MCP memory server. Each entity is a note, with its relations as links. */
final class KnowledgeGraph implements Source {
    private static final int MOST_BYTES = 32 << 20;
    private static final int MOST_FACTS = 400_000;
    private static final int MOST_UNREADABLE_LINES = 1_000;
    // A relation, the longest fact, takes ten tokens.
    private static final int MOST_TOKENS = 10 * (MOST_FACTS + 1);
    private static final ObjectMapper JSON = new ObjectMapper(JsonLimits.factory(MOST_BYTES, MOST_TOKENS))
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private record Relation(String type, String to) {}

    private static final class Entity {
        private final Set<String> observations = new LinkedHashSet<>();
        private final Set<Relation> relations = new LinkedHashSet<>();
        private String type = "";
    }

    private final Path file;
    private final Instant modified;
    private final Map<String, Entity> entities = new LinkedHashMap<>();
    private final Map<String, String> namesByPath = new LinkedHashMap<>();
    private final Map<String, String> linkNames = new HashMap<>();
    private final List<Import.Outcome> passedOver = new ArrayList<>();
    private int facts;

    /** @param beside what was left out of the folder that the file was found in */
    KnowledgeGraph(Path file, List<Import.Outcome> beside) throws IOException {
        this.file = file;
        this.modified = Files.getLastModifiedTime(file).toInstant();
        String text = textOf(file);
        if (!take(text)) {
            entities.clear();
            facts = 0;
            takeLines(text.lines().iterator());
        }
        if (entities.isEmpty()) {
            throw ErrorCode.INVALID.because(file + " is not Markdown, and holds no entities of the MCP memory server");
        }
        beside.stream().filter(other -> !file.endsWith(other.path())).forEach(passedOver::add);
        nameEntities();
    }

    static Optional<Path> fileIn(Path folder) {
        return Stream.of("memory.jsonl", "memory.json")
                .map(folder::resolve)
                .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                .findFirst();
    }

    @Override
    public String format() {
        return "memory-server";
    }

    @Override
    public List<String> paths() {
        return List.copyOf(namesByPath.keySet());
    }

    @Override
    public List<Import.Outcome> passedOver() {
        return passedOver;
    }

    @Override
    public Optional<Import.File> read(String path) {
        String name = Objects.requireNonNull(namesByPath.get(path));
        Entity entity = entity(name);
        String observations = entity.observations.stream()
                .map(observation ->
                        "- " + String.join("\n  ", observation.strip().lines().toList()))
                .collect(Collectors.joining("\n"));
        String relations = entity.relations.stream()
                .map(relation -> "- " + Text.oneLine(relation.type()) + " [[" + linkNames.get(relation.to()) + "]]")
                .collect(Collectors.joining("\n"));
        NoteFile content = NoteFile.parse(Text.utf8((observations + "\n\n" + relations).strip() + "\n"));
        String linkName = Objects.requireNonNull(linkNames.get(name));
        AddedKeys keys = new AddedKeys(content.frontMatter())
                .text("title", name)
                .text("kind", entity.type)
                .list("aliases", Stream.of(linkName).filter(alias -> !alias.equals(name)));
        // The server renames memory.json to memory.jsonl, which must not make its entities new.
        String origin = file.resolveSibling(FileNames.stem(file.toString())) + "#" + name;
        return Optional.of(new Import.File(origin, path, content, keys.toMap(), modified, null, null));
    }

    private static String textOf(Path file) throws IOException {
        if (Files.size(file) > MOST_BYTES) {
            throw tooLarge(file);
        }
        try {
            String text = Files.readString(file);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID.because(
                    file + " is not UTF-8 text; give Markdown, or memory.jsonl saved as UTF-8", e);
        }
    }

    private static LorekeepException tooLarge(Path file) {
        return ErrorCode.TOO_LARGE.because(
                file + " is over 32 MiB, or 400,000 entities, observations and relations; split it");
    }

    private void takeLines(Iterator<String> lines) throws IOException {
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            if (!line.isBlank() && !take(line)) {
                passedOver.add(Import.Outcome.skipped(
                        file.getFileName() + ", line " + number, "not a whole entity or relation in JSON"));
            }
            if (passedOver.size() > MOST_UNREADABLE_LINES) {
                throw ErrorCode.INVALID.because(
                        file
                                + " is not Markdown, and over 1,000 of its lines are no entity or relation of the MCP memory server; check the file");
            }
        }
    }

    private void count(int more) {
        facts += more;
        if (facts > MOST_FACTS) {
            throw tooLarge(file);
        }
    }

    /** Takes one record, a list of them, or a whole graph as the server's {@code read_graph} gives it. */
    private boolean take(String json) throws IOException {
        JsonParser parser = JSON.createParser(json);
        try (parser) {
            JsonNode node = JSON.readValue(parser, JsonNode.class);
            if (node.has("entities")) {
                return Stream.concat(
                                node.path("entities").valueStream(),
                                node.path("relations").valueStream())
                        .map(this::takeRecord)
                        .reduce(true, Boolean::logicalAnd);
            }
            return node.isArray()
                    ? node.valueStream().map(this::takeRecord).reduce(true, Boolean::logicalAnd)
                    : takeRecord(node);
        } catch (JsonProcessingException e) {
            if (parser.currentTokenCount() > MOST_TOKENS) {
                throw tooLarge(file);
            }
            return false;
        }
    }

    private boolean takeRecord(JsonNode node) {
        JsonNode observations = node.path("observations");
        count(1 + observations.size());
        if (hasText(node, "name")
                && (node.has("entityType") || node.path("type").asText().equals("entity"))) {
            Entity entity = entity(name(node, "name"));
            entity.type = hasText(node, "entityType") ? node.path("entityType").asText() : entity.type;
            (observations.isArray() ? observations.valueStream() : Stream.of(observations))
                    .filter(observation -> !observation.isNull() && !observation.isMissingNode())
                    .map(observation -> observation.isTextual() ? observation.asText() : observation.toString())
                    .filter(observation -> !observation.isBlank())
                    .forEach(entity.observations::add);
            return true;
        }
        if (hasText(node, "from") && hasText(node, "to") && hasText(node, "relationType")) {
            entity(name(node, "from"))
                    .relations
                    .add(new Relation(node.path("relationType").asText(), name(node, "to")));
            return true;
        }
        return false;
    }

    /** Spellings that nobody can tell apart name one entity. */
    private static String name(JsonNode node, String key) {
        return Text.normalize(Text.oneLine(node.path(key).asText()), Normalizer.Form.NFC);
    }

    private static boolean hasText(JsonNode node, String key) {
        return !node.path(key).asText("").isBlank();
    }

    private Entity entity(String name) {
        return entities.computeIfAbsent(name, _ -> new Entity());
    }

    /** Names may differ only in case, or hold characters that end a link; such an entity is linked by an alias. */
    private void nameEntities() {
        Set<String> used = new HashSet<>();
        Comparator<String> plainFirst =
                Comparator.comparing(name -> !VaultNames.fit(name).equals(name));
        Stream<String> targets = entities.values().stream()
                .flatMap(entity -> entity.relations.stream())
                .map(Relation::to);
        for (String name : Stream.concat(entities.keySet().stream().sorted(plainFirst), targets)
                .distinct()
                .toList()) {
            String plain = VaultNames.fit(name);
            boolean isFree = !entities.containsKey(name) || used.add(Text.fold(plain));
            linkNames.put(name, isFree ? plain : VaultNames.marked(plain, name));
        }
        for (String name : entities.keySet()) {
            String shown = Secrets.find(name).isEmpty() ? linkNames.get(name) : "entity " + Hashes.hex(name);
            namesByPath.put(FileNames.stem(file.toString()) + "#" + shown, name);
        }
    }
}
