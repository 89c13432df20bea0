package dev.lorekeep.note;

import java.util.regex.Pattern;

/** A room that agents share. One named after a Git remote is {@code owner--name}, and {@code name} for short. */
public record Project(String name) implements Comparable<Project> {
    public static final String FOLDER = "projects";

    /** What a user calls their own space. */
    public static final String OWN = "me";

    private static final String SPACES = "users/";
    private static final int LONGEST_NAME_BYTES = 120;
    private static final String OWNER_MARK = "--";
    private static final Pattern TYPED =
            Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}._ -]*(/[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}._ -]*)?");
    private static final Pattern UNFIT = Pattern.compile("[^\\p{L}\\p{M}\\p{N}._-]+");
    private static final Pattern LOOSE_ENDS = Pattern.compile("^[.-]+|[.-]+$");

    public static final Project GLOBAL = new Project("global");

    /** A name as a person or an agent typed it. */
    public static Project parse(String typed) {
        Limits.checkLength("project", typed, Limits.LABEL_CHARACTERS);
        Secrets.refuse("project", typed);
        if (!TYPED.matcher(typed).matches()) {
            throw ErrorCode.INVALID.because(
                    "project is a name of letters, digits and . _ - (billing-api, acme/billing), an absolute "
                            + "folder, or global, not \"" + Text.oneLine(typed) + "\"");
        }
        return named(typed.replace("/", OWNER_MARK));
    }

    public static Project ofRemote(String owner, String repository) {
        return named(owner + OWNER_MARK + repository);
    }

    /** The project that a folder with any name stands for. */
    public static Project named(String folder) {
        String fit = FileNames.cutToBytes(UNFIT.matcher(Text.fold(folder)).replaceAll("-"), LONGEST_NAME_BYTES);
        String name = LOOSE_ENDS.matcher(fit).replaceAll("");
        if (name.equals(OWN)) {
            return GLOBAL;
        }
        String legal = name.isEmpty() ? Hashes.hex(folder) : FileNames.legalEverywhere(name);
        // Making it legal may have made it too long.
        return legal.equals(name) ? new Project(name) : named(legal);
    }

    /** The project of the note at this path in the repository. */
    public static Project ofPath(String path) {
        String[] parts = path.split("/", 3);
        if (parts.length == 3 && path.startsWith(SPACES)) {
            return spaceOf(parts[1]);
        }
        return parts.length == 3 && parts[0].equalsIgnoreCase(FOLDER) ? named(parts[1]) : GLOBAL;
    }

    /** A team member's own space. No name that can be typed leads to it. */
    public static Project spaceOf(String user) {
        return new Project(SPACES + user);
    }

    public boolean isSpace() {
        return name.startsWith(SPACES);
    }

    /** As results show it. Nobody is shown a space but their own. */
    public String label() {
        return isSpace() ? OWN : name;
    }

    public String shortName() {
        int mark = name.indexOf(OWNER_MARK);
        return mark < 0 ? name : name.substring(mark + OWNER_MARK.length());
    }

    public String folder() {
        return equals(GLOBAL) || isSpace() ? name : FOLDER + "/" + name;
    }

    @Override
    public int compareTo(Project other) {
        return name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return label();
    }
}
