package dev.lorekeep.store;

import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;

/**
 * How objects are kept in the repository. It is the store's one seam for encryption: all above it reads and makes plain
 * commits, trees and files, under the ids of their stored forms.
 */
interface Coding {
    Coding PLAIN = new Coding() {
        @Override
        public ObjectId insert(int type, byte[] plain, Sink sink) {
            return sink.add(type, plain);
        }

        @Override
        public ObjectReader reader(ObjectReader stored) {
            return stored;
        }

        @Override
        public String storedPath(String path) {
            return path;
        }

        @Override
        public String plainPath(String stored) {
            return stored;
        }
    };

    /** Takes an object as it is stored. */
    @FunctionalInterface
    interface Sink {
        ObjectId add(int type, byte[] stored);
    }

    /** The same object always gets the same id. */
    ObjectId insert(int type, byte[] plain, Sink sink);

    /** It fails with {@code invalid} on an object that this coding did not make. */
    ObjectReader reader(ObjectReader stored);

    /** Where the file of this path is in the notes folder. */
    String storedPath(String path);

    /** The reverse, as far as the names can be read. */
    String plainPath(String stored);
}
