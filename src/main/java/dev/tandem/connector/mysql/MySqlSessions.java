package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.Sessions;
import dev.tandem.spi.DatabaseException;
import java.util.List;
import java.util.UUID;

/** A session is known by a named lock that it holds, since ids start again with the server. An account needs no grant to see and end its own. */
final class MySqlSessions implements Sessions {
    private static final int NO_SUCH_SESSION = 1094;

    @Override
    public String name(Link link) {
        String name = "tandem session " + UUID.randomUUID();
        link.execute("DO get_lock('" + name + "', 0)");
        return name;
    }

    @Override
    public boolean isWorking(Link asking, String session) {
        return asking.number(
                        "SELECT count(*) FROM information_schema.processlist WHERE id = " + idOf(session)
                                + " AND command <> 'Sleep' AND coalesce(state, '') NOT IN ('Sending to client', 'Receiving from client', 'Writing to net', 'Reading from net')")
                > 0;
    }

    @Override
    public void end(Link link, List<String> sessions) {
        link.rows("SELECT " + sessions.stream().map(MySqlSessions::idOf).collect(joining(", "))).get(0).stream()
                .filter(id -> !id.isEmpty())
                .forEach(id -> kill(link, id));
    }

    private static String idOf(String session) {
        return "is_used_lock('" + session + "')";
    }

    static void kill(Link link, String id) {
        try {
            link.execute("KILL " + id);
        } catch (DatabaseException e) {
            if (Errors.number(e) != NO_SUCH_SESSION) {
                throw e;
            }
        }
    }
}
