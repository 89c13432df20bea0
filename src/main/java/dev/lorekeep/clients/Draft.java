package dev.lorekeep.clients;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.system.Places;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to the user's files, held in memory until all of a client's are known to work. */
final class Draft {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyy-MM-dd-HHmmss-SSS", Locale.ROOT);

    @FunctionalInterface
    interface ConfigChange {
        void apply(Config config, JsonNode original);
    }

    /** @param after null if the file goes */
    record Change(Path shown, UserFile before, @Nullable String after) {
        boolean isReal() {
            return after == null ? before.exists() : !after.equals(before.text());
        }
    }

    private final Places places;
    private final Ledger ledger;
    private final @Nullable Path root;
    private final Map<Path, Change> changes = new LinkedHashMap<>();

    Draft(Places places, Ledger ledger, @Nullable Path root) {
        this.places = places;
        this.ledger = ledger;
        this.root = root;
    }

    Draft copy() {
        Draft copy = new Draft(places, ledger, root);
        copy.changes.putAll(changes);
        return copy;
    }

    void editConfig(Path file, ConfigChange change) {
        edit(file, (text, original) -> {
            Config config = Config.of(file, text);
            change.apply(config, Config.of(file, original).tree());
            return config.text();
        });
    }

    /** The change gets the text as it stands, and the original. A refusal names the file. */
    void edit(Path file, BinaryOperator<String> change) {
        try {
            UserFile read = UserFile.read(file);
            Change earlier =
                    changes.getOrDefault(read.real(), new Change(file, read, read.exists() ? read.text() : null));
            UserFile original = ledger.original(earlier.before());
            String text = Objects.requireNonNullElse(earlier.after(), "");
            String changed = change.apply(text, original.text());
            if (changed.equals(text)) {
                return;
            }
            requireWritable(read);
            String after = changed.length() < text.length() ? restored(changed, earlier.before(), original) : changed;
            if (after == null && Files.isSymbolicLink(file)) {
                // Deleting what it leads to would break the link.
                after = changed;
            }
            changes.put(read.real(), new Change(earlier.shown(), earlier.before(), after));
        } catch (LorekeepException e) {
            throw e.code().because(places.show(file) + " was left alone: " + e.reason(), e);
        } catch (IOException e) {
            throw ErrorCode.UNAVAILABLE.because(places.show(file) + " was left alone: " + e, e);
        }
    }

    List<Change> changes() {
        return changes.values().stream().filter(Change::isReal).toList();
    }

    String diff() {
        return changes().stream().map(Diff::of).collect(Collectors.joining("\n"));
    }

    /** Backs up and writes. Returns the folder of the backups, if there were any to make. */
    @Nullable
    Path commit() throws IOException {
        Path backups =
                places.state().resolve("backups").resolve(STAMP.format(LocalDateTime.now(ZoneId.systemDefault())));
        for (Change change : changes()) {
            Path real = change.before().real();
            Path backup = backups.resolve(places.show(real).replaceFirst("^(~|\\w:)?[/\\\\]", ""));
            if (change.before().exists()) {
                Files.copy(
                        real, Files.createDirectories(backup.resolveSibling("")).resolve(real.getFileName()));
            }
            ledger.originals().putIfAbsent(real.toString(), change.before().exists() ? backup.toString() : "");
            for (Path folder = real.getParent();
                    folder != null && Files.notExists(folder);
                    folder = folder.getParent()) {
                ledger.folders().add(folder.toString());
            }
            if (real.endsWith(Guidance.SKILL)) {
                ledger.folders().add(String.valueOf(real.getParent()));
            }
        }
        ledger.save(places);
        for (Change change : changes()) {
            UserFile original = ledger.original(change.before());
            change.before().replace(change.after());
            if (change.after() == null || change.after().equals(original.text())) {
                ledger.originals().remove(change.before().real().toString());
            }
        }
        // The deepest first. One that is not empty stays.
        for (String folder : new TreeSet<>(ledger.folders()).descendingSet()) {
            if (new File(folder).delete() || !new File(folder).isDirectory()) {
                ledger.folders().remove(folder);
            }
        }
        ledger.save(places);
        return Files.exists(backups) ? backups : null;
    }

    /** Once our part is out, the file is given back as it was, unless the user has changed it since. Null for no file. */
    private static @Nullable String restored(String rest, UserFile now, UserFile original) {
        if (original.equals(now)) {
            return rest.isEmpty() ? null : rest;
        }
        boolean isBack = bare(rest).equals(bare(original.text())) || bare(rest).equals(bare(original.text() + "{}"));
        return !isBack ? rest : original.exists() ? original.text() : null;
    }

    private void requireWritable(UserFile file) throws IOException {
        if (root != null && !file.real().startsWith(root.toRealPath())) {
            throw ErrorCode.FORBIDDEN.because("it is a link that leads out of the project");
        }
        if (file.exists() && !Files.isWritable(file.real())) {
            throw ErrorCode.FORBIDDEN.because(
                    "it is read-only; lorekeep install --dry-run in a scratch home shows what to add");
        }
        Path folder = Stream.iterate(file.real(), Path::getParent)
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow();
        if (!Files.isWritable(folder)) {
            throw ErrorCode.FORBIDDEN.because("the folder " + places.show(folder) + " is read-only");
        }
    }

    /** Without the blanks that an entry can leave behind: in an empty container, and at the end. */
    private static String bare(String text) {
        return text.replaceAll("(?<=[{\\[])\\s+(?=[}\\]])", "").stripTrailing();
    }
}
