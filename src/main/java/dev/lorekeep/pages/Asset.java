package dev.lorekeep.pages;

import dev.lorekeep.note.Hashes;
import dev.lorekeep.system.Resources;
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

    private static Asset load(String name, String mediaType) {
        String content = Resources.text(Asset.class, "assets/" + name);
        return new Asset("/assets/" + name + "?v=" + Hashes.hex(content), mediaType + "; charset=utf-8", content);
    }
}
