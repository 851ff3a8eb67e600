package dev.tandem.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** Runs a program to its end. */
public final class Command {
    public record Result(int status, String out, String err) {
        public String orThrow() {
            if (status != 0) {
                throw new AssertionError("exit status " + status + "\n" + out + err);
            }
            return out;
        }
    }

    private Command() {}

    public static Result run(List<String> command) {
        return run(new ProcessBuilder(command), "");
    }

    public static Result run(ProcessBuilder builder, String input) {
        try {
            Path files = Files.createTempDirectory("tandem-command");
            try {
                int status = builder.redirectInput(
                                Files.writeString(files.resolve("in"), input).toFile())
                        .redirectOutput(files.resolve("out").toFile())
                        .redirectError(files.resolve("err").toFile())
                        .start()
                        .onExit()
                        .join()
                        .exitValue();
                return new Result(
                        status, Files.readString(files.resolve("out")), Files.readString(files.resolve("err")));
            } finally {
                FileSystemUtils.deleteRecursively(files);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
