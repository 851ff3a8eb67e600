package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.spi.BulkWriter;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.TargetSession;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** A connection in the replica role, which runs an owner's code with no more than that owner's rights. */
final class PostgresSession implements TargetSession {
    /** Far below deadlock_timeout, so that it is we who give way, and not the application. */
    static final String ROW_LOCK_TIMEOUT = "100ms";

    private static final String JOB_USER = "NONE";
    private static final String UNKNOWN_ROLE = "";

    private final String node;
    private final JobSettings job;
    private final Link link;
    private final boolean forScripts;
    private final DdlWriter ddl;
    private final IdentityHashMap<TableShape, RowWriter> writers = new IdentityHashMap<>();
    private final TableGate gate = new TableGate(this);
    private String role = JOB_USER;
    private int lockFailures;
    private final Origins origins;
    private boolean askedForOrigin;
    private boolean hasOrigin;
    private boolean inOrigin;

    PostgresSession(String node, JobSettings job, Link link, boolean forScripts) {
        this.forScripts = forScripts;
        this.node = node;
        this.job = job;
        this.link = link;
        this.origins = new Origins(job.name());
        link.execute(forScripts ? "SET tandem.script = " + Quote.text(job.name()) : """
        SELECT set_config('session_replication_role', 'replica', false) WHERE current_setting('session_replication_role') <> 'replica';
        SET tandem.job =\s""" + Quote.text(job.name()));
        // A cached plan would keep treating a table as small while it grows.
        link.execute("""
                SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off';
                SET lock_timeout = '%s'; SET idle_in_transaction_session_timeout = '60s';
                SET check_function_bodies = off; SET plan_cache_mode = force_custom_plan; SET random_page_cost = 1.1;
                SET work_mem = '32MB'""".formatted(ROW_LOCK_TIMEOUT));
        this.ddl = new PostgresDdlWriter(this);
    }

    boolean isForScripts() {
        return forScripts;
    }

    String node() {
        return node;
    }

    TableGate gate() {
        return gate;
    }

    /** The connection, acting as this trusted role until the transaction ends; null is the job's own user. */
    Link as(@Nullable String owner) {
        String wanted = owner == null ? JOB_USER : Quote.name(owner);
        if (!wanted.equals(role)) {
            link.execute("SET LOCAL ROLE " + wanted);
            role = wanted;
        }
        return link;
    }

    /** Allows for the wait that a table lock needs. Autovacuum only gives way after deadlock_timeout, so we get there at last. */
    <T> T waitingForTableLocks(Supplier<T> work) {
        link.execute("SET LOCAL lock_timeout = '" + (lockFailures++ % 4 == 3 ? "1500ms" : "500ms") + "'");
        T result = work.get();
        lockFailures = 0;
        link.execute("SET LOCAL lock_timeout = '" + ROW_LOCK_TIMEOUT + "'");
        return result;
    }

    @Override
    public void begin() {
        if (inOrigin) {
            link.execute(origins.leave());
            inOrigin = false;
        }
        link.execute(forScripts ? "BEGIN" : markedBegin());
    }

    private String markedBegin() {
        return "BEGIN; SELECT tandem.mark(" + Quote.text(job.name()) + ");";
    }

    @Override
    public void beginRows(boolean many) {
        if (many && job.bidirectional() && !askedForOrigin) {
            askedForOrigin = true;
            hasOrigin = origins.trySetUp(link);
        }
        if (hasOrigin && !inOrigin) {
            link.execute(origins.enter());
            inOrigin = true;
        }
        link.execute(markedBegin() + (inOrigin ? origins.stamp() : ""));
    }

    @Override
    public void commit() {
        role = JOB_USER;
        gate.forget();
        link.execute("COMMIT");
    }

    @Override
    public void rollback() {
        role = JOB_USER;
        gate.forget();
        link.execute("ROLLBACK");
    }

    @Override
    public void attempt(Runnable work) {
        link.execute("SAVEPOINT attempt");
        try {
            work.run();
        } catch (DatabaseException e) {
            if (e.isRejection()) {
                role = UNKNOWN_ROLE;
                gate.forget();
                link.execute("ROLLBACK TO attempt; RELEASE attempt");
            }
            throw e;
        }
        link.execute("RELEASE attempt");
    }

    @Override
    public JdbcTemplate state() {
        return as(null).jdbc();
    }

    @Override
    public Sequences sequences() {
        return new PostgresSequences(this::state, job.name());
    }

    @Override
    public DdlWriter ddl() {
        return ddl;
    }

    @Override
    public RowWriter rows(TableShape shape) {
        return writers.computeIfAbsent(shape, key -> new PostgresRowWriter(this, table(shape)));
    }

    @Override
    public BulkWriter bulk(TableShape shape) {
        return new PostgresBulkWriter(this, table(shape));
    }

    private TargetTable table(TableShape shape) {
        return TargetTable.read(as(null), node, shape, job.expectsNewerColumns(), Connector.crossesEngines(job));
    }

    @Override
    public List<SchemaObject> describe(TableName table) {
        return new LiveCatalog(this)
                .family(new Located(SchemaObject.named(ObjectKind.TABLE, table.name()), table.schema(), null));
    }

    @Override
    public void forgetTables() {
        writers.clear();
        gate.forget();
    }

    @Override
    public boolean hasRows(TableName table) {
        String name = Quote.name(table);
        return as(null)
                .texts(
                        "SELECT CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END FROM pg_class WHERE oid = to_regclass(?) AND relkind IN ('r', 'p')",
                        name)
                .stream()
                .anyMatch(only ->
                        waitingForTableLocks(() -> gate.reader(name).exists("FROM " + only + name, new Object[0])));
    }

    @Override
    public boolean isTaken(TableName name) {
        return as(null).one(Boolean.class, "SELECT to_regclass(?) IS NOT NULL", Quote.name(name));
    }

    @Override
    public boolean hasColumn(TableName table, String column) {
        return as(null).one(
                        Boolean.class,
                        "SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ?::name)",
                        Quote.name(table),
                        column);
    }

    @Override
    public void lockExclusively(List<TableName> tables) {
        waitingForTableLocks(() -> {
            as(null).execute("LOCK TABLE " + only(tables) + " IN ACCESS EXCLUSIVE MODE");
            return tables;
        });
    }

    @Override
    public void truncate(List<TableName> tables) {
        lockExclusively(tables);
        waitingForTableLocks(() -> {
            tables.stream()
                    .collect(groupingBy(table -> gate.writer(Quote.name(table))))
                    .forEach((actor, own) -> actor.execute("TRUNCATE " + only(own)));
            return tables;
        });
    }

    private static String only(List<TableName> tables) {
        return tables.stream().map(table -> "ONLY " + Quote.name(table)).collect(joining(", "));
    }

    @Override
    public void close() {
        link.close();
    }
}
