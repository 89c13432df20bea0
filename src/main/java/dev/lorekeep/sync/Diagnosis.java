package dev.lorekeep.sync;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Secrets;
import dev.lorekeep.note.Text;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TooLargeObjectInPackException;

/** Turns what JGit, ssh or a server said into a cause and a remedy, with no credential in them. */
final class Diagnosis {
    private static final Pattern NOT_LET_IN = Pattern.compile(
            "(?i)not authorized|authentication is required|not permitted|permission denied|permission to \\S+ denied");
    private static final Pattern NO_REPOSITORY =
            Pattern.compile("(?i)not found|does not appear to be a git repository");

    private static final Pattern SHA_256 = Pattern.compile("ref advertisement line: '\\p{XDigit}{64} ");

    private final Address address;
    private final Programs programs;
    private final Credentials credentials;

    Diagnosis(Address address, Programs programs, Credentials credentials) {
        this.address = address;
        this.programs = programs;
        this.credentials = credentials;
    }

    /** The cause is left behind, since a log would print it whole. */
    LorekeepException of(Exception failure) {
        Throwable root = failure;
        boolean isUntrusted = false;
        for (; root.getCause() != null && !(root instanceof LorekeepException); root = root.getCause()) {
            isUntrusted |= root instanceof SSLHandshakeException;
        }
        if (root instanceof LorekeepException known) {
            return known;
        }
        String complaint = address.kind() == Address.Kind.HTTP ? "" : programs.complaint();
        String said = presentable(
                complaint.isBlank() || isAboutObjects(root) ? String.valueOf(root.getMessage()) : complaint);
        if (programs.timedOut() || root instanceof SocketTimeoutException || root instanceof TimeoutException) {
            return ErrorCode.UNAVAILABLE.because("the remote did not answer in time");
        }
        if (SHA_256.matcher(said).find()) {
            return ErrorCode.INVALID.because(
                    "the remote is a SHA-256 repository; use one made with git init --bare --object-format=sha1");
        }
        if (isAboutObjects(root)) {
            return ErrorCode.INVALID.because(
                    "the remote holds something unsafe or too large, so nothing was taken from it (" + said
                            + "); remove that from its history");
        }
        if (isUntrusted && root instanceof GeneralSecurityException) {
            return ErrorCode.FORBIDDEN.because("the remote's certificate is not trusted (" + said
                    + "); name its authority in Git's http.sslCAInfo");
        }
        if (said.contains("Host key verification failed") || complaint.contains("Host key verification failed")) {
            return ErrorCode.FORBIDDEN.because(
                    "the remote's host key is unknown or has changed; connect once with ssh yourself to check it");
        }
        if (NOT_LET_IN.matcher(said).find()) {
            return ErrorCode.FORBIDDEN.because("the remote did not let us in (" + said + "); " + howToSignIn());
        }
        if (NO_REPOSITORY.matcher(said).find()
                || (failure instanceof NoRemoteRepositoryException && address.kind() == Address.Kind.HTTP)) {
            return ErrorCode.NOT_FOUND.because("there is no such repository (" + said + "); create it"
                    + (address.kind() == Address.Kind.FOLDER ? " with git init --bare" : "")
                    + ", or correct the address");
        }
        return ErrorCode.UNAVAILABLE.because("the remote cannot be reached ("
                + (root instanceof UnknownHostException ? "no address for " : "") + said + ")");
    }

    private static boolean isAboutObjects(Throwable failure) {
        return failure instanceof CorruptObjectException || failure instanceof TooLargeObjectInPackException;
    }

    private String howToSignIn() {
        return switch (address.kind()) {
            case HTTP ->
                (credentials.wereGiven() ? "renew the token in" : "store a token in")
                        + " Git's credential helper or LOREKEEP_GIT_TOKEN";
            case SSH -> "use a key without a passphrase, or add it to ssh-agent and pass SSH_AUTH_SOCK to Lorekeep";
            case FOLDER -> "check the folder's permissions";
        };
    }

    String presentable(String message) {
        String line = Text.oneLine(credentials.hideIn(message))
                .replace("ssh://localhost/", "/")
                .replace(address + ": ", "");
        return Secrets.find(line).isPresent() ? "its message holds a secret" : Text.shorten(line, 300);
    }
}
