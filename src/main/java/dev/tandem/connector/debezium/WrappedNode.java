package dev.tandem.connector.debezium;

import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import dev.tandem.spi.Resume;
import dev.tandem.spi.Retention;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.TargetSession;
import dev.tandem.spi.Traits;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A node of one of Tandem's own connectors, whose log Debezium reads. */
record WrappedNode(Node own, Engines engines) implements Node {
    @Override
    public Inspection inspect(boolean readFrom, boolean writtenTo) {
        Inspection found = own.inspect(readFrom, writtenTo);
        if (!readFrom) {
            return found;
        }
        Shipped connector = shipped();
        return found.with(Stream.concat(engines.check(connector.className()).stream(), connector.check(own).stream())
                .toList());
    }

    private Shipped shipped() {
        return traits().dialect() == Dialect.POSTGRESQL
                ? new ShippedPostgres(engines.node())
                : new ShippedBinlog(String.valueOf(state().queryForObject("SELECT version()", String.class))
                        .contains("MariaDB"));
    }

    @Override
    public Capture capture() {
        Capture capture = own.capture();
        return new Capture() {
            @Override
            public ChangeSource open(Resume resume, Collection<SchemaObject> catalog) {
                return new FedSource(((Feed.Opener) capture).feed(resume, catalog), shipped(), engines);
            }

            @Override
            public Baseline start() {
                return capture.start();
            }

            @Override
            public void heartbeat(long beat) {
                capture.heartbeat(beat);
            }

            @Override
            public void republish(String tableId) {
                capture.republish(tableId);
            }

            @Override
            public List<String> removal() {
                return capture.removal();
            }

            @Override
            public void remove() {
                capture.remove();
            }

            @Override
            public String lineage(String earlier, long applied) {
                return capture.lineage(earlier, applied);
            }
        };
    }

    @Override
    public void close() {
        own.close();
        engines.close();
    }

    @Override
    public String name() {
        return own.name();
    }

    @Override
    public Traits traits() {
        return own.traits();
    }

    @Override
    public String stateKey() {
        return own.stateKey();
    }

    @Override
    public void lease() {
        own.lease();
    }

    @Override
    public DataSource dataSource() {
        return own.dataSource();
    }

    @Override
    public String migrations() {
        return own.migrations();
    }

    @Override
    public JdbcTemplate state() {
        return own.state();
    }

    @Override
    public List<SchemaObject> catalog() {
        return own.catalog();
    }

    @Override
    public Sequences sequences() {
        return own.sequences();
    }

    @Override
    public TargetSession session() {
        return own.session();
    }

    @Override
    public TargetSession scriptSession() {
        return own.scriptSession();
    }

    @Override
    public boolean hasState() {
        return own.hasState();
    }

    @Override
    public boolean hasExactSnapshots() {
        return own.hasExactSnapshots();
    }

    @Override
    public Snapshot snapshot() {
        return own.snapshot();
    }

    @Override
    public <T> T whileStill(TableName table, Supplier<T> work) {
        return own.whileStill(table, work);
    }

    @Override
    public Retention retention() {
        return own.retention();
    }

    @Override
    public long openWriters() {
        return own.openWriters();
    }
}
