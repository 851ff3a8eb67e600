package dev.tandem.cli;

import dev.tandem.config.JobDefinition;
import dev.tandem.job.JobOperations;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A job by its name, or in a file. */
final class JobChoice {
    @Parameters(
            paramLabel = "JOB",
            arity = "0..1",
            description = "With -f, this is its name in the place of the file's own.")
    @Nullable
    String name;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "A job in YAML, or in Teradata Data Mover's XML.")
    @Nullable
    Path file;

    boolean isGiven() {
        return name != null || file != null;
    }

    JobOperations.Request request() {
        if (!isGiven()) {
            throw TandemException.refused("BAD_USAGE", "name a job, or give its file with -f");
        } else if (file == null) {
            return new JobOperations.Request(name, null);
        }
        try (InputStream in = Files.newInputStream(file)) {
            JobDefinition.Given given = JobDefinition.Given.read(name, String.valueOf(file.getFileName()), in);
            if (given.isEmpty()) {
                throw TandemException.refused("BAD_CONFIGURATION", file + " is empty; write a job into it");
            }
            return new JobOperations.Request(name, given);
        } catch (IOException e) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    file
                            + (e instanceof NoSuchFileException
                                    ? " does not exist; check the path"
                                    : " cannot be read (" + e.getMessage() + ")"));
        }
    }
}
