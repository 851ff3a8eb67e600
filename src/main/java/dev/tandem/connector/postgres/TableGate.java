package dev.tandem.connector.postgres;

import java.util.HashMap;
import java.util.Map;

/** Decides who runs a statement on a table. An answer lasts as long as the lock that came with it. */
final class TableGate {
    private record Use(String table, boolean writing) {}

    private final PostgresSession session;
    private final Map<Use, Actor> actors = new HashMap<>();

    TableGate(PostgresSession session) {
        this.session = session;
    }

    /** The table's name is quoted. */
    Actor writer(String table) {
        return actors.computeIfAbsent(new Use(table, true), this::ask);
    }

    Actor reader(String table) {
        return actors.computeIfAbsent(new Use(table, false), this::ask);
    }

    private Actor ask(Use use) {
        return new Actor(
                session,
                session.state()
                        .queryForObject(
                                "SELECT tandem.guardian(?::regclass, ?)", String.class, use.table(), use.writing()));
    }

    void forget() {
        actors.clear();
    }
}
