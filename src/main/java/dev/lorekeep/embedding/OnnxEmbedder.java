package dev.lorekeep.embedding;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.lorekeep.system.Installation;
import dev.lorekeep.system.Tasks;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A BERT-style model run in this process. It is never unloaded, so a run may outlast the store that asked for it. */
final class OnnxEmbedder implements Embedder {
    private static final int MOST_TOKENS = 256;
    private static final int MOST_THREADS = 8;

    // Native code that is still running when the process exits makes it abort.
    private static final ReadWriteLock UNTIL_EXIT = new ReentrantReadWriteLock();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(UNTIL_EXIT.writeLock()::lock));
    }

    private final OrtEnvironment runtime;
    private final OrtSession session;
    private final Set<String> inputNames;
    private final WordPiece tokenizer;

    OnnxEmbedder(Path model, Path tokenizerFile) throws IOException {
        CompletableFuture<WordPiece> vocabulary = Tasks.start(() -> WordPiece.read(tokenizerFile));
        try {
            useUnpackedLibraries();
            runtime = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR);
            runtime.setTelemetry(false);
            try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
                // More threads for one text are slower whenever another core is busy.
                options.setIntraOpNumThreads(1);

                session = runtime.createSession(model.toString(), options);
            }
        } catch (OrtException | LinkageError e) {
            throw new IOException("ONNX Runtime cannot load it here: " + e.getMessage(), e);
        }
        inputNames = session.getInputNames();
        tokenizer = Tasks.await(vocabulary);
    }

    /** One text a run: a batch is no faster, and quantisation would make a vector depend on its companions. */
    @Override
    public List<Embedding> embed(List<String> texts) throws IOException {
        List<Embedding> embeddings = new ArrayList<>();
        for (String text : texts) {
            UNTIL_EXIT.readLock().lock();
            try {
                embeddings.add(run(tokenizer.split(text, MOST_TOKENS)));
            } catch (OrtException e) {
                throw new IOException("the model failed: " + e.getMessage(), e);
            } finally {
                UNTIL_EXIT.readLock().unlock();
            }
        }
        return embeddings;
    }

    @Override
    public int batchSize() {
        return 1;
    }

    @Override
    public int parallelism() {
        return Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
    }

    private Embedding run(List<WordPiece.Piece> pieces) throws OrtException, IOException {
        Map<String, OnnxTensor> inputs = new HashMap<>();
        try {
            for (String name : inputNames) {
                long[] values = new long[pieces.size()];
                if (name.equals("input_ids")) {
                    Arrays.setAll(values, i -> pieces.get(i).id());
                } else if (name.equals("attention_mask")) {
                    Arrays.fill(values, 1);
                }
                inputs.put(
                        name, OnnxTensor.createTensor(runtime, LongBuffer.wrap(values), new long[] {1, values.length}));
            }
            try (OrtSession.Result result = session.run(inputs)) {
                if (!(result.get(0) instanceof OnnxTensor output)
                        || output.getInfo().getShape().length != 3) {
                    throw new IOException("the model's first output is not a vector for each token");
                }
                return pool(pieces, output.getFloatBuffer());
            }
        } finally {
            inputs.values().forEach(OnnxTensor::close);
        }
    }

    private static Embedding pool(List<WordPiece.Piece> pieces, FloatBuffer output) {
        int dimensions = output.remaining() / pieces.size();
        List<Vector> all = new ArrayList<>();
        List<Embedding.Token> tokens = new ArrayList<>();
        for (WordPiece.Piece piece : pieces) {
            float[] values = new float[dimensions];
            output.get(values);
            Vector vector = new Vector(values);
            all.add(vector);
            if (piece.isWord()) {
                tokens.add(new Embedding.Token(piece.id(), piece.offset(), vector.unit(), vector.length()));
            }
        }
        return new Embedding(Vector.mean(all).unit(), tokens);
    }

    private static void useUnpackedLibraries() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String system = os.contains("mac") ? "osx" : os.contains("win") ? "win" : "linux";
        String processor = System.getProperty("os.arch").replaceAll("amd64|x86_64", "x64");
        Path libraries = Installation.bundle().resolve("ai/onnxruntime/native/" + system + "-" + processor);
        if (Files.isDirectory(libraries)) {
            System.setProperty("onnxruntime.native.path", libraries.toString());
        }
    }
}
