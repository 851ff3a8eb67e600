package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.ObjectKind;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs a statement's events, and tries those that fail again for as long as others succeed. */
final class PostgresDdlWriter implements DdlWriter {
    private record Task(EventRun event, Runnable work) {}

    private final PostgresSession session;
    private final LiveCatalog catalog;
    private final int serverVersion;

    PostgresDdlWriter(PostgresSession session) {
        this.session = session;
        this.catalog = new LiveCatalog(session);
        this.serverVersion =
                session.as(null).one(Integer.class, "SELECT current_setting('server_version_num')::int / 10000");
    }

    @Override
    public List<Outcome> apply(List<DdlEvent> events, Mode mode, Runnable between) {
        catalog.forget();
        session.forgetTables();
        EventRun.Siblings siblings = new EventRun.Siblings(events);
        List<EventRun> runs = events.stream()
                .map(event -> new EventRun(session, catalog, serverVersion, event, mode, siblings))
                .toList();
        List<Task> tasks = new ArrayList<>();
        runs.forEach(run -> tasks.add(new Task(run, run::main)));
        for (Attribute link : Attribute.values()) {
            runs.stream()
                    .filter(run -> run.needsLink(link))
                    .forEach(run -> tasks.add(new Task(run, () -> run.link(link))));
        }
        return session.waitingForTableLocks(() -> {
            runUntilStuck(tasks, between);
            return runs.stream().map(EventRun::outcome).toList();
        });
    }

    private static void runUntilStuck(List<Task> tasks, Runnable between) {
        List<Task> open = tasks;
        while (true) {
            open.forEach(task -> task.event().forgetFailure());
            List<Task> failed = new ArrayList<>();
            for (Task task : open) {
                if (!task.event().succeeds(task.work())) {
                    failed.add(task);
                }
                between.run();
            }
            if (failed.size() == open.size() || failed.isEmpty()) {
                return;
            }
            open = failed;
        }
    }

    @Override
    public List<Outcome> applyConcurrently(List<DdlEvent> events) {
        List<Outcome> outcomes = new ArrayList<>();
        Link link = session.as(null);
        // These statements wait for older transactions, but hold up nobody while they do.
        link.execute("SET lock_timeout = 0");
        for (DdlEvent event : events) {
            if (event.kind() == ObjectKind.INDEX && !event.subject().top().has(Attribute.PARTITION_BY)) {
                catalog.forget();
                boolean exists = catalog.find(event.subject()).isPresent();
                if (event.action() == (exists ? DdlEvent.Action.DROP : DdlEvent.Action.CREATE)
                        && new DdlRights(session, event).mayRunConcurrently(catalog.owner(event.subject()))) {
                    outcomes.add(runConcurrently(link, event));
                }
            }
        }
        link.execute("SET lock_timeout = '" + PostgresSession.ROW_LOCK_TIMEOUT + "'");
        return outcomes;
    }

    @Override
    public Outcome execute(DdlEvent event, List<String> sql, String schema) {
        catalog.forget();
        session.forgetTables();
        String path = (schema.isEmpty() ? "" : Quote.name(schema) + ", ") + "public";
        try {
            if (session.isForScripts() && event.object().has(Attribute.CONCURRENTLY)) {
                executeOutsideTransaction(sql, path);
            } else {
                String owner = session.isForScripts()
                        ? ""
                        : catalog.family(event.before()).stream()
                                .findFirst()
                                .orElse(event.object())
                                .text(Attribute.OWNER);
                session.waitingForTableLocks(() -> {
                    new DdlRights(session, event).run(owner, withPath(sql, path));
                    return sql;
                });
            }
            return new Outcome(event, true, false, false, null);
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return new Outcome(
                    event, false, false, false, new Failure(e.reason(), true, e.kind() == DatabaseException.Kind.DATA));
        }
    }

    /** Inside a DO block the statements cannot end our transaction. */
    private static String withPath(List<String> sql, String path) {
        return sql.stream()
                .map(statement -> "DO " + Quote.text("BEGIN EXECUTE " + Quote.text(statement) + "; END") + "; ")
                .collect(Collectors.joining(
                        "",
                        "SET LOCAL search_path = " + path + "; ",
                        "SET LOCAL search_path = " + Connections.SEARCH_PATH));
    }

    /** Such a statement has one event, so the transaction has done nothing yet. */
    private void executeOutsideTransaction(List<String> sql, String path) {
        session.commit();
        Link link = session.as(null);
        link.execute("SET lock_timeout = 0; SET search_path = " + path);
        try {
            sql.forEach(link::execute);
        } finally {
            link.execute("SET lock_timeout = '" + PostgresSession.ROW_LOCK_TIMEOUT + "'; SET search_path = "
                    + Connections.SEARCH_PATH);
            session.begin();
        }
    }

    private static Outcome runConcurrently(Link link, DdlEvent event) {
        String index = ObjectSql.index(event.subject());
        try {
            if (event.action() == DdlEvent.Action.DROP) {
                link.execute("DROP INDEX CONCURRENTLY " + index);
            } else {
                dropIfInvalid(link, index);
                link.execute(CreateSql.index(event.subject(), true));
            }
            return new Outcome(event, true, false, false, null);
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            dropIfInvalid(link, index);
            return new Outcome(
                    event,
                    false,
                    false,
                    false,
                    new Failure(e.reason(), false, e.kind() == DatabaseException.Kind.DATA));
        }
    }

    /** What a failed or interrupted concurrent build leaves behind. */
    private static void dropIfInvalid(Link link, String index) {
        if (link.one(
                Boolean.class,
                "SELECT EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass(?) AND NOT indisvalid)",
                index)) {
            link.execute("DROP INDEX CONCURRENTLY " + index);
        }
    }
}
