package dev.lorekeep.search;

import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.embedding.Embedding;
import dev.lorekeep.embedding.Model;
import dev.lorekeep.note.Note;
import dev.lorekeep.note.Project;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.apache.lucene.index.MultiReader;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A few texts that are no notes, ranked just as notes are. Their rows are only in memory, and their vectors in a folder
 * of their own. Not thread-safe.
 */
public final class LooseTexts implements Closeable {
    private static final Logger LOG = Logger.getLogger(LooseTexts.class);
    /** Bounds the wait of one search. Keywords stand in for the rest until later searches reach them. */
    private static final int MOST_EMBEDDED_AT_ONCE = 64;
    /** A hook that runs out of time keeps these, so that the next one gets further. */
    private static final int SAVED_AT_ONCE = 16;

    public record Text(String title, String body) {}

    /**
     * A text that a search found.
     *
     * @param text its place among the texts given
     * @param passage the best one, on one line
     * @param help how clearly it helps; see {@link Helpfulness}
     */
    public record Match(int text, String passage, float score, float help) {}

    public record Term(String written, String stem) {}

    private final Table table = new Table(new MultiReader(), Position.START);
    private final BitSet notes = new BitSet();
    private final @Nullable Model model;
    private final @Nullable Vectors vectors;

    /** With no model, they are ranked by keywords alone. */
    public LooseTexts(List<Text> texts, Path folder, @Nullable StoreKey key, @Nullable Model model) throws IOException {
        this.model = model;
        vectors = model == null ? null : new LocalVectors(folder, Medium.of(key), model);
        for (Text text : texts) {
            List<Passage> passages = Passage.split(asNote(text));
            notes.set(table.size());
            table.add(new Row().number(Column.PASSAGES, passages.size()));
            passages.forEach(passage -> table.add(passage.row(false)));
        }
    }

    /** The words that keywords would match. */
    public static List<Term> terms(String text) {
        return Word.split(text).stream()
                .filter(word -> !word.isStopWord() && !word.isSymbol())
                .map(word -> new Term(word.text(), word.wholeTerm()))
                .toList();
    }

    /** Whether it is plainly in a language other than English. */
    public static boolean isForeign(String text) {
        List<Word> words = Word.split(text);
        return Language.isInAnotherScript(words) || Language.hasForeignGrammar(words);
    }

    /** Best first. When the model fails, keywords answer. */
    public List<Match> find(String text, ZonedDateTime now, int limit) throws IOException {
        Query query = new Query(text, now);
        if (query.terms().isEmpty() || notes.isEmpty()) {
            return List.of();
        }
        Keywords keywords = new Keywords(Corpus.ofToday(table), query);
        if (model != null && vectors != null && !(model.knowsOnlyEnglish() && isForeign(text))) {
            try {
                return byMeaning(model, vectors, query, keywords, limit);
            } catch (IOException e) {
                LOG.debugf("Ranking by keywords alone: %s", e.getMessage());
            }
        }
        return rank(query, keywords, null, limit);
    }

    @Override
    public void close() throws IOException {
        if (vectors != null) {
            vectors.close();
        }
    }

    private List<Match> byMeaning(Model model, Vectors vectors, Query query, Keywords keywords, int limit)
            throws IOException {
        Embedding embedding = model.embedQuery(query.text());
        embedLacking(model, vectors);
        return vectors.read(table, view -> {
            Centre centre = view.centre();
            if (centre == null) {
                return rank(query, keywords, null, limit);
            }
            centre.check(embedding);
            return rank(
                    query, keywords, new Meaning(query, embedding, model.queryOffset(), keywords, view, centre), limit);
        });
    }

    private void embedLacking(Model model, Vectors vectors) throws IOException {
        List<Passage> lacking = new ArrayList<>();
        for (int row : vectors.read(table, view -> view.rows().lacking()).stream()
                .limit(MOST_EMBEDDED_AT_ONCE)
                .toArray()) {
            lacking.add(Passage.of(table.values(row)));
        }
        for (List<Passage> batch :
                lacking.stream().gather(Gatherers.windowFixed(SAVED_AT_ONCE)).toList()) {
            List<Embedding> made =
                    model.embedPassages(batch.stream().map(Passage::forModel).toList());
            vectors.add(IntStream.range(0, made.size())
                    .mapToObj(i -> new Vectors.Made(batch.get(i).hash(), Project.GLOBAL, made.get(i)))
                    .toList());
        }
    }

    private List<Match> rank(Query query, Keywords keywords, @Nullable Meaning meaning, int limit) throws IOException {
        List<Match> matches = new ArrayList<>();
        Ranking ranking = new Ranking(table, notes, new Borrowed(table, notes, false), query, keywords, meaning);
        for (Ranking.Ranked ranked : ranking.best(limit)) {
            matches.add(new Match(
                    notes.get(0, ranked.note()).cardinality(),
                    Passage.of(table.values(ranked.passage())).text(),
                    ranked.signals().total(),
                    ranked.help()));
        }
        return matches;
    }

    private static Note asNote(Text text) {
        return new Note(
                null,
                text.title(),
                text.body(),
                null,
                null,
                List.of(),
                null,
                false,
                null,
                null,
                null,
                null,
                List.of(),
                List.of(),
                null,
                false,
                null,
                List.of());
    }
}
