package dev.lorekeep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;

/**
 * A tiny OIDC provider, for what Keycloak cannot do: end its name in a slash, sign any issuer's name with its own key,
 * and come and go in an instant. It is down until {@link #start}.
 */
public final class StandInProvider implements AutoCloseable {
    private final int port = Tools.freePort();
    private final KeyPair keys;
    private HttpServer server;

    public StandInProvider() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        keys = generator.generateKeyPair();
    }

    public String issuer() {
        return "http://127.0.0.1:" + port + "/tenant/";
    }

    public void start() throws IOException {
        RSAPublicKey key = (RSAPublicKey) keys.getPublic();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        publish("/tenant/.well-known/openid-configuration", """
                {"issuer": "%1$s", "jwks_uri": "%1$skeys",
                 "authorization_endpoint": "%1$sauthorize", "token_endpoint": "%1$stoken"}
                """.formatted(issuer()));
        publish("/tenant/keys", """
                {"keys": [{"kty": "RSA", "kid": "only", "use": "sig", "alg": "RS256", "n": "%s", "e": "%s"}]}
                """.formatted(unsigned(key.getModulus()), unsigned(key.getPublicExponent())));
        server.start();
    }

    public void stop() {
        if (server != null) {
            server.stop(0);
            server = null;
        }
    }

    /** A token for a reader in the group staff, which names this issuer. */
    public String tokenNaming(String issuer) throws GeneralSecurityException {
        return tokenNaming(issuer, "[\"staff\"]");
    }

    /** The same with this JSON as its groups. */
    public String tokenNaming(String issuer, String groups) throws GeneralSecurityException {
        long now = Instant.now().getEpochSecond();
        String header = """
                {"alg": "RS256", "typ": "JWT", "kid": "only"}""";
        String claims = """
                {"iss": "%s", "aud": "%s/mcp", "sub": "erin", "groups": %s, "scope": "memory:read",
                 "iat": %d, "exp": %d}""".formatted(issuer, Keycloak.PUBLIC_URL, groups, now, now + 3600);
        String signed = encode(header.getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + encode(signature.sign());
    }

    @Override
    public void close() {
        stop();
    }

    private void publish(String path, String json) {
        server.createContext(path, exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(json.getBytes(UTF_8));
            }
        });
    }

    private static String unsigned(BigInteger number) {
        byte[] bytes = number.toByteArray();
        return encode(Arrays.copyOfRange(bytes, bytes[0] == 0 ? 1 : 0, bytes.length));
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
