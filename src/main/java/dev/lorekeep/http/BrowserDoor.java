package dev.lorekeep.http;

import dev.lorekeep.memory.User;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;

/** Decides who is at a browser, by its cookies. They open the pages, and never MCP or REST. */
interface BrowserDoor {
    String SIGN_IN = "/sign-in";
    String SIGN_OUT = "/sign-out";
    String SIGNED_OUT = "/signed-out";

    /** Gives nobody where nobody signs in by name. Fails with a {@link Detour} or a {@link Refusal}. */
    Uni<Optional<User>> admit(RoutingContext request);

    /** Adds the requests that come before {@link #admit}. */
    void route(Router router, int order);

    /** Removes the cookies, and gives the address to go on to. */
    Uni<String> signOut(RoutingContext request);
}
