package dev.tandem.support;

import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.replicate.log.Backlog;
import dev.tandem.replicate.log.DdlTrail;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import dev.tandem.state.Mark;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A log that delivers nothing by itself: the test hands transactions to the reader. */
public final class ScriptedCapture implements Capture, ChangeSource {
    private volatile long lastBeat;

    public long lastBeat() {
        return lastBeat;
    }

    public static LogReader reader(String node, Mark floor, Path scratch) {
        ScriptedCapture capture = new ScriptedCapture();
        return capture.read(node, floor, scratch);
    }

    /** The node has {@link Rows#TABLE}. */
    public LogReader read(String node, Mark floor, Path scratch) {
        Catalog catalog = new Catalog(
                "shop",
                List.of(
                        new SchemaObject("s", ObjectKind.SCHEMA, null, "public", Map.of()),
                        new SchemaObject("t", ObjectKind.TABLE, "s", "t", Map.of())));
        return new LogReader(
                node,
                this,
                this,
                floor,
                new Backlog(scratch, Long.MAX_VALUE),
                new DdlTrail(catalog, 0, Dialect.POSTGRESQL, List.of()),
                table -> false);
    }

    @Override
    public ChangeSource open(Resume resume, Collection<SchemaObject> catalog) {
        return this;
    }

    @Override
    public void heartbeat(long beat) {
        lastBeat = beat;
    }

    @Override
    public void acknowledge(long position) {}

    @Override
    public void deliverTo(Listener listener) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Baseline start() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void republish(String tableId) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> removal() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void remove() {
        throw new UnsupportedOperationException();
    }
}
