package dev.tandem.ddl;

import dev.tandem.cli.TandemCommand;
import dev.tandem.model.Dialect;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cases in {@code ddl/*.txt}: a title, a command line, its input, a line of dashes, and all that it prints. */
record Cases(String title, String command, String input, String expected) {

    static List<Cases> all() throws IOException {
        List<Cases> cases = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/ddl"))) {
            for (Path file : files.sorted().toList()) {
                Stream.of(Files.readString(file).split("(?m)^= "))
                        .skip(1)
                        .map(text -> text.split("\n", 3))
                        .forEach(parts -> cases.add(new Cases(
                                parts[0],
                                parts[1],
                                parts[2].split("(?m)^----\n")[0],
                                parts[2].split("(?m)^----\n")[1].strip())));
            }
        }
        return cases;
    }

    Dialect dialect() {
        return Dialect.named(command.split(" ")[2]);
    }

    /** Returns the exit status, and then standard output and standard error as a terminal would show them. */
    static String run(String command, byte[] input, Map<String, String> environment) {
        StringWriter printed = new StringWriter();
        int status = new TandemCommand(
                        environment,
                        settings -> {},
                        new ByteArrayInputStream(input),
                        new PrintWriter(printed),
                        new PrintWriter(printed))
                .execute(("ddl " + command).split(" "));
        return ("exit " + status + "\n" + printed).strip();
    }

    @Override
    public String toString() {
        return title;
    }
}
