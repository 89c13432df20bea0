package dev.lorekeep.sync;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Limits;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Settings;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jgit.transport.URIish;
import org.jspecify.annotations.Nullable;

/** Where a remote is. A user name and password in an HTTP address are held apart, so that it can be shown. */
final class Address {
    enum Kind {
        HTTP,
        SSH,
        FOLDER
    }

    private static final int LONGEST = 2_000;

    private final Kind kind;
    private final URIish uri;
    private final String shown;
    private final @Nullable String user;
    private final @Nullable String password;

    private Address(Kind kind, URIish uri, String shown, @Nullable String user, @Nullable String password) {
        this.kind = kind;
        this.uri = uri;
        this.shown = shown;
        this.user = user;
        this.password = password;
    }

    /** The reason for a refusal never repeats the address, which may hold a token. */
    static Address parse(String typed, Settings settings) {
        Limits.checkLength("the remote's address", typed, LONGEST);
        URIish uri;
        try {
            uri = new URIish(typed);
        } catch (URISyntaxException | NumberFormatException e) {
            throw unusable();
        }
        String scheme = Objects.requireNonNullElse(uri.getScheme(), uri.getHost() == null ? "file" : "ssh")
                .toLowerCase(Locale.ROOT);
        boolean readsAsOption = Stream.of(uri.getHost(), uri.getUser(), uri.getPath())
                .anyMatch(part -> part != null && part.startsWith("-"));
        if (readsAsOption
                || uri.getPath() == null
                || typed.matches("\\w+::.*")
                || typed.chars().anyMatch(Character::isISOControl)) {
            throw unusable();
        }
        return switch (scheme) {
            case "file" -> {
                Path folder = settings.path(uri.getScheme() == null ? typed : uri.getPath());
                yield new Address(Kind.FOLDER, new URIish().setPath(folder.toString()), folder.toString(), null, null);
            }
            case "ssh" -> {
                if (uri.getHost() == null || uri.getPass() != null) {
                    throw unusable();
                }
                yield new Address(Kind.SSH, uri, typed, null, null);
            }
            case "http", "https" -> {
                if (uri.getHost() == null || uri.getPath().matches(".*[?@].*")) {
                    throw unusable();
                }
                URIish bare = uri.setScheme(scheme).setUser(null).setPass(null);
                yield new Address(Kind.HTTP, bare, bare.toString(), uri.getUser(), uri.getPass());
            }
            default -> throw unusable();
        };
    }

    Kind kind() {
        return kind;
    }

    URIish uri() {
        return uri;
    }

    @Nullable
    String user() {
        return user;
    }

    @Nullable
    String password() {
        return password;
    }

    @Override
    public String toString() {
        return shown;
    }

    private static LorekeepException unusable() {
        return ErrorCode.INVALID.because(
                "a remote is an address like https://host/you/notes.git or git@host:you/notes.git, or the path of a bare repository");
    }
}
