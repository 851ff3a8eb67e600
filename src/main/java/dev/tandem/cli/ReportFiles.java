package dev.tandem.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.Nulls;
import dev.tandem.model.DataReport;
import dev.tandem.model.TandemException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The files that a comparison's result is written to. */
final class ReportFiles {
    /** Writes one file's content. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    @Option(names = "--report", paramLabel = "FILE", description = "Write the report as JSON.")
    @Nullable
    Path json;

    @Option(names = "--csv", paramLabel = "FILE", description = "Write the kept rows as CSV.")
    @Nullable
    Path csv;

    @Option(names = "--html", paramLabel = "FILE", description = "Write the report as one page.")
    @Nullable
    Path html;

    /** So that a long run does not end in a path that was mistyped. */
    void requireWritable(@Nullable Path more) {
        for (Path file :
                Stream.of(json, csv, html, more).filter(Objects::nonNull).toList()) {
            Path folder = file.toAbsolutePath().getParent();
            if (Files.isDirectory(file)
                    || folder == null
                    || !Files.isDirectory(folder)
                    || !Files.isWritable(Files.exists(file) ? file : folder)) {
                throw TandemException.refused(
                        "BAD_USAGE", file + " cannot be written; name a file in a folder that exists and is writable");
            }
        }
    }

    void write(DataReport report) {
        write(json, out -> JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValue(out, report));
        write(csv, out -> DataCsv.write(report, out));
        write(html, out -> out.write(DataPage.of(report).getBytes(UTF_8)));
    }

    static void write(@Nullable Path file, Content content) {
        if (file != null) {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                content.writeTo(out);
            } catch (IOException | JacksonException e) {
                throw TandemException.refused("BAD_USAGE", file + " cannot be written (" + e.getMessage() + ")");
            }
        }
    }

    static DataReport read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.ofNullable(JsonMapper.builder()
                            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                            .changeDefaultNullHandling(nulls -> nulls.withValueNulls(Nulls.FAIL))
                            .build()
                            .readValue(in, DataReport.class))
                    .orElseThrow(() -> noReport(file + " is null"));
        } catch (JacksonException e) {
            throw noReport(file
                    + (e.getLocation() == null ? "" : " line " + e.getLocation().getLineNr())
                    + (e instanceof StreamReadException ? " is not valid JSON" : " lacks a value, or has a wrong one"));
        } catch (IOException e) {
            throw TandemException.refused(
                    "BAD_USAGE",
                    file + (e instanceof NoSuchFileException ? " does not exist; check the path" : " cannot be read"));
        }
    }

    private static TandemException noReport(String problem) {
        return TandemException.refused(
                "BAD_USAGE", problem + "; give the whole report that 'tandem compare data --report FILE' has written");
    }
}
