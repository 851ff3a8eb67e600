package dev.tandem.tools;

import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.LocalServer;
import dev.tandem.support.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL's own ways to replicate, each with its defaults. */
enum Subscriber {
    BUILT_IN("Built-in") {
        @Override
        PostgresServer server() {
            return new LocalServer(SETTINGS);
        }

        @Override
        void subscribe(Database source, Database target) {
            follow(source, target, "");
        }

        @Override
        void enable(Database target, boolean on) {
            target.run("ALTER SUBSCRIPTION peer " + (on ? "ENABLE" : "DISABLE"));
        }
    },
    PGLOGICAL("pglogical") {
        @Override
        PostgresServer server() {
            return new LocalServer(
                    Stream.concat(
                                    SETTINGS.stream(),
                                    Stream.of(
                                            "shared_preload_libraries=pglogical",
                                            "output_plugin_libraries='pgoutput, pglogical_output'"))
                            .toList(),
                    Path.of(Command.run(List.of("scripts/pglogical-bin"))
                            .orThrow()
                            .strip()));
        }

        @Override
        void subscribe(Database source, Database target) {
            List.of(source, target)
                    .forEach(node -> node.run("CREATE EXTENSION pglogical; SELECT pglogical.create_node('%s', '%s')"
                            .formatted(node.name(), login(node))));
            // Its sets that take updates refuse a table without a key.
            source.run("""
                    SELECT pglogical.replication_set_add_table(CASE WHEN relhasindex THEN 'default' ELSE 'default_insert_only' END, oid)
                    FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace""");
            target.run("SELECT pglogical.create_subscription('peer', '" + login(source)
                    + "'); SELECT pglogical.wait_for_subscription_sync_complete('peer')");
        }

        @Override
        void enable(Database target, boolean on) {
            target.run("SELECT pglogical.alter_subscription_" + (on ? "enable" : "disable") + "('peer', true)");
        }
    };

    static final List<String> SETTINGS = Stream.concat(
                    PostgresServer.FOR_CAPTURE.stream(),
                    Stream.of(
                            "shared_buffers=1GB",
                            "max_wal_size=8GB",
                            "autovacuum=off",
                            "wal_retrieve_retry_interval=10ms",
                            "wal_receiver_status_interval=1s",
                            "max_locks_per_transaction=256"))
            .toList();

    final String title;

    Subscriber(String title) {
        this.title = title;
    }

    abstract PostgresServer server();

    /** Returns once the target, which has the tables, has their rows too. */
    abstract void subscribe(Database source, Database target);

    abstract void enable(Database target, boolean on);

    static void follow(Database source, Database target, String options) {
        source.run(
                "SELECT 'CREATE PUBLICATION peer FOR TABLE ' || string_agg(tablename, ', ') FROM pg_tables WHERE schemaname = 'public' \\gexec");
        target.run("CREATE SUBSCRIPTION peer CONNECTION '" + login(source) + "' PUBLICATION peer " + options);
        await().forever()
                .until(() -> target.number("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate <> 'r'") == 0);
    }

    private static String login(Database node) {
        return "host=%s port=%d dbname=%s user=%s password=%s"
                .formatted(
                        node.server().host(),
                        node.server().port(),
                        node.name(),
                        PostgresServer.SUPERUSER,
                        PostgresServer.PASSWORD);
    }
}
