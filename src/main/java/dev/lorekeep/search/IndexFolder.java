package dev.lorekeep.search;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.TermFrequencyAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LogByteSizeMergePolicy;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.Directory;
import org.jboss.logging.Logger;

/** The Lucene index on disk. Anyone may open it; only the holder of the lock on {@link #lockFile} may save to it. */
final class IndexFolder {
    private static final Logger LOG = Logger.getLogger(IndexFolder.class);
    static final String FORMAT = "catalog-3";
    private static final String STAMP = "stamp";
    private static final FieldType COUNTED_TERMS = new FieldType();

    static {
        COUNTED_TERMS.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
        COUNTED_TERMS.setOmitNorms(true);
        COUNTED_TERMS.freeze();
    }

    /**
     * The index as it was at one moment.
     *
     * @param stamp differs after every save, and is empty where there was no usable index
     * @param isDiscarded whether the next save replaces the index rather than adds to it
     */
    record Opened(Table table, IndexReader reader, String stamp, boolean isDiscarded) implements Closeable {
        @Override
        public void close() throws IOException {
            reader.close();
        }
    }

    private final Path folder;
    private final Medium medium;

    IndexFolder(Path index, Medium medium) {
        this.medium = medium;
        folder = index.resolve(FORMAT);
    }

    Path lockFile() {
        return folder.resolveSibling(FORMAT + ".lock");
    }

    /** A missing or damaged index opens as an empty one, which catching up then fills from Git. */
    Opened open() throws IOException {
        DirectoryReader reader = null;
        try {
            reader = DirectoryReader.open(directory());
            Map<String, String> saved = reader.getIndexCommit().getUserData();
            return new Opened(new Table(reader, Position.of(saved)), reader, saved.getOrDefault(STAMP, ""), false);
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            LOG.debugf("No usable index in %s: %s", folder, e);
            if (reader != null) {
                reader.close();
            }
            return empty("");
        }
    }

    Opened empty(String stampOfDiscarded) throws IOException {
        IndexReader nothing = new MultiReader();
        return new Opened(new Table(nothing, Position.START), nothing, stampOfDiscarded, true);
    }

    String stamp() throws IOException {
        try (Opened now = open()) {
            return now.stamp();
        }
    }

    void save(Table.Unsaved unsaved, boolean replace) throws IOException {
        Directory directory = directory();
        if (replace) {
            for (String file : directory.listAll()) {
                directory.deleteFile(file);
            }
        }
        // This policy merges only neighbouring segments, so rows keep their order.
        LogByteSizeMergePolicy merging = new LogByteSizeMergePolicy();
        merging.setMergeFactor(3);
        merging.setMinMergeMB(0.5);
        IndexWriterConfig config = new IndexWriterConfig(null)
                .setMergePolicy(merging)
                .setMergeScheduler(new SerialMergeScheduler())
                .setRAMBufferSizeMB(8);
        IndexWriter writer = new IndexWriter(directory, config);
        try {
            for (String key : unsaved.deletedKeys()) {
                writer.deleteDocuments(new Term(Postings.KEYS, key));
            }
            CountedTerms terms = new CountedTerms();
            for (Row row : unsaved.rows()) {
                writer.addDocument(document(row, terms));
            }
            Map<String, String> saved = new HashMap<>(unsaved.position().saved());
            saved.put(STAMP, Long.toHexString(ThreadLocalRandom.current().nextLong()));
            writer.setLiveCommitData(saved.entrySet());
            writer.close();
        } finally {
            // Closing commits, which after a failure would save rows without the position that they belong to.
            writer.rollback();
        }
    }

    /** Lucene's own lock is not needed, since {@link #lockFile} orders the writers. */
    private Directory directory() throws IOException {
        return medium.directory(folder);
    }

    private static List<IndexableField> document(Row row, CountedTerms terms) {
        List<IndexableField> fields = new ArrayList<>();
        row.keys.forEach(key -> fields.add(new StringField(Postings.KEYS, key, Field.Store.NO)));
        row.values.forEach((name, value) -> fields.add(new StoredField(name, value)));
        row.numbers.forEach((column, number) -> fields.add(new NumericDocValuesField(column.name(), number)));
        if (!row.terms.isEmpty()) {
            terms.remaining = row.terms.entrySet().iterator();
            fields.add(new Field(row.termsField(), terms, COUNTED_TERMS));
        }
        return fields;
    }

    private static final class CountedTerms extends TokenStream {
        private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
        private final TermFrequencyAttribute frequency = addAttribute(TermFrequencyAttribute.class);
        private Iterator<Map.Entry<String, Integer>> remaining = Collections.emptyIterator();

        @Override
        public boolean incrementToken() {
            if (!remaining.hasNext()) {
                return false;
            }
            Map.Entry<String, Integer> next = remaining.next();
            clearAttributes();
            term.append(next.getKey());
            frequency.setTermFrequency(next.getValue());
            return true;
        }
    }
}
