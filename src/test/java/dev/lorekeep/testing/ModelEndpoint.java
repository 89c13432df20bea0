package dev.lorekeep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** What the stand-ins for a model's server share: a port on loopback that speaks JSON. */
public abstract class ModelEndpoint implements AutoCloseable {
    final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    ModelEndpoint() throws IOException {}

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    @Override
    public void close() {
        server.stop(0);
    }

    static JsonNode requestOf(HttpExchange exchange) throws IOException {
        return Server.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    }

    static void reply(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] bytes = Server.write(body).getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }
}
