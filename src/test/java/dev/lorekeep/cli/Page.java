package dev.lorekeep.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.Parser;

/** The code that one page of the manual shows. */
record Page(Path file, List<FencedCodeBlock> blocks, List<String> spans) {
    /** @param output null unless the page shows it */
    record Step(String command, String output) {}

    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(read(Path.of("README.md")), read(Path.of("examples/README.md"))));
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            // The sample is an instruction file of a project that does not exist.
            for (Path file : docs.filter(file -> file.toString().matches(".*(?<!-sample)\\.md"))
                    .sorted()
                    .toList()) {
                pages.add(read(file));
            }
        }
        return pages;
    }

    private static Page read(Path file) throws IOException {
        Page page = new Page(file, new ArrayList<>(), new ArrayList<>());
        Parser.builder().build().parse(Files.readString(file)).accept(new AbstractVisitor() {
            @Override
            public void visit(FencedCodeBlock block) {
                page.blocks.add(block);
            }

            @Override
            public void visit(Code span) {
                page.spans.add(span.getLiteral());
            }
        });
        return page;
    }

    /** The commands of its {@code sh} and {@code console} blocks, in order. */
    List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        for (FencedCodeBlock block : blocks) {
            if (block.getInfo().equals("console")) {
                Stream.of(block.getLiteral().split("(?m)^\\$ ", -1))
                        .skip(1)
                        .map(exchange -> exchange.split("\n", 2))
                        .forEach(exchange -> steps.add(new Step(exchange[0], exchange[1])));
            } else if (block.getInfo().equals("sh")) {
                block.getLiteral()
                        .replaceAll("(?s)<<'END'.*?\nEND", "")
                        .replace("\n ", " ")
                        .lines()
                        .filter(line -> !line.isBlank() && !line.startsWith("#"))
                        .forEach(line -> steps.add(new Step(line, null)));
            }
        }
        return steps;
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
