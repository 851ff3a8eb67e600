package dev.tandem.connector.mysql;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Resume;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A job's view of the binary log. A position counts transactions, and the token names them by their GTIDs. */
final class MySqlCapture implements Capture, Feed.Opener {
    private static final List<String> STATE_TABLES = List.of(
            "heartbeat",
            "checkpoint",
            "applied_batch",
            "source_object",
            "table_state",
            "copy_chunk",
            "ddl_event",
            "ddl_intent",
            "ddl_trail",
            "note",
            "conflict");

    private final MySqlNode node;
    /** An earlier process's heartbeats may still be ahead in the log. */
    private final String process = UUID.randomUUID().toString();

    private @Nullable Link beats;
    private long lastUnnumbered;

    MySqlCapture(MySqlNode node) {
        this.node = node;
    }

    /** The catalog belongs to the position if it was the same before and after. */
    @Override
    public Baseline start() {
        heartbeat(0);
        List<SchemaObject> before = node.catalog();
        while (true) {
            String executed = node.control()
                    .one(
                            String.class,
                            node.server().isMariaDb() ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed")
                    .replaceAll("\\s", "");
            List<SchemaObject> after = node.catalog();
            if (withoutCounters(before).equals(withoutCounters(after))) {
                long position = GtidHistory.count(executed, node.server());
                return new Baseline(position, GtidHistory.token(position, executed, executed), after);
            }
            before = after;
        }
    }

    private static List<SchemaObject> withoutCounters(List<SchemaObject> objects) {
        return objects.stream()
                .map(object -> object.with(Attribute.START, List.of()))
                .toList();
    }

    private GtidHistory history(Resume resume) {
        GtidHistory history = new GtidHistory(resume, node);
        if (!node.server().isMariaDb()
                && !node.control()
                        .one(Boolean.class, "SELECT gtid_subset(?, @@global.gtid_executed)", history.appliedSet())) {
            throw gap(node, "the server lacks transactions that the job has applied");
        }
        return history;
    }

    @Override
    public Feed feed(Resume resume, Collection<SchemaObject> catalog) {
        GtidHistory history = history(resume);
        // Debezium would add to its start what has been purged of a server that it has not met.
        if (!node.server().isMariaDb()
                && !node.control()
                        .one(Boolean.class, "SELECT gtid_subset(@@global.gtid_purged, ?)", history.startSet())) {
            throw gap(node, "the binary log that follows the job's checkpoint was purged");
        }
        return new MySqlFeed(node, process, resume, history, catalog);
    }

    @Override
    public ChangeSource open(Resume resume, Collection<SchemaObject> catalog) {
        GtidHistory history = history(resume);
        return new BinlogSource(
                node,
                history,
                listener -> new BinlogDecoder(
                        node,
                        history,
                        new Group(node, process, resume, history, new DdlFollower(node, catalog), listener)));
    }

    static TandemException gap(MySqlNode node, String cause) {
        return TandemException.refused(ChangeSource.GAP, node.name() + ": " + cause + ChangeSource.wayBack(node.job()));
    }

    @Override
    public synchronized void heartbeat(long beat) {
        if (beats == null) {
            beats = node.connections().open();
            // It may have to wait behind a backup's lock. Those who wait for it have deadlines of their own.
            beats.execute("SET lock_wait_timeout = " + Connections.PATIENT_SECONDS + ", innodb_lock_wait_timeout = 60");
        }
        // An update that changes nothing would not be logged, so the beats that nobody waits for count down.
        beats.execute(
                "INSERT INTO tandem.heartbeat VALUES (%s, '%s', %d) ON DUPLICATE KEY UPDATE process = '%2$s', beat = %3$d"
                        .formatted(Quote.text(node.stateKey()), process, beat > 0 ? beat : --lastUnnumbered));
    }

    @Override
    public void republish(String tableId) {
        throw new IllegalStateException("the binary log carries every table");
    }

    @Override
    public List<String> removal() {
        if (!node.hasState()) {
            return List.of();
        }
        String job = Quote.text(node.stateKey());
        boolean lastJob = node.control()
                .texts(
                        "SELECT job FROM tandem.heartbeat WHERE job <> %s UNION SELECT job FROM tandem.checkpoint WHERE job <> %1$s"
                                .formatted(job))
                .isEmpty();
        return lastJob
                ? List.of("DROP DATABASE tandem /* with its conflict records */")
                : STATE_TABLES.stream()
                        .map(table -> "DELETE FROM tandem." + table + " WHERE job = " + job)
                        .toList();
    }

    @Override
    public void remove() {
        removal().forEach(node.control()::execute);
    }
}
