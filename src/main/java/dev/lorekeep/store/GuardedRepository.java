package dev.lorekeep.store;

import dev.lorekeep.system.Disk;
import java.io.IOException;
import java.io.InputStream;
import org.eclipse.jgit.internal.storage.file.FileRepository;
import org.eclipse.jgit.internal.storage.file.ObjectDirectoryPackParser;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.PackParser;
import org.jspecify.annotations.Nullable;

/** A repository whose fetches refuse an object that could exhaust the memory, and note the pack that they leave. */
final class GuardedRepository extends FileRepository {
    private static final long LARGEST_OBJECT =
            Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 5);

    GuardedRepository(FileRepositoryBuilder builder) throws IOException {
        super(builder);
    }

    @Override
    public ObjectInserter newObjectInserter() {
        ObjectInserter plain = super.newObjectInserter();
        return new ObjectInserter.Filter() {
            private @Nullable ObjectDirectoryPackParser parser;

            @Override
            protected ObjectInserter delegate() {
                return plain;
            }

            @Override
            public PackParser newPackParser(InputStream in) throws IOException {
                parser = (ObjectDirectoryPackParser) plain.newPackParser(in);
                parser.setMaxObjectSizeLimit(LARGEST_OBJECT);
                return parser;
            }

            @Override
            public void flush() throws IOException {
                plain.flush();
                if (parser != null && parser.getPack() != null) {
                    Disk.flushFolder(getObjectDatabase().getPackDirectory().toPath());
                    new ReceivedPacks(getDirectory().toPath())
                            .add(parser.getPack().getPackName());
                }
            }
        };
    }
}
