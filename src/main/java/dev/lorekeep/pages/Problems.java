package dev.lorekeep.pages;

import dev.lorekeep.note.ErrorCode;

/** Failures, worded for a page. */
final class Problems {
    private Problems() {}

    static View view(ErrorCode code, String reason) {
        String headline = switch (code) {
            case INVALID -> "That did not work";
            case NOT_FOUND -> "Not found";
            case EXISTS -> "That title is taken";
            case STALE -> "The note changed meanwhile";
            case SECRET -> "That looks like a secret";
            case TOO_LARGE -> "That is too large";
            case FORBIDDEN -> "Not allowed";
            case UNAVAILABLE -> "Not available just now";
        };
        // The tools' own advice is to fetch the note, which a person does by going back.
        String advice =
                code == ErrorCode.STALE ? "nothing was changed; go back, reload the page and try again" : reason;
        return View.of("headline", headline).with("reason", sentence(advice)).with("maySignOut", false);
    }

    static String sentence(String reason) {
        boolean startsWithWord = reason.matches("(?s)[a-z]+ .*");
        return (startsWithWord ? Character.toUpperCase(reason.charAt(0)) + reason.substring(1) : reason) + ".";
    }
}
