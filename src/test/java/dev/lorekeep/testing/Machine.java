package dev.lorekeep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.Json;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Operation;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.note.Note;
import dev.lorekeep.search.Filter;
import dev.lorekeep.search.NoteEntry;
import dev.lorekeep.store.History;
import dev.lorekeep.store.Version;
import dev.lorekeep.sync.Sync;
import dev.lorekeep.system.Settings;
import dev.lorekeep.upkeep.Indexing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One machine's memory inside the test's own process, for tests that take thousands of steps. */
public final class Machine implements AutoCloseable {
    private static final Caller CALLER = new Caller("test", null, null, false);

    private final Settings settings;
    private final boolean isEncrypted;
    private final Clock clock;
    private Memory memory;

    /** Every other seed has encrypted stores. */
    public Machine(Path home, Clock clock, long seed) {
        settings = Encrypted.settings(home);
        isEncrypted = seed % 2 == 0;
        if (isEncrypted) {
            Encrypted.create(home, clock);
        }
        this.clock = clock;
        memory = new Memory(settings, clock, Workspace.Mode.COMMAND);
    }

    /** Those that the system property {@code seed} lists, or else from 1 up to {@code seeds} or to this many. */
    public static LongStream seeds(int usual) {
        String chosen = System.getProperty("seed");
        return chosen == null
                ? LongStream.rangeClosed(1, Integer.getInteger("seeds", usual))
                : Stream.of(chosen.split(",", -1)).mapToLong(Long::parseLong);
    }

    public Path notes() {
        return settings.notes();
    }

    /** The arguments are names and values in turn. */
    public JsonNode call(String tool, Object... arguments) {
        return Server.parse(Json.write(Operation.valueOf(tool.toUpperCase(Locale.ROOT))
                .call(memory, CALLER, Server.named(arguments))
                .await()
                .indefinitely()));
    }

    public <T> T upkeep(Memory.Job<T> job) {
        return memory.upkeep(job).await().indefinitely();
    }

    public Sync.Report sync() {
        return upkeep(workspace -> workspace.sync().now());
    }

    /** Every note that is not forgotten, by id. */
    public SortedMap<String, NoteEntry> entries() {
        SortedMap<String, NoteEntry> byId = new TreeMap<>();
        upkeep(workspace -> workspace.index().read(catalog -> catalog.all(Filter.everything())))
                .forEach(note -> assertThat(byId.put(note.id(), note))
                        .as("another note with this id")
                        .isNull());
        return byId;
    }

    public Note note(NoteEntry entry) {
        return upkeep(workspace -> workspace.note(entry.version()));
    }

    /** Null deletes the file. */
    public void byHand(Map<String, String> files) {
        upkeep(workspace -> {
            if (isEncrypted) {
                Encrypted.byHand(workspace.store(), files);
            } else {
                for (Map.Entry<String, String> edit : files.entrySet()) {
                    Path file = notes().resolve(edit.getKey());
                    Files.deleteIfExists(file);
                    if (edit.getValue() != null) {
                        UserTest.write(file, edit.getValue());
                    }
                }
            }
            return workspace.handEdits().adoptAll();
        });
    }

    /** The committed file, which in a plain store must also be the one in the folder. Empty if there is none. */
    public String file(String path) {
        return upkeep(workspace -> {
            History history = workspace.store().history();
            Version version = history.file(history.head(), path);
            String text = version == null ? "" : new String(history.read(version), UTF_8);
            if (version != null && !isEncrypted) {
                assertThat(notes().resolve(path)).hasContent(text);
            }
            return text;
        });
    }

    public void reindex() {
        upkeep(workspace -> Indexing.rebuild(workspace, (_, _, _) -> {}));
    }

    public void restart() throws IOException {
        memory.close();
        memory = new Memory(settings, clock, Workspace.Mode.COMMAND);
    }

    @Override
    public void close() throws IOException {
        memory.close();
    }
}
