package dev.lorekeep.memory;

import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import dev.lorekeep.store.Attribution;
import dev.lorekeep.store.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking, and from where.
 *
 * @param client the name that the history shows
 * @param project the current project, where a flag or setting names it
 * @param folder the client's folder, which otherwise decides the current project
 * @param user null where nobody signs in
 * @param confined whether nothing but the current project may be read or written
 */
public record Caller(
        String client,
        @Nullable String project,
        @Nullable Path folder,
        boolean confined,
        @Nullable User user) {
    public Caller {
        client = presentable(client, "unknown client");
    }

    public Caller(String client, @Nullable String project, @Nullable Path folder, boolean confined) {
        this(client, project, folder, confined, null);
    }

    public Caller in(@Nullable Path otherFolder) {
        return new Caller(client, project, otherFolder, confined, user);
    }

    Attribution attribution(Transaction transaction, String action, @Nullable String reason, @Nullable String change)
            throws IOException {
        return new Attribution(action, name(), transaction.now(), reason, change, user == null ? null : user.key());
    }

    /** As the history shows it. */
    String name() {
        return user == null ? client : presentable(user.name(), user.key()) + " via " + client;
    }

    private static String presentable(String given, String otherwise) {
        String name = Text.oneLine(Text.head(given, Limits.LABEL_CHARACTERS));
        return name.isEmpty() || Secrets.find(name).isPresent() ? otherwise : name;
    }
}
