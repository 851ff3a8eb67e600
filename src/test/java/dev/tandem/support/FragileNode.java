package dev.tandem.support;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A database on a server of its own, which may be killed. Its URL leads through a proxy; the test's own SQL does not. */
public final class FragileNode implements Store {
    private final Store store;
    private final Proxy proxy;
    private final Runnable kill;
    private final Runnable start;
    private final Runnable remove;

    private FragileNode(Store store, int port, Runnable kill, Runnable start, Runnable remove) {
        this.store = store;
        this.proxy = new Proxy(port);
        this.kill = kill;
        this.start = start;
        this.remove = remove;
    }

    /** Never in a container, which would come back on another port. */
    public static FragileNode create(Engine engine) {
        if (engine == Engine.POSTGRESQL) {
            List<String> settings = new ArrayList<>(PostgresServer.FOR_CAPTURE);
            settings.add("fsync=off");
            LocalServer server = new LocalServer(settings);
            return new FragileNode(Database.create(server), server.port(), server::kill, server::start, server::close);
        }
        MySqlServer server = MySqlServer.killable(engine);
        return new FragileNode(MySqlDatabase.create(server), server.port(), server::kill, server::start, server::close);
    }

    public Proxy proxy() {
        return proxy;
    }

    /** The connection on which a job reads this node's log, if the server has one. */
    public Optional<Proxy.Passage> logStream() {
        return run(engine() == Engine.POSTGRESQL
                        ? "SELECT client_port FROM pg_stat_replication WHERE state <> 'startup'"
                        : "SELECT substring_index(host, ':', -1) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
                .lines()
                .flatMap(port -> proxy.from(Integer.parseInt(port)).stream())
                .findFirst();
    }

    /** Kills the server, does the work, and returns once the server has recovered. */
    public void whileDown(Runnable work) {
        kill.run();
        try {
            work.run();
        } finally {
            start.run();
        }
    }

    @Override
    public Engine engine() {
        return store.engine();
    }

    @Override
    public String url() {
        return store.url().replaceFirst(":\\d+/", ":" + proxy.port() + "/");
    }

    @Override
    public String jobUser() {
        return store.jobUser();
    }

    @Override
    public Connection connect() throws SQLException {
        return store.connect();
    }

    @Override
    public String run(String script) {
        return store.run(script);
    }

    @Override
    public void close() {
        proxy.close();
        remove.run();
    }
}
