package dev.lorekeep.postgres;

import com.pgvector.PGvector;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.lorekeep.embedding.Vector;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.note.Project;
import dev.lorekeep.search.VectorDatabase;
import dev.lorekeep.system.Tasks;
import io.quarkiverse.langchain4j.pgvector.PgVectorEmbeddingStore;
import io.quarkus.arc.Arc;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passages' vectors in pgvector. They are written and removed through the extension's store. Reading uses prepared
 * statements, since the store's search sends the query three times as text and gets every vector back, and since
 * some of its filters let other projects' rows through.
 */
public final class PostgresVectors implements VectorDatabase {
    private static final long EMBEDDING_TURN = 0x4c6f7265_00000001L;
    private static final String THROUGH_INDEX = "embedding <=> ?";
    // The index serves only an order by the bare operator.
    private static final String ROW_BY_ROW = "(embedding <=> ?) + 0";

    @FunctionalInterface
    private interface Rows {
        void take(long key, ResultSet row) throws SQLException;
    }

    private final Database database;

    public PostgresVectors(Database database) {
        this.database = database;
    }

    @Override
    public Map<Long, Float> nearest(String model, Vector query, @Nullable Set<Project> projects, int most)
            throws Unavailable {
        Map<Long, Float> found = nearestBy(THROUGH_INDEX, model, query, projects, most);
        // HNSW gives up after 20,000 rows, which may all be other projects'.
        return found.size() == most ? found : nearestBy(ROW_BY_ROW, model, query, projects, most);
    }

    private Map<Long, Float> nearestBy(
            String distance, String model, Vector query, @Nullable Set<Project> projects, int most) throws Unavailable {
        Map<Long, Float> nearest = new HashMap<>();
        String sql = "select embedding_id, " + distance + " as distance from " + database.table() + " where model = ?"
                + (projects == null ? "" : " and project = any(?)") + " order by distance limit " + most;
        List<Object> values = new ArrayList<>(List.of(new PGvector(floats(query)), model));
        if (projects != null) {
            values.add(projects.stream().map(Project::name).toArray(String[]::new));
        }
        select(sql, values, (key, row) -> nearest.put(key, 1 - row.getFloat(2)));
        return nearest;
    }

    @Override
    public Map<Long, long[]> signsOf(String model, Collection<Long> keys) throws Unavailable {
        Map<Long, long[]> found = new HashMap<>();
        select(
                "select embedding_id, text from " + database.table() + " where embedding_id = any(?)",
                Collections.singletonList(ids(model, keys)),
                (key, row) -> {
                    LongBuffer stored = ByteBuffer.wrap(Base64.getDecoder().decode(row.getBytes(2)))
                            .asLongBuffer();
                    long[] signs = new long[stored.remaining()];
                    stored.get(signs);
                    found.put(key, signs);
                });
        return found;
    }

    @Override
    public Set<Long> among(String model, Collection<Long> keys) throws Unavailable {
        Set<Long> found = new HashSet<>();
        select(
                "select embedding_id from " + database.table() + " where embedding_id = any(?)",
                Collections.singletonList(ids(model, keys)),
                (key, _) -> found.add(key));
        return found;
    }

    @Override
    public Map<Long, Boolean> keys(String model) throws Unavailable {
        Map<Long, Boolean> found = new HashMap<>();
        select(
                "select embedding_id, added_at < now() - interval '5 minutes' from " + database.table()
                        + " where model = ?",
                List.of(model),
                (key, row) -> found.put(key, row.getBoolean(2)));
        return found;
    }

    @Override
    public void add(String model, List<Entry> entries) throws Unavailable {
        if (entries.getFirst().vector().dimensions() != database.dimensions()) {
            throw new Unavailable(
                    "set database.dimensions to " + entries.getFirst().vector().dimensions()
                            + ", the size of this model's vectors",
                    null);
        }
        throughStore(store -> store.addAll(
                entries.stream().map(entry -> id(model, entry.key()).toString()).toList(),
                entries.stream()
                        .map(entry -> Embedding.from(floats(entry.vector())))
                        .toList(),
                entries.stream()
                        .map(entry -> TextSegment.from(
                                encoded(entry.signs()),
                                Metadata.from(Map.of(
                                        "model",
                                        model,
                                        "project",
                                        entry.project().name()))))
                        .toList()));
    }

    @Override
    public void remove(String model, Collection<Long> keys) throws Unavailable {
        if (!keys.isEmpty()) {
            throughStore(store -> store.removeAll(
                    Stream.of(ids(model, keys)).map(UUID::toString).toList()));
        }
    }

    @Override
    public void removeOtherModels(String model) throws Unavailable {
        database.call(connection -> {
            try (PreparedStatement statement =
                    connection.prepareStatement("delete from " + database.table() + " where model <> ?")) {
                statement.setString(1, model);
                return statement.executeUpdate();
            }
        });
    }

    @Override
    public int inTurn(Tasks.Task<Integer> work) throws IOException {
        try (Turn turn = Turn.tryTake(database, EMBEDDING_TURN)) {
            return turn.isHeld() ? work.call() : -1;
        }
    }

    private void select(String sql, List<?> values, Rows rows) throws Unavailable {
        database.call(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < values.size(); i++) {
                    statement.setObject(
                            i + 1,
                            values.get(i) instanceof UUID[] ids
                                    ? connection.createArrayOf("uuid", ids)
                                    : values.get(i));
                }
                ResultSet row = statement.executeQuery();
                while (row.next()) {
                    rows.take(row.getObject(1, UUID.class).getLeastSignificantBits(), row);
                }
                return true;
            }
        });
    }

    private void throughStore(Consumer<PgVectorEmbeddingStore> change) throws Unavailable {
        database.call(_ -> {
            change.accept(Arc.container().instance(PgVectorEmbeddingStore.class).get());
            return true;
        });
    }

    private static UUID[] ids(String model, Collection<Long> keys) {
        long prefix = Hashes.number(model);
        return keys.stream().map(key -> new UUID(prefix, key)).toArray(UUID[]::new);
    }

    private static UUID id(String model, long key) {
        return ids(model, List.of(key))[0];
    }

    private static float[] floats(Vector vector) {
        float[] values = new float[vector.dimensions()];
        for (int i = 0; i < values.length; i++) {
            values[i] = vector.get(i);
        }
        return values;
    }

    private static String encoded(LongBuffer signs) {
        ByteBuffer bytes = ByteBuffer.allocate(signs.remaining() * Long.BYTES);
        bytes.asLongBuffer().put(signs.duplicate());
        return Base64.getEncoder().encodeToString(bytes.array());
    }
}
