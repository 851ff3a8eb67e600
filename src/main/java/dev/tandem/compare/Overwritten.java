package dev.tandem.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.spi.Probe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The file of all that a sync has changed: one JSON object a line, on disk before the change is committed. */
final class Overwritten implements AutoCloseable {
    private final Path file;
    private final String node;
    private final FileChannel out;
    private final StringBuilder pending = new StringBuilder();

    Overwritten(Path dataDir, String job, String node) {
        this.node = node;
        try {
            String time = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'")
                    .withZone(ZoneOffset.UTC)
                    .format(Instant.now());
            this.file = Files.createTempFile(
                            Workspace.privateDirectory(dataDir.resolve("sync")), job + "-" + time + "-", ".jsonl")
                    .toAbsolutePath();
            this.out = FileChannel.open(file, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }

    Path file() {
        return file;
    }

    /** {@code row} is what was there before, or for an insert what is there now. */
    void add(TableName table, RowChange.Operation operation, List<Probe.Column> columns, Row row) {
        ObjectNode line = JsonMapper.shared()
                .createObjectNode()
                .put("node", node)
                .put("table", table.toString())
                .put("operation", operation.name());
        ObjectNode values = line.putObject("row");
        List<@Nullable String> texts = row.texts();
        IntStream.range(0, columns.size())
                .forEach(place -> values.put(columns.get(place).name(), texts.get(place)));
        pending.append(line).append('\n');
    }

    void force() {
        try {
            for (ByteBuffer bytes = UTF_8.encode(pending.toString()); bytes.hasRemaining(); ) {
                out.write(bytes);
            }
            out.force(false);
            pending.setLength(0);
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }
}
