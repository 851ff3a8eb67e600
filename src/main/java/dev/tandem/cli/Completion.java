package dev.tandem.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;

/** The build runs this to write the completion script for bash and zsh into the file that it names. */
public final class Completion {
    private Completion() {}

    public static void main(String[] arguments) throws IOException {
        PrintWriter silent = new PrintWriter(Writer.nullWriter());
        TandemCommand verbs =
                new TandemCommand(Map.of(), settings -> {}, InputStream.nullInputStream(), silent, silent);
        Files.writeString(Path.of(arguments[0]), AutoComplete.bash("tandem", new CommandLine(verbs)));
    }
}
