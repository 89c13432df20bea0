package dev.lorekeep.crypto;

import dev.lorekeep.note.ErrorCode;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an encrypted store says of its key, in clear.
 *
 * @param salt empty unless the key comes from a passphrase
 * @param replaces the ids of the store's earlier keys, so that no machine goes back to one
 */
public record KeyLabel(String id, String salt, List<String> replaces) {
    private static final Pattern FORM =
            Pattern.compile("key ([0-9a-f]{16})\nsalt ?([0-9a-f]{0,64})\nreplaces((?: [0-9a-f]{16})*+)\n");

    public static KeyLabel parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.INVALID.because(
                    ".lorekeep/key was altered in the newest commit; take that commit back with git");
        }
        return new KeyLabel(
                parts.group(1),
                parts.group(2),
                Pattern.compile("\\w+")
                        .matcher(parts.group(3))
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    public String text() {
        return "key " + id + "\n" + ("salt " + salt).strip() + "\n" + ("replaces " + String.join(" ", replaces)).strip()
                + "\n";
    }

    /** Whether taking the other would go back to an earlier key, or forget this one's salt or predecessors. */
    public boolean outranks(KeyLabel other) {
        return id.equals(other.id)
                ? !(salt.isEmpty() || salt.equals(other.salt)) || !other.replaces.containsAll(replaces)
                : replaces.contains(other.id);
    }

    public KeyLabel after(KeyLabel earlier) {
        return new KeyLabel(
                id,
                salt,
                Stream.concat(earlier.replaces.stream(), Stream.of(earlier.id)).toList());
    }
}
