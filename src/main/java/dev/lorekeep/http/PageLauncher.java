package dev.lorekeep.http;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.security.MessageDigest;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What {@code lorekeep ui} does: finds this store's server or starts one, and has a browser sign in to it. */
public final class PageLauncher {
    private static final String HOST = "127.0.0.1";
    private static final int PORTS_TRIED = 20;
    private static final int PATIENCE_MILLIS = 3_000;

    private final Settings settings;
    private final Passes passes;
    private final boolean opensBrowser;

    public PageLauncher(Settings settings, boolean opensBrowser) throws IOException {
        this.settings = settings;
        this.opensBrowser = opensBrowser;
        passes = new TokenDoor(settings).passes();
    }

    /** Returns at once if the server was running already, and otherwise when it has stopped. */
    public void launch(@Nullable Integer chosenPort) throws IOException {
        int first = chosenPort == null ? WebServer.usualPort(settings, false) : chosenPort;
        int last = chosenPort == null ? Math.min(first + PORTS_TRIED, 65_535) : first;
        for (int port = first; port <= last; port++) {
            if (isFree(port)) {
                WebServer.start(settings, false, HOST, port, address -> {
                    System.out.println("Lorekeep is serving your notes at " + address + " until you press Ctrl+C.");
                    open(address);
                });
                return;
            }
            if (isOurs(port)) {
                System.out.println("Lorekeep is already serving your notes at " + address(port) + ".");
                open(address(port));
                return;
            }
        }
        throw ErrorCode.UNAVAILABLE.because("port " + first + " is taken or not allowed; choose another with --port");
    }

    private void open(String address) {
        String link = address + BrowserDoor.SIGN_IN + "?ticket=";
        boolean isOpening = opensBrowser && new Browser(settings).open(link + passes.make(Passes.Kind.TICKET));
        System.out.println((isOpening ? "If no browser opens, use this link." : "Open this link in a browser.")
                + " It signs you in once, within ten minutes:\n\n  " + link + passes.make(Passes.Kind.TICKET) + "\n");
        if (!isOpening && settings.variable("SSH_CONNECTION").isPresent()) {
            int port = URI.create(address).getPort();
            System.out.println(
                    "From your own machine, first run: ssh -L " + port + ":" + HOST + ":" + port + " THIS_HOST");
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.ofLiteral(HOST), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    /** Whatever holds the port may be another user's program, so it is sent nothing secret. */
    private boolean isOurs(int port) {
        String challenge = UUID.randomUUID().toString();
        byte[] proof = Text.utf8(passes.proof(port, challenge));
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(address(port) + TicketDoor.PROOF + "?challenge=" + challenge)
                            .toURL()
                            .openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(PATIENCE_MILLIS);
            connection.setReadTimeout(PATIENCE_MILLIS);
            connection.setInstanceFollowRedirects(false);
            try (InputStream answer = connection.getInputStream()) {
                return MessageDigest.isEqual(proof, answer.readNBytes(proof.length));
            }
        } catch (IOException notOurs) {
            return false;
        }
    }

    private static String address(int port) {
        return "http://" + HOST + ":" + port;
    }
}
