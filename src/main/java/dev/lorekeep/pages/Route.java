package dev.lorekeep.pages;

import java.util.Locale;

/** Every page and every form. Only a form changes anything. */
public enum Route {
    OVERVIEW("/", false),
    SEARCH("/search", false),
    JOURNAL("/journal", false),
    NOTE("/notes/:id", false),
    HISTORY("/notes/:id/history", false),
    EDITOR("/notes/:id/edit", false),
    SAVE("/notes/:id/edit", true),
    PIN("/notes/:id/pin", true),
    MOVE("/notes/:id/move", true),
    FORGET("/notes/:id/forget", true),
    RESTORE("/notes/:id/restore", true),
    TIDY("/tidy", false),
    MERGE_EDITOR("/tidy/merge", false),
    MERGE("/tidy/merge", true),
    SUPERSEDE("/tidy/supersede", true),
    END("/tidy/end", true),
    DISMISS("/tidy/dismiss", true);

    private final String path;
    private final boolean isForm;

    Route(String path, boolean isForm) {
        this.path = path;
        this.isForm = isForm;
    }

    /** In it, {@code :id} stands for a note's id. */
    public String path() {
        return path;
    }

    public boolean isForm() {
        return isForm;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
