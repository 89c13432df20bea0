package dev.lorekeep.pages;

import dev.lorekeep.note.Hashes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A static file. Its address changes with its content, so a browser may keep it for good. */
public record Asset(String address, String mediaType, String content) {
    static final Asset STYLE = load("pages.css", "text/css");
    static final Asset SCRIPT = load("pages.js", "text/javascript");
    static final Asset ICON = load("icon.svg", "image/svg+xml");

    public static Optional<Asset> named(String name) {
        return Stream.of(STYLE, SCRIPT, ICON)
                .filter(asset -> asset.address().startsWith("/assets/" + name + "?"))
                .findFirst();
    }

    static String resource(String path) {
        try (InputStream in = Objects.requireNonNull(Asset.class.getResourceAsStream(path), path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Asset load(String name, String mediaType) {
        String content = resource("assets/" + name);
        return new Asset("/assets/" + name + "?v=" + Hashes.hex(content), mediaType + "; charset=utf-8", content);
    }
}
