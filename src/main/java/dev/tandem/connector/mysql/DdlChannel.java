package dev.tandem.connector.mysql;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.DatabaseException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The connection on which a session's DDL runs, so that the session's own transaction stays open. Each statement carries a
 * tag, by which the job knows it in the log whatever connection, proxy or restart lies in between.
 */
final class DdlChannel implements AutoCloseable {
    private static final Pattern DROP_TABLE = Pattern.compile("(?is)\\s*DROP\\s+TABLES?\\s+(IF\\s+EXISTS\\s+)?");

    private static final Pattern FIRST_WORDS = Pattern.compile("(?i)^\\s*(CREATE|ALTER|DROP|RENAME)(\\s+\\w+)");

    private final Link link;
    private final String job;
    private final Supplier<DdlTags> tags;
    private final String lock;
    private final boolean marked;

    /** Debezium drops a comment in front of a statement, and at times its first word. */
    private final boolean tagsInside;

    private final List<String> intents = new ArrayList<>();

    DdlChannel(MySqlNode node, boolean forScripts) {
        this.link = node.connections().open();
        this.job = node.stateKey();
        this.tags = node::tags;
        this.lock = "tandem ddl " + Quote.digest(job);
        this.marked = !forScripts;
        this.tagsInside = node.job().node(node.name()).debezium() != null;
        link.execute("SET foreign_key_checks = 0 /*!80000 , explicit_defaults_for_timestamp = 1 */");
    }

    /** Not read before it is needed: a session may look at a server that has no state yet. */
    private String tag() {
        return marked ? tags.get().echo() : tags.get().script();
    }

    Link link() {
        return link;
    }

    String comment() {
        return " /* " + tag() + " */";
    }

    /** The server finishes a statement whose daemon has died, and the catalog is only read once it has. */
    <T> T alone(Supplier<T> work) {
        if (link.one(Integer.class, "SELECT coalesce(get_lock(?, 1), 0)", lock) == 0) {
            throw new DatabaseException(
                    DatabaseException.Kind.CONTENTION,
                    "DATABASE_ERROR",
                    job,
                    "an earlier statement is still running",
                    new SQLException());
        }
        try {
            return work.get();
        } finally {
            if (!link.isClosed()) {
                link.texts("SELECT release_lock(?)", lock);
            }
        }
    }

    /** The server rewrites DROP TABLE without its comments, but keeps the name of a table that does not exist. */
    void run(String sql) {
        Matcher drop = DROP_TABLE.matcher(sql);
        link.execute(
                drop.lookingAt()
                        ? "DROP TABLE IF EXISTS tandem." + tag() + ", " + sql.substring(drop.end())
                        : comment().strip() + " "
                                + (tagsInside
                                        ? FIRST_WORDS.matcher(sql).replaceFirst("$1" + comment() + "$2" + comment())
                                        : sql));
    }

    /** For statements that may write rows. */
    void runMarked(List<String> sql) {
        try {
            for (String statement : sql) {
                link.execute(marked ? MySqlSession.markedBegin(job) : "BEGIN");
                run(statement);
                link.execute("COMMIT");
            }
        } catch (DatabaseException e) {
            if (e.kind() != DatabaseException.Kind.UNAVAILABLE) {
                link.execute("ROLLBACK");
            }
            throw e;
        }
    }

    /** Whether the work of this name has run before, in a try whose checkpoint was never stored: then the state is another than it was. */
    boolean hasRun(String work, String state) {
        String digest = Quote.digest(work);
        List<String> before =
                link.texts("SELECT state_before FROM tandem.ddl_intent WHERE job = ? AND digest = ?", job, digest);
        intents.add(digest);
        if (before.isEmpty()) {
            link.jdbc().update("INSERT INTO tandem.ddl_intent VALUES (?, ?, ?)", job, digest, Quote.digest(state));
        }
        return !before.isEmpty() && !before.get(0).equals(Quote.digest(state));
    }

    /** Call inside the transaction that moves the checkpoint past the statements. */
    void forgetIntents(Link session) {
        intents.forEach(digest ->
                session.jdbc().update("DELETE FROM tandem.ddl_intent WHERE job = ? AND digest = ?", job, digest));
        intents.clear();
    }

    void keepIntents() {
        intents.clear();
    }

    @Override
    public void close() {
        link.close();
    }
}
