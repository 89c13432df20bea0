package dev.lorekeep.http;

import io.vertx.ext.web.RoutingContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The path, which cannot be guessed, under which a browser is signed in on one's own machine. A browser sends a cookie
 * to every port of a host, but only under the cookie's path, so no other server is sent ours.
 *
 * @param path empty outside any
 */
record Corner(String path) {
    private static final String START = "/in/";

    /** What stands before a page's path in its route. */
    static final String ROUTE = START + ":corner";

    private static final Pattern AT_START = Pattern.compile(START + "[0-9a-f]{16}(?=/)");
    /** A note's own quotes are escaped, so only our attributes match. */
    private static final Pattern OWN_LINK = Pattern.compile(" (?:href|action)=\"(?=/(?!assets/|sign-in|signed-out))");

    static Corner named(String signature) {
        return new Corner(START + signature.substring(0, 16));
    }

    /** The one that the request names, which need not be ours. */
    static Corner of(RoutingContext request) {
        Matcher found = AT_START.matcher(request.request().uri());
        return new Corner(found.lookingAt() ? found.group() : "");
    }

    /** The page, with its links and forms kept in here. */
    String enclose(String html) {
        return path.isEmpty() ? html : OWN_LINK.matcher(html).replaceAll("$0" + path);
    }
}
