package dev.tandem.info;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.InfoSettings;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import tools.jackson.databind.json.JsonMapper;

/** A job's record of what happened to it. Failing to write it is a critical error. */
public final class InfoFile {
    private static final Logger LOG = LoggerFactory.getLogger(InfoFile.class);

    private static final long LEAST_ROOM = 1 << 20;

    private final String job;
    private final Path file;
    private final InfoSettings settings;
    private final Consumer<List<InfoLine>> copy;
    private final Map<InfoCode, Long> counts = new ConcurrentHashMap<>();
    private final Map<String, Instant> latest = new ConcurrentHashMap<>();

    /** Every entry also goes to the log and to {@code copy}, whether or not its group goes into the file. */
    public InfoFile(Path dataDir, String job, InfoSettings settings, Consumer<List<InfoLine>> copy) {
        this.job = job;
        this.file = dataDir.resolve("info").resolve(job + ".info");
        this.settings = settings;
        this.copy = copy;
    }

    public void write(InfoCode code, String text) {
        write("-", List.of(InfoEntry.now(code, text)));
    }

    /** For what must happen whether or not the file can be written. */
    public void writeIfPossible(InfoCode code, String text) {
        try {
            write(code, text);
        } catch (TandemException e) {
            LOG.debug("{}", e.getMessage());
        }
    }

    public synchronized void write(String direction, List<InfoEntry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        List<InfoLine> lines = new ArrayList<>();
        List<String> written = new ArrayList<>();
        for (InfoEntry entry : entries) {
            InfoLine line = InfoLine.of(job, direction, entry);
            lines.add(line);
            LOG.atLevel(levelOf(entry.code()))
                    .addKeyValue("job", job)
                    .addKeyValue("direction", line.direction())
                    .addKeyValue("code", line.code())
                    .log("{} {} {}: {}", job, line.direction(), line.code(), line.text());
            counts.merge(entry.code(), 1L, Long::sum);
            recall(line.code(), Instant.now());
            if (settings.groups().contains(entry.code().group())) {
                written.add(settings.json() ? JsonMapper.shared().writeValueAsString(line) : line.toString());
            }
        }
        copy.accept(lines);
        if (!written.isEmpty()) {
            append(written);
        }
    }

    /** Throws if the file is in use and cannot be opened. */
    public synchronized void requireWritable() {
        if (!settings.groups().isEmpty()) {
            append(List.of());
        }
    }

    /** Opens the file anew each time, so that it can also be rotated from outside. */
    private void append(List<String> lines) {
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            if (Files.isRegularFile(file) && Files.size(file) >= settings.maxBytes()) {
                rotate();
            }
            Files.write(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            if (Files.exists(file) && file.toFile().getUsableSpace() < LEAST_ROOM) {
                throw TandemException.temporary("DISK_FULL", "the disk of " + file + " is full; make room there");
            }
            throw TandemException.refused(
                    "INFO_FILE", "cannot write " + file + " (" + e + "); make it writable and start the job");
        }
    }

    /** Logback's rolling appender would swallow the errors that must stop the job. */
    private void rotate() throws IOException {
        for (int age = settings.keep(); age > 0; age--) {
            Path younger = age == 1 ? file : Path.of(file + "." + (age - 1));
            if (Files.exists(younger)) {
                Files.move(younger, Path.of(file + "." + age), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    /** How many entries each code has had since the daemon started. */
    public Map<String, Long> counts() {
        Map<String, Long> byCode = new TreeMap<>();
        counts.forEach((code, count) -> byCode.put(code.code(), count));
        return byCode;
    }

    /** Takes note that an entry with this code was written then, perhaps by an earlier process. */
    public void recall(String code, Instant time) {
        latest.merge(code, time, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    public Optional<Instant> latest(InfoCode code) {
        return Optional.ofNullable(latest.get(code.code()));
    }

    private static Level levelOf(InfoCode code) {
        return code.isError() ? Level.ERROR : code.isWarning() ? Level.WARN : Level.INFO;
    }
}
