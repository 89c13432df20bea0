package dev.lorekeep.http;

import dev.lorekeep.memory.Json;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.pages.Pages;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** A request that is turned away, as problem details (RFC 9457). */
final class Refusal extends RuntimeException {
    static final String MEDIA_TYPE = "application/problem+json";

    private static final long serialVersionUID = 1;

    record Problem(String type, String title, int status, String detail, String code) {}

    private final int status;
    private final ErrorCode code;
    private final Map<String, String> headers;

    Refusal(int status, ErrorCode code, String detail, Map<String, String> headers) {
        super(detail, null, false, false);
        this.status = status;
        this.code = code;
        this.headers = headers;
    }

    Refusal(int status, ErrorCode code, String detail) {
        this(status, code, detail, Map.of());
    }

    static int statusOf(ErrorCode code) {
        return switch (code) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case EXISTS, STALE -> 409;
            case TOO_LARGE -> 413;
            case SECRET -> 422;
            case UNAVAILABLE -> 503;
        };
    }

    void send(RoutingContext request) {
        if (request.response().ended()) {
            return;
        }
        headers.forEach(request.response()::putHeader);
        if (PageRoutes.cover(request)) {
            PageReplies.html(request, status, Pages.refusal(code, String.valueOf(getMessage()), status == 403));
        } else {
            request.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", MEDIA_TYPE)
                    .end(body());
            request.request().resume();
        }
    }

    Response response() {
        Response.ResponseBuilder response =
                Response.status(status).type(MEDIA_TYPE).entity(body());
        headers.forEach(response::header);
        return response.build();
    }

    private String body() {
        return Json.write(new Problem(
                "about:blank",
                HttpResponseStatus.valueOf(status).reasonPhrase(),
                status,
                String.valueOf(getMessage()),
                code.label()));
    }
}
