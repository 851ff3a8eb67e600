package dev.tandem.tools;

import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;

/** Two servers, a daemon, and a short tour. {@code scripts/demo} runs it. */
public final class Demo {
    private final Database east;
    private final Database west;
    private final Tandem tandem;

    Demo(Database east, Database west, Tandem tandem) {
        this.east = east;
        this.west = west;
        this.tandem = tandem;
    }

    public static void main(String[] arguments) {
        Deque<Runnable> cleanUp = new LinkedBlockingDeque<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp.forEach(Runnable::run)));
        System.out.println("Starting two PostgreSQL servers...");
        List<Database> databases = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            PostgresServer server = PostgresServer.start(PostgresServer.FOR_CAPTURE);
            cleanUp.push(server::close);
            databases.add(Database.create(server, "shop"));
        }
        Tandem tandem = new Tandem().jvmOptions();
        cleanUp.push(tandem::close);
        new Demo(databases.get(0), databases.get(1), tandem).tour();
        new CompletableFuture<>().join();
    }

    void tour() {
        heading("East has a table before Tandem starts");
        on(east, "CREATE TABLE product (id serial PRIMARY KEY, name text NOT NULL, price numeric(6,2))");
        on(east, "INSERT INTO product (name, price) VALUES ('kettle', 30), ('teapot', 18)");
        heading("The daemon starts, and copies it to west");
        tandem.twoWay(east, west).start().catchUp();
        showRows();

        heading("Each side inserts a row and runs a compound ALTER");
        on(east, "INSERT INTO product (name, price) VALUES ('cup', 4)");
        on(east, "ALTER TABLE product ADD stock int DEFAULT 10, ADD CHECK (price > 0)");
        tandem.catchUp();
        on(west, "INSERT INTO product (name, price) VALUES ('saucer', 3)");
        on(west, "ALTER TABLE product ADD colour text, ALTER price TYPE numeric(8,2), ADD UNIQUE (name)");
        tandem.catchUp();
        showRows();

        heading("With the job stopped, both sides change the same row; the later write wins");
        tandem.cli("job", "stop", Tandem.JOB).orThrow();
        on(east, "UPDATE product SET price = 25 WHERE name = 'kettle'");
        on(west, "UPDATE product SET price = 35, colour = 'red' WHERE name = 'kettle'");
        tandem.cli("job", "start", Tandem.JOB).orThrow();
        tandem.catchUp();
        showRows();
        show(west, "SELECT written_on, reason, lost_row FROM tandem.conflict");

        heading("The info file");
        System.out.print(tandem.info());
        heading("It all keeps running until Ctrl-C");
        for (Database node : List.of(east, west)) {
            System.out.printf(
                    "%s:   psql postgresql://%s:%s@%s:%d/%s%n",
                    name(node),
                    PostgresServer.SUPERUSER,
                    PostgresServer.PASSWORD,
                    node.server().host(),
                    node.server().port(),
                    node.name());
        }
        System.out.println("status: java -jar target/tandem.jar status -c " + tandem.configuration());
    }

    private String name(Database node) {
        return node.equals(east) ? "east" : "west";
    }

    private static void heading(String text) {
        System.out.println("\n== " + text);
    }

    private void on(Database node, String sql) {
        System.out.println(name(node) + "> " + sql);
        node.run(sql);
    }

    private void showRows() {
        List.of(east, west).forEach(node -> show(node, "SELECT * FROM product ORDER BY id"));
    }

    private void show(Database node, String query) {
        System.out.println(name(node) + "> " + query);
        System.out.print(node.client("psql", query, "--no-psqlrc", "--quiet", "--pset", "footer=off")
                .orThrow());
    }
}
