package dev.tandem.info;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Lines;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A job's record of what happened to it. Failing to write it is a critical error. */
public final class InfoFile {
    private static final Logger LOG = LoggerFactory.getLogger(InfoFile.class);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private final String job;
    private final Path file;
    private final Map<InfoCode, Long> counts = new ConcurrentHashMap<>();

    public InfoFile(Path dataDir, String job) {
        this.job = job;
        this.file = dataDir.resolve("info").resolve(job + ".info");
    }

    public void write(InfoCode code, String text) {
        write("-", List.of(InfoEntry.now(code, text)));
    }

    /** Opens the file anew each time, so that it can be rotated from outside. */
    public synchronized void write(String direction, List<InfoEntry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        List<String> lines = new ArrayList<>();
        for (InfoEntry entry : entries) {
            String text = entry.code().code() + ": " + Lines.single(entry.text());
            lines.add(String.join(
                    " | ",
                    TIME.format(entry.time()),
                    job,
                    direction,
                    entry.code().group(),
                    text));
            LOG.atLevel(levelOf(entry.code())).log("{} {} {}", job, direction, text);
            counts.merge(entry.code(), 1L, Long::sum);
        }
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.write(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw TandemException.refused(
                    "INFO_FILE", "cannot write " + file + " (" + e + "); make it writable and start the job");
        }
    }

    public long count(InfoCode code) {
        return counts.getOrDefault(code, 0L);
    }

    private static Level levelOf(InfoCode code) {
        return code.code().endsWith("I") ? Level.INFO : code.code().endsWith("W") ? Level.WARN : Level.ERROR;
    }
}
