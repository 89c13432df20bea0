package dev.lorekeep.hooks;

import dev.lorekeep.memory.Access;
import dev.lorekeep.memory.Caller;
import dev.lorekeep.memory.ContextRequest;
import dev.lorekeep.memory.ContextResult;
import dev.lorekeep.memory.Contexts;
import dev.lorekeep.memory.Errand;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Session;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import dev.lorekeep.slim.Placer;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What a hook adds to a conversation. It is the same through the running server and as a command, and keeps no prompt. */
public final class Recall {
    private static final Logger LOG = Logger.getLogger(Recall.class);
    private static final int OVERVIEW_CHARACTERS = 2_500;
    private static final String OVERVIEW = "overview";

    private final Access access;
    private final HookInput input;
    private final Session session;

    private Recall(Access access, HookInput input) {
        this.access = access;
        this.input = input;
        session = new Session(access, input.session());
    }

    /**
     * Gives the text to add, and never fails.
     *
     * @param missedStart whether no hook can run as the conversation starts, so that its first prompt stands in
     */
    public static Uni<String> at(Event event, Memory memory, Caller caller, HookInput input, boolean missedStart) {
        // Only a server on the client's machine has a folder, and so may be told of another.
        Path folder = caller.folder() == null || input.folder() == null ? caller.folder() : input.folder();
        return memory.read(caller.in(folder), Errand.of(access -> {
                    Recall recall = new Recall(access, input);
                    return event == Event.START ? recall.atStart() : recall.atPrompt(folder, missedStart);
                }))
                .onFailure()
                .recoverWithItem(failure -> {
                    LOG.debugf(
                            "The %s hook adds nothing: %s",
                            event.label(), failure.getClass().getSimpleName());
                    return "";
                });
    }

    private String atStart() throws IOException {
        return session.start(input.source(), input.isEmptied()) ? overview(session.isFirstTime(OVERVIEW)) : "";
    }

    private String atPrompt(@Nullable Path folder, boolean missedStart) throws IOException {
        String prompt = input.prompt();
        if (prompt == null) {
            return "";
        }
        session.goOn();
        // This can be slow, and a hook that runs out of time must not have marked notes as given.
        String section = folder == null ? "" : movedSection(folder, Text.head(prompt, Limits.QUERY_CHARACTERS));
        return join(
                missedStart && session.isFirstTime(OVERVIEW) ? overview(true) : "",
                context(prompt, null).text(),
                section);
    }

    /** A resumed conversation hears only of notes that it has not seen. */
    private String overview(boolean isFirst) throws IOException {
        ContextResult overview = context(null, OVERVIEW_CHARACTERS);
        Optional<String> notice = access.workspace().sync().notice().map(line -> "Lorekeep reports: " + line);
        return isFirst || !overview.ids().isEmpty() ? join(notice.orElse(""), overview.text()) : "";
    }

    private ContextResult context(@Nullable String task, @Nullable Integer characters) throws IOException {
        return new Contexts(access).context(new ContextRequest(task, null, characters, input.session(), null, null));
    }

    /** A failure here must not cost the notes. */
    private String movedSection(Path folder, String prompt) {
        try {
            return Placer.place(access.workspace(), folder, prompt, this::isFirstTime);
        } catch (IOException | RuntimeException e) {
            LOG.debugf("No moved section is placed: %s", e.getClass().getSimpleName());
            return "";
        }
    }

    private boolean isFirstTime(String mark) {
        try {
            return session.isFirstTime(mark);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String join(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
    }
}
