package dev.tandem.support;

import java.util.ArrayList;
import java.util.List;

/** The two servers that the tests share. Each test makes its own databases on them. */
public final class Servers {
    public static final PostgresServer EAST = start();
    public static final PostgresServer WEST = start();

    private Servers() {}

    private static PostgresServer start() {
        List<String> settings = new ArrayList<>(PostgresServer.FOR_CAPTURE);
        settings.add("fsync=off");
        PostgresServer server = PostgresServer.start(settings);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server;
    }
}
