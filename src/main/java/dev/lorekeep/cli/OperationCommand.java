package dev.lorekeep.cli;

import dev.lorekeep.memory.ContextResult;
import dev.lorekeep.memory.EditResult;
import dev.lorekeep.memory.Memory;
import dev.lorekeep.memory.Operation;
import dev.lorekeep.memory.Parameter;
import dev.lorekeep.memory.RememberResult;
import dev.lorekeep.memory.Result;
import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.upkeep.Indexing;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** One of the eight operations as a command: its first argument is positional, and the rest are flags. */
final class OperationCommand {
    static final String FROM_INPUT = "-";
    private static final Duration EMBEDDING_PATIENCE = Duration.ofSeconds(4);
    private static final List<String> PROSE = List.of("query", "text", "task", "append", "edits");

    private final Operation operation;
    private final Parameter first;

    private OperationCommand(Operation operation) {
        this.operation = operation;
        first = operation.parameters().getFirst();
    }

    static Command of(Operation operation) {
        OperationCommand command = new OperationCommand(operation);
        Parameter first = command.first;
        int most = PROSE.contains(first.name()) ? Integer.MAX_VALUE : 1;
        Command.Operand operand = new Command.Operand(label(first), describe(first), first.isRequired() ? 1 : 0, most);
        List<Option> flags = new ArrayList<>();
        operation.parameters().stream()
                .filter(parameter -> !parameter.isRequired())
                .map(OperationCommand::flag)
                .forEach(flags::add);
        if (operation == Operation.EDIT) {
            flags.add(Editor.FLAG);
        }
        flags.add(Command.JSON);
        List<String> help = help(operation);
        Command plain = new Command(
                operation.label(), help.getFirst(), operand, flags, help.subList(1, help.size()), command::run);
        return operation == Operation.FORGET ? ForgetCommand.withSelectors(plain) : plain;
    }

    private int run(Invocation invocation, CommandLine line) throws IOException, ParseException {
        Map<String, Object> arguments = arguments(line, invocation.terminal());
        boolean opensEditor = operation == Operation.EDIT
                && (line.hasOption(Editor.FLAG) || (arguments.size() == 1 && Terminal.isInteractive()));
        if (opensEditor
                && Stream.of("text", "edits", "append", "restore", "revision").anyMatch(arguments::containsKey)) {
            throw new ParseException("--editor gives the text, so it goes with no other change to that");
        }
        if (operation == Operation.EDIT && arguments.containsKey("text") && !arguments.containsKey("revision")) {
            throw ErrorCode.STALE.because(
                    "--text replaces the whole text, so it needs the --revision that lorekeep fetch shows; --editor, --append and --edits need none");
        }
        try (Memory memory = invocation.openMemory()) {
            if (opensEditor) {
                Editor.edit(invocation, line, arguments, memory, edited -> call(invocation, line, memory, edited));
            } else {
                call(invocation, line, memory, arguments);
            }
        }
        return 0;
    }

    private void call(Invocation invocation, CommandLine line, Memory memory, Map<String, Object> arguments) {
        boolean searches = operation == Operation.SEARCH || arguments.containsKey("task");
        if (searches || operation == Operation.REMEMBER || operation == Operation.EDIT) {
            memory.warmUp();
        }
        Optional<String> modelNotice = searches ? embedSome(memory) : Optional.empty();
        Result result =
                operation.call(memory, invocation.caller(), arguments).await().indefinitely();
        invocation.show(line, result, () -> ResultText.of(result), result.notice());
        String saved = savedNote(result);
        if (saved != null) {
            modelNotice = memory.upkeep(workspace -> Indexing.embedNote(workspace, saved))
                    .await()
                    .indefinitely();
        }
        if (result instanceof ContextResult context
                && context.text().isEmpty()
                && !line.hasOption(Command.JSON)
                && Terminal.isInteractive()) {
            invocation.terminal().warn("No note clearly helps with this. lorekeep search shows the nearest.");
        }
        modelNotice.filter(_ -> result.notice() == null).ifPresent(invocation.terminal()::warn);
    }

    /** Makes a few of the vectors that a search is missing. Returns a notice if the model failed. */
    static Optional<String> embedSome(Memory memory) {
        return memory.upkeep(Indexing::embedSome)
                .ifNoItem()
                .after(EMBEDDING_PATIENCE)
                .recoverWithItem(Optional.empty())
                .await()
                .indefinitely();
    }

    private static @Nullable String savedNote(Result result) {
        return switch (result) {
            case RememberResult saved -> saved.id();
            case EditResult edited -> edited.id();
            default -> null;
        };
    }

    private Map<String, Object> arguments(CommandLine line, Terminal terminal) throws IOException, ParseException {
        Map<String, Object> arguments = new HashMap<>();
        for (Parameter parameter : operation.parameters()) {
            List<String> values = new ArrayList<>();
            if (line.hasOption(flagName(parameter))) {
                values.addAll(List.of(line.getOptionValues(flagName(parameter))));
            }
            if (parameter.equals(first) && !line.getArgList().isEmpty()) {
                values.add(String.join(" ", line.getArgList()));
            }
            if (values.size() > 1 && parameter.kind() != Parameter.Kind.LIST) {
                throw new ParseException("Give " + flagName(parameter) + " only once");
            }
            String value = String.join(",", values);
            if (!values.isEmpty() && parameter.kind() == Parameter.Kind.NUMBER && !value.matches("-?\\d+")) {
                throw new ParseException("--" + flagName(parameter) + " takes a whole number");
            }
            if (!values.isEmpty()) {
                boolean isPiped =
                        value.equals(FROM_INPUT) && (parameter.equals(first) || PROSE.contains(parameter.name()));
                arguments.put(parameter.name(), isPiped ? terminal.read() : value);
            }
        }
        return arguments;
    }

    private static Option flag(Parameter parameter) {
        Option flag = Command.flag(flagName(parameter), label(parameter), describe(parameter));
        flag.setOptionalArg(parameter.kind() == Parameter.Kind.FLAG);
        return flag;
    }

    static String flagName(Parameter parameter) {
        return parameter.name().replace('_', '-');
    }

    private static String describe(Parameter parameter) {
        return parameter.description().replace("next_", "")
                + (PROSE.contains(parameter.name()) ? " (- reads standard input)" : "");
    }

    private static String label(Parameter parameter) {
        String name = switch (parameter.name()) {
            case "as_of", "valid_at", "valid_from", "valid_to", "since" -> "DATE";
            case "append" -> "TEXT";
            case "restore" -> "REVISION";
            default -> parameter.name().toUpperCase(Locale.ROOT);
        };
        return switch (parameter.kind()) {
            case TEXT, FLAG -> name;
            case NUMBER -> "N";
            case LIST -> "A,B";
            case REPLACEMENTS -> "JSON";
        };
    }

    /** What the command does, and then examples of its arguments. */
    private static List<String> help(Operation operation) {
        return switch (operation) {
            case SEARCH ->
                List.of(
                        "Find notes by meaning and keywords.",
                        "\"how do we roll back a release\"",
                        "timeout --project '*' --tags infra");
            case FETCH ->
                List.of("Show one whole note.", "\"Billing stays on Postgres\"", "ID --revision 3f9a1c0d52be");
            case REMEMBER ->
                List.of(
                        "Save a note.",
                        "\"Deploys happen on Tuesdays.\" --tags release",
                        "- --title \"Release steps\" < steps.txt");
            case EDIT ->
                List.of(
                        "Change a note, or bring back an earlier revision.",
                        "ID --append \"Except in December.\"",
                        "ID --edits '[{\"old\": \"Tuesdays\", \"new\": \"Fridays\"}]'",
                        "ID --text \"Deploys happen on Fridays.\" --revision 3f9a1c0d52be",
                        "ID --restore 3f9a1c0d52be");
            case FORGET -> List.of("Remove a note. Its history stays.", "ID --reason \"no longer true\"");
            case LIST -> List.of("List notes, last changed first.", "billing --since 2027-01-01");
            case HISTORY -> List.of("Show who changed what, for one note or for all.", "\"Billing stays on Postgres\"");
            case CONTEXT ->
                List.of("Show what an agent is given, at the start or for a task.", "\"fix the refund job\"");
        };
    }
}
