package dev.tandem.connector.mysql;

import dev.tandem.jdbc.Link;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.spi.BulkWriter;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.TargetSession;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** A connection that writes rows without foreign key checks or actions. Its DDL runs on a second one. */
final class MySqlSession implements TargetSession {
    /** Frees the row locks of a daemon that has frozen. */
    private static final int IDLE_SECONDS = 60;

    private final MySqlNode node;
    private final boolean forScripts;
    private final Link link;
    private final MySqlDdlWriter ddl;
    private final IdentityHashMap<TableShape, RowWriter> writers = new IdentityHashMap<>();
    private final Set<String> written = new HashSet<>();
    private @Nullable DdlChannel channel;
    private int depth;

    MySqlSession(MySqlNode node, boolean forScripts) {
        this.node = node;
        this.forScripts = forScripts;
        this.link = node.connections().open();
        this.ddl = new MySqlDdlWriter(node, this);
        link.execute("SET foreign_key_checks = 0, " + Trigger.VARIABLE + " = "
                + Quote.text(node.job().name()));
    }

    /** The marker is an insert, because an update that changes nothing is not logged. */
    static String markedBegin(String job) {
        return "BEGIN; INSERT INTO tandem.marker VALUES (" + Quote.text(job)
                + ", connection_id()); DELETE FROM tandem.marker WHERE session = connection_id()";
    }

    MySqlNode node() {
        return node;
    }

    Link link() {
        return link;
    }

    /** The connection, about to write to this table. */
    Link writingTo(String table) {
        written.add(table);
        return link;
    }

    DdlChannel channel() {
        if (channel == null) {
            channel = new DdlChannel(node, forScripts);
        }
        return channel;
    }

    /** It looks through the other connection, so that this one holds no lock that our own DDL would wait for. */
    LiveCatalog catalog() {
        return new LiveCatalog(channel().link(), node.server());
    }

    @Override
    public void begin() {
        link.execute(forScripts ? "BEGIN" : markedBegin(node.stateKey()));
    }

    @Override
    public void beginRows(boolean many) {
        link.execute("SET wait_timeout = " + IDLE_SECONDS + "; " + markedBegin(node.stateKey()));
    }

    /** Only at this level does a locking read lock the gaps between rows too. */
    @Override
    public void beginExcluding() {
        link.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        begin();
    }

    /** A table that has been written to is locked against new triggers, so one look at the end finds any that has fired. */
    @Override
    public void commit() {
        if (!written.isEmpty()
                && Trigger.on(link, written).stream()
                        .anyMatch(trigger -> written.contains(trigger.table()) && trigger.firesForTandem())) {
            throw new DatabaseException(
                    DatabaseException.Kind.CONTENTION,
                    "DATABASE_ERROR",
                    node.name(),
                    "a trigger has appeared",
                    new SQLException());
        }
        if (channel != null) {
            channel.forgetIntents(link);
        }
        end("COMMIT");
    }

    @Override
    public void rollback() {
        if (channel != null) {
            channel.keepIntents();
        }
        end("ROLLBACK");
    }

    private void end(String statement) {
        written.clear();
        link.execute(statement + "; SET wait_timeout = " + Connections.PATIENT_SECONDS);
    }

    @Override
    public void attempt(Runnable work) {
        String savepoint = "attempt_" + depth++;
        try {
            link.execute("SAVEPOINT " + savepoint);
            work.run();
        } catch (DatabaseException e) {
            if (e.isRejection()) {
                link.execute("ROLLBACK TO " + savepoint);
            }
            throw e;
        } finally {
            depth--;
        }
    }

    @Override
    public JdbcTemplate state() {
        return link.jdbc();
    }

    @Override
    public Sequences sequences() {
        return new MySqlCounters(this);
    }

    @Override
    public DdlWriter ddl() {
        return ddl;
    }

    @Override
    public RowWriter rows(TableShape shape) {
        return writers.computeIfAbsent(shape, key -> new MySqlRowWriter(this, TargetTable.read(this, shape)));
    }

    @Override
    public BulkWriter bulk(TableShape shape) {
        return new MySqlBulkWriter(this, TargetTable.read(this, shape));
    }

    @Override
    public void forgetTables() {
        writers.clear();
    }

    Optional<Definition> find(TableName table) {
        return table.schema().equals(Server.SCHEMA) ? catalog().find(table.name()) : Optional.empty();
    }

    @Override
    public List<SchemaObject> describe(TableName table) {
        return find(table).map(Definition::objects).orElse(List.of());
    }

    @Override
    public boolean hasRows(TableName table) {
        return find(table)
                        .filter(found -> found.table().kind() == ObjectKind.TABLE)
                        .isPresent()
                && !channel()
                        .link()
                        .texts("SELECT 1 FROM " + Quote.name(table.name()) + " LIMIT 1")
                        .isEmpty();
    }

    @Override
    public boolean isTaken(TableName name) {
        return find(name).isPresent();
    }

    @Override
    public boolean hasColumn(TableName table, String column) {
        return find(table)
                .flatMap(found -> found.part(ObjectKind.COLUMN, column))
                .isPresent();
    }

    @Override
    public void lockExclusively(List<TableName> tables) {
        tables.forEach(table -> link.texts("SELECT count(*) FROM " + Quote.name(table.name()) + " FOR UPDATE NOWAIT"));
    }

    /** TRUNCATE would commit, and refuses a table that another refers to. */
    @Override
    public void truncate(List<TableName> tables) {
        tables.forEach(table -> writingTo(table.name()).execute("DELETE FROM " + Quote.name(table.name())));
    }

    @Override
    public void close() {
        link.close();
        if (channel != null) {
            channel.close();
        }
    }
}
