package dev.lorekeep.cli;

import dev.lorekeep.crypto.KeyLabel;
import dev.lorekeep.crypto.Keyring;
import dev.lorekeep.crypto.StoreKey;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.note.LorekeepException;
import dev.lorekeep.note.Text;
import dev.lorekeep.system.PrivateFiles;
import dev.lorekeep.upkeep.Encryption;
import dev.lorekeep.upkeep.Indexing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** {@code init} and {@code key}. */
final class KeyCommands {
    private static final Option ENCRYPT =
            Command.flag("encrypt", null, "Encrypt the store, with any notes and history that it has");
    private static final Option DECRYPT =
            Command.flag("decrypt", null, "Turn an encrypted store back into plain Markdown");

    static final List<Command> ALL = List.of(
            new Command(
                    "init",
                    "Make the store now rather than on first use, or encrypt or decrypt it.",
                    Command.Operand.NONE,
                    List.of(ENCRYPT, DECRYPT, Command.JSON),
                    List.of("--encrypt"),
                    KeyCommands::init),
            new Command(
                    "key",
                    "Back up an encrypted store's key, bring it to another machine, or change it.",
                    new Command.Operand(
                            "export [FILE] | import [FILE] | rotate", "Without a file: standard output or input", 1, 2),
                    List.of(Command.JSON),
                    List.of("export", "import backup.key"),
                    KeyCommands::key));

    private KeyCommands() {}

    static Encryption encryption(Invocation invocation) {
        return new Encryption(
                invocation.settings(), Clock.system(ZoneId.systemDefault()), new ProgressBar(invocation.terminal()));
    }

    private static int init(Invocation invocation, CommandLine line) throws IOException, ParseException {
        if (line.hasOption(ENCRYPT) && line.hasOption(DECRYPT)) {
            throw new ParseException("Give either --encrypt or --decrypt");
        }
        boolean isNew = Files.notExists(invocation.settings().notes());
        if (line.hasOption(ENCRYPT) || line.hasOption(DECRYPT)) {
            return report(
                    invocation,
                    line,
                    line.hasOption(ENCRYPT)
                            ? encryption(invocation).encrypt()
                            : encryption(invocation).decrypt(),
                    isNew);
        }
        Optional<KeyLabel> label = invocation.upkeep(
                workspace -> Optional.ofNullable(workspace.store().label()));
        return report(
                invocation,
                line,
                new Encryption.Outcome(
                        label.isPresent(), false, label.map(KeyLabel::id).orElse(null), null, null),
                isNew);
    }

    private static int key(Invocation invocation, CommandLine line) throws IOException, ParseException {
        List<String> words = line.getArgList();
        Path file = words.size() < 2 || words.getLast().equals(OperationCommand.FROM_INPUT)
                ? null
                : invocation.settings().path(words.getLast());
        return switch (words.getFirst()) {
            case "export" -> export(invocation, line, file);
            case "import" -> importKey(invocation, line, file);
            default -> {
                if (!words.equals(List.of("rotate"))) {
                    throw new ParseException("Expected: key export [FILE], key import [FILE] or key rotate");
                }
                yield report(invocation, line, encryption(invocation).rotate(), false);
            }
        };
    }

    private static int export(Invocation invocation, CommandLine line, @Nullable Path file) throws IOException {
        StoreKey key = encryption(invocation).current();
        if (file == null) {
            invocation.show(line, Map.of("key", key.written()), key::written, null);
            return 0;
        }
        if (file.startsWith(invocation.settings().home())) {
            throw ErrorCode.INVALID.because(
                    file + " is inside the store, where the key would protect nothing; choose another place");
        }
        if (Files.exists(file)) {
            throw ErrorCode.EXISTS.because(file + " exists, and may hold an earlier key; choose another name");
        }
        PrivateFiles.replace(file, Text.utf8(key.written() + "\n"));
        invocation.show(
                line,
                Map.of("file", file.toString()),
                () -> "Wrote the key " + key.id() + " to " + file + ". Keep it away from the store and its remote.",
                null);
        return 0;
    }

    private static int importKey(Invocation invocation, CommandLine line, @Nullable Path file) throws IOException {
        if (file != null && !Files.isRegularFile(file)) {
            // What was typed may be the key itself.
            throw ErrorCode.NOT_FOUND.because(
                    "there is no such file; give the key's file, or the key on standard input");
        }
        if (file == null && Terminal.isInteractive()) {
            invocation.terminal().warn("Paste the key, then press Enter and Ctrl-D.");
        }
        StoreKey key =
                file == null ? StoreKey.read(invocation.terminal().read(), "standard input") : Keyring.read(file);
        Path saved = new Keyring(invocation.settings()).save(key);
        KeyLabel label = encryption(invocation).label();
        // So that a second machine has no note in clear, even before it joins the remote.
        if (Files.notExists(invocation.settings().notes())) {
            label = new KeyLabel(key.id(), "", List.of());
            encryption(invocation).follow(label);
        }
        String next = label != null && label.id().equals(key.id())
                ? "The store is encrypted with it. To join a remote: lorekeep sync setup URL"
                : "The store takes it on the next lorekeep sync with a remote that has it"
                        + (label == null ? ", or with lorekeep init --encrypt." : ".");
        invocation.show(
                line,
                Map.of("key", key.id(), "key_file", saved.toString()),
                () -> "Saved the key in " + saved + ".\n" + next,
                null);
        return 0;
    }

    private static int report(Invocation invocation, CommandLine line, Encryption.Outcome outcome, boolean isNew)
            throws IOException {
        List<String> lines = new ArrayList<>(List.of("The store in "
                + invocation.settings().notes() + (outcome.converted() ? " is now " : " is ")
                + (outcome.encrypted() ? "encrypted, with the key " + outcome.key() + "." : "plain Markdown.")));
        if (outcome.converted() && outcome.encrypted() && !isNew) {
            lines.add("The old files are deleted, but backups and the disk's free space may still hold them.");
        }
        if (outcome.remote() != null) {
            lines.add(
                    outcome.encrypted()
                            ? "\n" + outcome.remote()
                                    + " still holds the old history, in clear or under the old key, and sync waits."
                                    + "\nlorekeep sync replace replaces it, but a host may keep old commits for good; a new, empty remote is safer."
                                    + "\nYour other machines go on using the old remote until you replace it or set them up anew."
                            : "Sync is off, since " + outcome.remote()
                                    + " is encrypted. To sync in clear, set up another remote.");
        }
        invocation.show(line, outcome, () -> String.join("\n", lines), null);
        if (outcome.keyFile() != null) {
            invocation
                    .terminal()
                    .warn(
                            "\nBACK UP THE KEY NOW. Without it nobody can read these notes, here or at a remote.\nIt is in "
                                    + outcome.keyFile()
                                    + ", and lorekeep key export prints it for your password manager.");
        } else if (outcome.converted()
                && outcome.encrypted()
                && invocation
                        .settings()
                        .variable(Keyring.KEY)
                        .or(() -> invocation.settings().variable(Keyring.PASSPHRASE))
                        .or(() -> invocation.settings().variable(Keyring.NEW_PASSPHRASE))
                        .isPresent()) {
            invocation
                    .terminal()
                    .warn(
                            "\nThe key came from a variable and is saved nowhere: back it up, and give it to every client."
                                    + "\nlorekeep key export | lorekeep key import saves it on this machine.");
        }
        if (outcome.converted()
                && outcome.encrypted()
                && invocation.settings().variable(Keyring.NEW_PASSPHRASE).isPresent()) {
            invocation
                    .terminal()
                    .warn("Once sync works again, put the new passphrase in " + Keyring.PASSPHRASE + " and unset "
                            + Keyring.NEW_PASSPHRASE + ".");
        }
        if (outcome.converted() && !isNew) {
            embedAll(invocation);
        }
        return 0;
    }

    /** A conversion leaves no index, since the old one was kept as the old store was. */
    static void embedAll(Invocation invocation) throws IOException {
        try {
            invocation
                    .upkeep(workspace -> Indexing.embedAll(workspace, new ProgressBar(invocation.terminal())))
                    .ifPresent(invocation.terminal()::warn);
        } catch (LorekeepException e) {
            invocation.terminal().warn("The index is built on the next use: " + e.reason());
        }
    }
}
