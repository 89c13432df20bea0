package dev.lorekeep.embedding;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Hashes;
import dev.lorekeep.system.Installation;
import dev.lorekeep.system.Settings;
import dev.lorekeep.system.Tasks;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The configured embedding model, which is loaded in the background when it is first wanted. */
public final class Model implements AutoCloseable {
    private static final String BUNDLED = "all-MiniLM-L6-v2";
    private static final Duration QUERY_PATIENCE = Duration.ofSeconds(4);

    private final String name;
    private final boolean isLocal;
    private final String fingerprint;
    private final String queryPrefix;
    private final String passagePrefix;
    private final Tasks.Task<Embedder> loader;
    private @Nullable CompletableFuture<Embedder> loaded;

    private Model(String name, String identity, Settings settings, Tasks.Task<Embedder> loader) {
        this.name = name;
        this.loader = loader;
        isLocal = settings.get(Settings.Key.EMBEDDING_URL).isEmpty();
        queryPrefix = settings.get(Settings.Key.EMBEDDING_QUERY_PREFIX)
                .map(prefix -> prefix + " ")
                .orElse("");
        passagePrefix = settings.get(Settings.Key.EMBEDDING_PASSAGE_PREFIX)
                .map(prefix -> prefix + " ")
                .orElse("");
        fingerprint = Hashes.hex(identity + "\n" + passagePrefix);
    }

    /** Empty when the user has switched search by meaning off. */
    public static Optional<Model> configured(Settings settings) {
        if (settings.choice(Settings.Key.EMBEDDING, "on", "off").equals("off")) {
            return Optional.empty();
        }
        Optional<Endpoint> endpoint = Endpoint.configured(
                settings, Settings.Key.EMBEDDING_URL, Settings.Key.EMBEDDING_MODEL, Settings.Key.EMBEDDING_KEY);
        Optional<Path> folder = settings.get(Settings.Key.EMBEDDING_FOLDER).map(settings::path);
        if (endpoint.isPresent() && folder.isPresent()) {
            throw ErrorCode.INVALID.because("set either embedding.url or embedding.folder, not both");
        }
        if (endpoint.isPresent()) {
            return Optional.of(remote(endpoint.get(), settings));
        }
        if (folder.isPresent()) {
            File file = find(folder.get(), ".onnx")
                    .map(Path::toFile)
                    .orElse(folder.get().toFile());
            String identity = file + " " + file.length() + " " + file.lastModified();
            return Optional.of(new Model(folder.get().toString(), identity, settings, () -> load(folder.get())));
        }
        return Optional.of(new Model(
                BUNDLED, BUNDLED, settings, () -> load(Installation.bundle().resolve("model"))));
    }

    public String name() {
        return name;
    }

    /** Differs between any two models whose vectors must not be compared. */
    public String fingerprint() {
        return fingerprint;
    }

    /** Whether it runs in this process. */
    public boolean isLocal() {
        return isLocal;
    }

    public boolean knowsOnlyEnglish() {
        return name.equals(BUNDLED);
    }

    public synchronized CompletableFuture<Embedder> startLoading() {
        if (loaded == null) {
            loaded = Tasks.start(loader);
        }
        return loaded;
    }

    /** Waits for a load that is under way and lets none start: ONNX Runtime aborts a process that exits during one. */
    @Override
    public synchronized void close() {
        if (loaded == null) {
            loaded = CompletableFuture.failedFuture(new UncheckedIOException(new IOException("Lorekeep is closing")));
        }
        loaded.handle((_, _) -> true).join();
    }

    /** Whether a query takes milliseconds. */
    public synchronized boolean answersQuickly() {
        return isLocal && loaded != null && loaded.state() == Future.State.SUCCESS;
    }

    public Embedder embedder() throws IOException {
        return Tasks.await(startLoading());
    }

    /** Gives up on a slow endpoint, since keywords can answer without it. */
    public Embedding embedQuery(String query) throws IOException {
        Embedder embedder = embedder();
        Tasks.Task<Embedding> embedding =
                () -> embedder.embed(List.of(queryPrefix + query)).getFirst();
        if (isLocal) {
            return embedding.call();
        }
        return Tasks.await(Tasks.start(embedding)
                .orTimeout(QUERY_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure instanceof TimeoutException
                                ? new UncheckedIOException(new IOException("the endpoint is too slow to answer"))
                                : failure)));
    }

    public List<Embedding> embedPassages(List<String> passages) throws IOException {
        return embedder()
                .embed(passages.stream().map(passage -> passagePrefix + passage).toList());
    }

    /** Where the query starts in the text that its tokens' offsets refer to. */
    public int queryOffset() {
        return queryPrefix.length();
    }

    private static Model remote(Endpoint endpoint, Settings settings) {
        if (endpoint.model() == null) {
            throw ErrorCode.INVALID.because("embedding.url needs embedding.model, the name of a model that it serves");
        }
        String name = endpoint.model() + " at " + endpoint.url().getHost();
        return new Model(name, endpoint.url() + " " + endpoint.model(), settings, () -> new RemoteEmbedder(endpoint));
    }

    private static Embedder load(Path folder) throws IOException {
        Optional<Path> model = find(folder, ".onnx");
        Optional<Path> tokenizer = find(folder, "tokenizer.json");
        if (model.isEmpty() || tokenizer.isEmpty()) {
            throw new IOException(folder + " does not hold an .onnx file and a tokenizer.json");
        }
        return new OnnxEmbedder(model.get(), tokenizer.get());
    }

    /** Hugging Face keeps the model in a subfolder named onnx. */
    private static Optional<Path> find(Path folder, String ending) {
        return Stream.of(folder, folder.resolve("onnx"))
                .map(place -> place.toFile().listFiles((_, name) -> name.endsWith(ending)))
                .flatMap(files ->
                        files == null ? Stream.empty() : Arrays.stream(files).sorted())
                .map(File::toPath)
                .findFirst();
    }
}
