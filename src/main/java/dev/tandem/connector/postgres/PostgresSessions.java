package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.Sessions;
import java.util.List;

/** A role may see and end its own sessions without any grant. */
final class PostgresSessions implements Sessions {
    /** Process ids come round again. */
    private static final String NAME = "pg_catalog.concat(pid, ' ', extract(epoch FROM backend_start))";

    private static final String ACTIVITY = " FROM pg_catalog.pg_stat_activity WHERE ";

    @Override
    public String name(Link link) {
        return link.rows("SELECT " + NAME + ACTIVITY + "pid = pg_catalog.pg_backend_pid()")
                .get(0)
                .get(0);
    }

    @Override
    public boolean isWorking(Link asking, String session) {
        List<List<String>> waits = asking.rows("SELECT wait_event" + ACTIVITY + NAME + " = " + Quote.text(session));
        String wait = waits.isEmpty() ? "" : waits.get(0).get(0);
        if (wait.matches("(?i)WalSender(Main|WaitForWal)")) {
            // It may have nothing to send. After a commit it reports its position, so a sound stream speaks before the
            // next look.
            asking.execute("SELECT pg_catalog.pg_current_xact_id()");
            return false;
        }
        return !waits.isEmpty() && !wait.matches("Client(Read|Write)|WalSenderWriteData");
    }

    @Override
    public void end(Link link, List<String> sessions) {
        link.execute("SELECT pg_catalog.pg_terminate_backend(pid)" + ACTIVITY + NAME + " IN ("
                + sessions.stream().map(Quote::text).collect(joining(", ")) + ")");
    }
}
