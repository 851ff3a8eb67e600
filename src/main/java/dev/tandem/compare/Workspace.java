package dev.tandem.compare;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A run's private folder: its scratch files, and the journal from which a killed run is resumed. The journal has each table's parts,
 * and those that were equal. Parts that differed are compared again, since somebody may have mended them meanwhile.
 */
final class Workspace implements AutoCloseable {
    private static final Duration RESUMED_WITHIN = Duration.ofHours(1);
    private static final Duration OLDEST_RESULT = Duration.ofDays(1);
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

    /** A process loses its lock on a file when it closes any channel to that file. */
    private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

    /** One line of the journal: the run's start, a table's parts, or one of those that is equal. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Step(
            @Nullable Start start,
            @Nullable Integer table,
            @Nullable List<Part> parts,
            @Nullable Done done) {}

    record Start(Instant time, String sourcePosition, String targetPosition) {}

    record Done(int ordinal, long rows, long digest, boolean fetched) {}

    private final Path directory;
    private final FileChannel lock;
    private final Path journal;
    private final Path scratch;
    private final AtomicLong files = new AtomicLong();
    private final List<Step> earlier = new ArrayList<>();
    private final Writer out;
    private boolean finished;

    private Workspace(Path directory, FileChannel lock, boolean resume) throws IOException {
        this.directory = directory;
        this.lock = lock;
        this.journal = directory.resolve("journal");
        this.scratch = directory.resolve("scratch");
        if (resume && Files.exists(journal) && !isOlder(journal, RESUMED_WITHIN)) {
            try {
                JsonMapper.shared()
                        .readerFor(Step.class)
                        .<Step>readValues(journal)
                        .forEachRemaining(earlier::add);
            } catch (JacksonException e) {
                // The last line was cut off, and its part is compared again.
                LoggerFactory.getLogger(Workspace.class).debug("{} ends early", journal, e);
            }
        }
        if (earlier.stream()
                .anyMatch(step -> step.start() != null
                        && step.start().time().plus(OLDEST_RESULT).isBefore(Instant.now()))) {
            earlier.clear();
        }
        FileSystemUtils.deleteRecursively(scratch);
        Files.createDirectory(scratch);
        this.out = Files.newBufferedWriter(journal);
        earlier.forEach(this::record);
    }

    /** Empty if another run has the folder. */
    static Optional<Workspace> claim(Path dataDir, String name, boolean resume) {
        Path directory = dataDir.resolve("compare").resolve(name).toAbsolutePath();
        if (!IN_USE.add(directory)) {
            return Optional.empty();
        }
        Workspace claimed = null;
        try {
            sweep(privateDirectory(dataDir.resolve("compare")));
            FileChannel lock = FileChannel.open(
                    Files.createDirectories(directory).resolve("lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
            } else {
                claimed = new Workspace(directory, lock, resume);
            }
            return Optional.ofNullable(claimed);
        } catch (IOException e) {
            throw Spool.failure(e);
        } finally {
            if (claimed == null) {
                IN_USE.remove(directory);
            }
        }
    }

    /** What is in it shows rows' values, so it is its owner's alone. */
    static Path privateDirectory(Path directory) throws IOException {
        Files.createDirectories(directory);
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
        return directory;
    }

    private static void sweep(Path all) throws IOException {
        try (Stream<Path> runs = Files.list(all)) {
            runs.filter(run -> Files.exists(run.resolve("journal")) && isOlder(run.resolve("journal"), ABANDONED_AFTER))
                    .forEach(run -> FileSystemUtils.deleteRecursively(run.toFile()));
        }
    }

    private static boolean isOlder(Path file, Duration age) {
        return Instant.ofEpochMilli(file.toFile().lastModified()).plus(age).isBefore(Instant.now());
    }

    List<Step> earlier() {
        return earlier;
    }

    synchronized void record(Step step) {
        try {
            out.append(JsonMapper.shared().writeValueAsString(step))
                    .append('\n')
                    .flush();
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }

    Path newFile() {
        return scratch.resolve(Long.toString(files.incrementAndGet()));
    }

    /** There is nothing left to resume. */
    void finish() {
        finished = true;
    }

    @Override
    public void close() {
        try (lock;
                out) {
            FileSystemUtils.deleteRecursively(finished ? directory : scratch);
        } catch (IOException e) {
            throw Spool.failure(e);
        } finally {
            IN_USE.remove(directory);
        }
    }
}
