package dev.tandem.connector.mysql;

import dev.tandem.jdbc.JobLocks;
import dev.tandem.jdbc.Link;
import java.util.List;

/** Named locks. They cannot be shared or listed, so a session's mark has its id in the name. */
final class MySqlLocks extends JobLocks {
    private final String lease;
    private final String seat;
    private final String mark;
    private volatile long holder;

    MySqlLocks(MySqlNode node, String name) {
        super(node.control(), node.name(), node.job().name());
        String job = Quote.digest(node.connections().database() + "/" + name);
        this.lease = "'tandem job " + job + "'";
        this.seat = "'tandem seat " + job + "'";
        this.mark = "'tandem run " + job + " '";
    }

    @Override
    protected boolean tryLease() {
        holder = control.number("SELECT if(get_lock(" + lease + ", 2), connection_id(), 0)");
        return holder != 0;
    }

    @Override
    protected boolean join(Link link) {
        link.execute("DO get_lock(concat(" + mark + ", connection_id()), 0)");
        return link.number("SELECT is_used_lock(" + lease + ") <=> " + holder) == 1;
    }

    @Override
    protected int endRun() {
        List<List<String>> sessions =
                control.rows("SELECT id FROM information_schema.processlist WHERE id IN (is_used_lock(" + lease
                        + "), is_used_lock(concat(" + mark + ", id)))");
        sessions.forEach(session -> MySqlSessions.kill(control, session.get(0)));
        return sessions.size();
    }

    @Override
    protected void endWhenSilent() {
        control.execute("SET wait_timeout = " + EXPIRY.toSeconds());
    }

    @Override
    public boolean isTakenByAnother() {
        return control.number("SELECT coalesce(is_used_lock(" + seat + ") <> connection_id(), 0)") == 1;
    }

    @Override
    public boolean take() {
        return control.number("SELECT coalesce(get_lock(" + seat + ", 0), 0)") == 1;
    }

    @Override
    public void leave() {
        control.execute("DO release_lock(" + seat + ")");
    }
}
