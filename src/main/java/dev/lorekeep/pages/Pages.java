package dev.lorekeep.pages;

/** The web pages. */
public final class Pages {
    private Pages() {}
}
