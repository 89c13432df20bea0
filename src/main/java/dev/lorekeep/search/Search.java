package dev.lorekeep.search;

import dev.lorekeep.embedding.Embedding;
import dev.lorekeep.embedding.Model;
import dev.lorekeep.embedding.Reranker;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Finds notes by keywords and by meaning. When the model fails, keywords answer and the result says so. */
public final class Search implements AutoCloseable {
    private static final int RERANKED = 20;

    /**
     * The best notes first.
     *
     * @param pending how many of the notes searched still await their vectors
     */
    public record Findings(
            List<Hit> hits, int pending, @Nullable String notice) {}

    /** The parts that exist only while search by meaning is on. */
    private record Semantic(Model model, Vectors vectors, Backlog backlog) {}

    /** What the model made of a query. Both are null where it was not asked. */
    private record Answer(
            @Nullable Embedding embedding, @Nullable String failure) {}

    private final Path folder;
    private final NoteIndex index;
    private final Clock clock;
    private final @Nullable Semantic semantic;
    private final @Nullable Reranker reranker;

    public Search(
            Path folder,
            NoteIndex index,
            @Nullable Model model,
            @Nullable VectorDatabase database,
            @Nullable Reranker reranker,
            Clock clock) {
        this.folder = folder;
        this.index = index;
        this.reranker = reranker;
        this.clock = clock;
        if (model == null) {
            semantic = null;
        } else {
            Vectors vectors = database == null
                    ? new LocalVectors(folder, index.medium(), model)
                    : new SharedVectors(database, model);
            semantic = new Semantic(model, vectors, new Backlog(index, vectors, model));
        }
    }

    /** Empty when search by meaning is off. */
    public Optional<Backlog> backlog() {
        return Optional.ofNullable(semantic).map(Semantic::backlog);
    }

    public Findings find(String text, Filter filter, int limit) throws IOException {
        Query query = new Query(text, ZonedDateTime.now(clock));
        if (query.terms().isEmpty()) {
            return new Findings(List.of(), pending(filter), null);
        }
        if (reranker == null) {
            return rank(query, filter, limit);
        }
        return rerank(reranker, text, rank(query, filter, Math.max(limit, RERANKED)), limit);
    }

    public int pending(Filter filter) throws IOException {
        return semantic == null
                ? 0
                : index.read(catalog -> semantic.vectors()
                        .read(catalog.table(), view -> view.rows().notesAwaiting(catalog.matching(filter))));
    }

    /** See {@link PooledSigns}. Empty when search by meaning is off or out of reach. */
    public Map<String, long[]> pooledSigns(Filter filter) throws IOException {
        try {
            return semantic == null
                    ? Map.of()
                    : index.read(catalog -> semantic.vectors()
                            .read(catalog.table(), vectors -> PooledSigns.of(catalog, filter, vectors)));
        } catch (VectorDatabase.Unavailable e) {
            return Map.of();
        }
    }

    /** Throws away the vectors of the model in use, so that they are made again. */
    public void clearVectors() throws IOException {
        if (semantic != null) {
            semantic.vectors().clear();
        }
    }

    /** Leaves nothing in the index's folder that is not of the store as it now is, in any format or for any model. */
    public void eraseWhatIsGone() throws IOException {
        index.rebuild();
        if (semantic != null) {
            semantic.vectors().eraseAllBut(index);
        }
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.filter(Files::isDirectory).toList()) {
                boolean isDerived = entry.getFileName().toString().matches("(catalog|vectors)-.*");
                if (isDerived
                        && !entry.endsWith(IndexFolder.FORMAT)
                        && (semantic == null || !entry.endsWith(LocalVectors.folderName(semantic.model())))) {
                    IOUtils.rm(entry);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (semantic != null) {
            semantic.backlog().close();
            semantic.vectors().close();
        }
    }

    private Findings rank(Query query, Filter filter, int limit) throws IOException {
        if (semantic == null) {
            return index.read(
                    catalog -> new Findings(new Retrieval(catalog, query, filter, limit).byKeywords(), 0, null));
        }
        Model model = semantic.model();
        if (model.isLocal() && semantic.vectors() instanceof LocalVectors) {
            semantic.backlog().finishFewAtStart();
        }
        // With no vectors to compare, there is no reason to wait for the model.
        Centre centre = semantic.vectors().centre().orElse(null);
        boolean isForeign = model.knowsOnlyEnglish() && Language.isInAnotherScript(query.words());
        boolean isQuick = model.answersQuickly();
        CompletableFuture<Answer> answer = centre != null && !isForeign
                ? Tasks.start(() -> ask(model, centre, query))
                : CompletableFuture.completedFuture(
                        new Answer(null, centre == null ? semantic.backlog().failure() : null));
        if (!isQuick) {
            answer.join(); // rather than while holding the index, where writes would wait too
        }
        return index.read(catalog -> {
            Retrieval retrieval = new Retrieval(catalog, query, filter, limit);
            Answer answered = Tasks.await(answer);
            return semantic.vectors().read(catalog.table(), vectors -> {
                Embedding embedding = answered.embedding();
                String failure = answered.failure();
                List<Hit> hits;
                try {
                    hits = embedding == null ? retrieval.byKeywords() : retrieval.byMeaning(model, embedding, vectors);
                } catch (VectorDatabase.Unavailable e) {
                    hits = retrieval.byKeywords();
                    failure = e.getMessage();
                }
                int pending = retrieval.pending(vectors);
                return new Findings(hits, pending, notice(semantic, failure, pending));
            });
        });
    }

    private static Answer ask(Model model, Centre centre, Query query) {
        try {
            Embedding embedding = model.embedQuery(query.text());
            centre.check(embedding);
            return new Answer(embedding, null);
        } catch (IOException e) {
            return new Answer(null, String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable String notice(Semantic parts, @Nullable String queryFailure, int pending) {
        String failure = queryFailure == null && pending > 0 ? parts.backlog().failure() : queryFailure;
        String effect = queryFailure == null ? "New notes are found by keywords alone" : "Searching by keywords alone";
        String cause = parts.vectors() instanceof SharedVectors
                ? ""
                : "the model " + parts.model().name() + " is unavailable: ";
        return failure == null ? null : effect + ", since " + cause + failure;
    }

    private static Findings rerank(Reranker reranker, String query, Findings findings, int limit) {
        List<Hit> hits = findings.hits();
        if (hits.size() < 2) {
            return findings;
        }
        try {
            List<Double> scores = reranker.score(
                    query,
                    hits.stream()
                            .map(hit -> hit.note().title() + "\n" + hit.passage())
                            .toList());
            List<Hit> reordered = IntStream.range(0, hits.size())
                    .mapToObj(i -> hits.get(i).scored(scores.get(i)))
                    .sorted(Comparator.comparingDouble(Hit::score).reversed())
                    .limit(limit)
                    .toList();
            return new Findings(reordered, findings.pending(), findings.notice());
        } catch (IOException e) {
            String notice =
                    findings.notice() != null ? findings.notice() : "Results are not reranked: " + e.getMessage();
            return new Findings(hits.stream().limit(limit).toList(), findings.pending(), notice);
        }
    }
}
