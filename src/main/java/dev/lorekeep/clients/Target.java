package dev.lorekeep.clients;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Project;
import dev.lorekeep.system.Installation;
import dev.lorekeep.system.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The memory that a client is wired to. Each has a server name of its own, so that both can stand side by side. */
public sealed interface Target {
    String LOCAL = "lorekeep";
    String TEAM = "lorekeep-team";

    String server();

    /** The store on this machine. Its home is null if it is the default. */
    record Local(Path launcher, @Nullable Path home) implements Target {
        public static Local of(Settings settings) {
            boolean isUsual = settings.home().equals(settings.path("~/.lorekeep"));
            return new Local(Installation.launcher(), isUsual ? null : settings.home());
        }

        @Override
        public String server() {
            return LOCAL;
        }
    }

    record Team(
            String url, @Nullable String clientId, @Nullable Project project) implements Target {
        /** Takes the server's address with or without {@code /mcp}. */
        public static Team at(String typed, @Nullable String clientId, @Nullable Project project) {
            URI url;
            try {
                url = new URI(typed.strip().replaceFirst("(/mcp)?/*$", "/mcp")).parseServerAuthority();
            } catch (URISyntaxException e) {
                throw ErrorCode.INVALID.because("--url is an address like https://memory.example.com", e);
            }
            boolean isLoopback = Set.of("localhost", "127.0.0.1", "[::1]").contains(String.valueOf(url.getHost()));
            String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
            if (url.getHost() == null || !(scheme.equals("https") || (scheme.equals("http") && isLoopback))) {
                throw ErrorCode.INVALID.because(
                        "--url must start with https://, since tokens and prompts travel over it");
            }
            if (url.getUserInfo() != null || url.getQuery() != null || url.getFragment() != null) {
                throw ErrorCode.INVALID.because(
                        "--url takes no user, password or query; the client signs in by itself");
            }
            return new Team(url.toString(), clientId, project);
        }

        @Override
        public String server() {
            return TEAM;
        }
    }
}
