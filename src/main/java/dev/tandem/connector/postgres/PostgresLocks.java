package dev.tandem.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.config.JobSettings;
import dev.tandem.jdbc.JobLocks;
import dev.tandem.jdbc.Link;
import dev.tandem.spi.DatabaseException;
import java.util.UUID;

/** Advisory locks, whose first key says what they are for and whose second stands for the job. */
final class PostgresLocks extends JobLocks {
    private static final int LEASE = 0x54616e64;
    private static final int SEAT = LEASE + 0x100;
    private static final int MARK = LEASE + 0x200;

    private final JobSettings job;
    private final int key;
    private volatile long holder;

    PostgresLocks(Link control, String node, JobSettings job, String name) {
        super(control, node, job.name());
        this.job = job;
        this.key = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).hashCode() & Integer.MAX_VALUE;
    }

    private String holders(int kind) {
        return """
                SELECT l.pid FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_database d ON d.oid = l.database
                WHERE d.datname = pg_catalog.current_database() AND l.locktype = 'advisory' AND l.granted
                  AND l.classid = %d AND l.objid = %d AND l.objsubid = 2""".formatted(kind, key);
    }

    private String call(String function, int kind) {
        return "pg_catalog." + function + "(" + kind + ", " + key + ")";
    }

    @Override
    protected boolean tryLease() {
        try {
            holder = control.number("SELECT pg_backend_pid(), " + call("pg_advisory_lock", LEASE));
            return true;
        } catch (DatabaseException e) {
            if (e.kind() != DatabaseException.Kind.CONTENTION) {
                throw e;
            }
            return false;
        }
    }

    @Override
    protected boolean join(Link link) {
        link.execute("SELECT " + call("pg_try_advisory_lock_shared", MARK));
        return !link.rows(holders(LEASE) + " AND l.pid = " + holder).isEmpty();
    }

    /** Debezium's connection has no mark, but it has the slot. */
    @Override
    protected int endRun() {
        return control.rows("SELECT pg_terminate_backend(pid) FROM (" + holders(LEASE) + " UNION " + holders(MARK)
                        + " UNION SELECT active_pid FROM pg_replication_slots WHERE active AND slot_name = "
                        + Quote.text(PostgresCapture.slotName(control, job)) + ") run")
                .size();
    }

    @Override
    protected void endWhenSilent() {
        control.execute("SET synchronous_commit = local; SET idle_session_timeout = " + EXPIRY.toMillis());
    }

    /** Reading pg_locks twice a second would hold up a server with many locks; the holder gets the shared lock too. */
    @Override
    public boolean isTakenByAnother() {
        return control.number(
                        "SELECT CASE WHEN " + call("pg_try_advisory_xact_lock_shared", SEAT) + " THEN 0 ELSE 1 END")
                == 1;
    }

    @Override
    public boolean take() {
        return control.number("SELECT " + call("pg_try_advisory_lock", SEAT) + "::int") == 1;
    }

    @Override
    public void leave() {
        control.execute("SELECT " + call("pg_advisory_unlock", SEAT));
    }
}
