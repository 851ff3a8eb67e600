package dev.tandem.replicate.mapping;

import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Capture;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import dev.tandem.spi.Retention;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.TargetSession;
import dev.tandem.spi.Traits;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A node as its {@link Presentation} shows it, so that nothing above has to know of renames and exclusions. */
record MappedNode(Node inner, Presentation presentation) implements Node {
    @Override
    public String name() {
        return inner.name();
    }

    @Override
    public Traits traits() {
        return inner.traits();
    }

    @Override
    public String stateKey() {
        return inner.stateKey();
    }

    @Override
    public Inspection inspect(boolean readFrom, boolean writtenTo) {
        return inner.inspect(readFrom, writtenTo);
    }

    @Override
    public void lease() {
        inner.lease();
    }

    @Override
    public DataSource dataSource() {
        return inner.dataSource();
    }

    @Override
    public String migrations() {
        return inner.migrations();
    }

    @Override
    public JdbcTemplate state() {
        return inner.state();
    }

    @Override
    public List<SchemaObject> catalog() {
        return presentation.catalog(inner.catalog());
    }

    @Override
    public Capture capture() {
        return new MappedCapture(inner.capture(), presentation);
    }

    @Override
    public Sequences sequences() {
        return new MappedSequences(inner.sequences(), presentation);
    }

    @Override
    public TargetSession session() {
        return new MappedSession(inner.session(), name(), presentation);
    }

    /** A script is written in the node's own names. */
    @Override
    public TargetSession scriptSession() {
        return inner.scriptSession();
    }

    @Override
    public boolean keepsState() {
        return inner.keepsState();
    }

    @Override
    public boolean hasState() {
        return inner.hasState();
    }

    @Override
    public boolean hasExactSnapshots() {
        return inner.hasExactSnapshots();
    }

    @Override
    public Snapshot snapshot() {
        return new MappedSnapshot(inner.snapshot(), presentation);
    }

    @Override
    public <T> T whileStill(TableName table, Supplier<T> work) {
        return inner.whileStill(presentation.ownName(table), work);
    }

    @Override
    public void close() {
        inner.close();
    }

    @Override
    public Retention retention() {
        return inner.retention();
    }
}
