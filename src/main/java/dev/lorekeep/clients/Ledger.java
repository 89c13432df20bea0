package dev.lorekeep.clients;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What {@code install} has done, so that {@code uninstall} can leave what other clients share and put back what was there.
 *
 * @param originals for each file that was changed, the backup from before the first change, or "" if it was made
 * @param folders those that were made
 */
record Ledger(List<Wiring> wirings, Map<String, String> originals, Set<String> folders) {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /**
     * One client's tie to one server.
     *
     * @param root the project's folder, or "" for the user
     * @param entries the server's entry in each file that lists it, as it was left
     * @param guides the files with rules or the skill
     */
    record Wiring(String client, String root, String server, Map<String, JsonNode> entries, Set<String> guides) {
        boolean is(Client other, @Nullable Path otherRoot, String otherServer) {
            return client.equals(other.label())
                    && root.equals(Objects.toString(otherRoot, ""))
                    && server.equals(otherServer);
        }
    }

    static Ledger read(Places places) throws IOException {
        if (Files.notExists(file(places))) {
            return new Ledger(new ArrayList<>(), new TreeMap<>(), new TreeSet<>());
        }
        try {
            return MAPPER.readValue(file(places).toFile(), Ledger.class);
        } catch (JsonProcessingException e) {
            throw ErrorCode.INVALID.because(file(places) + " is damaged; delete it and run this again", e);
        }
    }

    void save(Places places) throws IOException {
        UserFile file = UserFile.read(file(places));
        String text = MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this);
        if (!text.equals(file.text())) {
            file.replace(text);
        }
    }

    Optional<Wiring> find(Client client, @Nullable Path root, String server) {
        return wirings.stream()
                .filter(wiring -> wiring.is(client, root, server))
                .findFirst();
    }

    /** The folders of the projects in which this client is wired, if they are still there. */
    List<Path> projectsOf(Client client, String server) {
        return wirings.stream()
                .filter(wiring -> wiring.client().equals(client.label())
                        && wiring.server().equals(server))
                .map(wiring -> Path.of(wiring.root()))
                .filter(root -> root.isAbsolute() && Files.isDirectory(root))
                .toList();
    }

    /** The file as it was before Lorekeep first changed it, or as it is where that is not known. */
    UserFile original(UserFile now) throws IOException {
        String backup = originals.get(now.real().toString());
        // A file with our name is ours even when the record is lost.
        if (backup == null ? now.real().endsWith("hooks/lorekeep.json") : backup.isEmpty()) {
            return new UserFile(now.real(), null);
        }
        return backup == null || Files.notExists(Path.of(backup)) ? now : UserFile.read(Path.of(backup));
    }

    private static Path file(Places places) {
        return places.state().resolve("clients.json");
    }
}
