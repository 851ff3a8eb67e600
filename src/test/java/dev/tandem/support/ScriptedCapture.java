package dev.tandem.support;

import dev.tandem.model.SchemaObject;
import dev.tandem.replicate.log.Backlog;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import dev.tandem.state.Mark;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** A log that delivers nothing by itself: the test hands transactions to the reader. */
public final class ScriptedCapture implements Capture, ChangeSource {
    private volatile long lastBeat;

    public long lastBeat() {
        return lastBeat;
    }

    public static LogReader reader(String node, Mark floor, Path scratch) {
        ScriptedCapture capture = new ScriptedCapture();
        return new LogReader(node, capture, capture, floor, new Backlog(scratch, Long.MAX_VALUE));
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
