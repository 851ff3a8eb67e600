package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real Flyway and Liquibase migrate one node, while the other cannot take one of the migrations. */
class MigrationToolsIT {
    private static final String BLOCKED = "ALTER TABLE item ADD CONSTRAINT positive CHECK (id > 0);";

    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    private final Tandem tandem = nodes.tandem();

    @TempDir
    Path migrations;

    private int flyway(Database node) {
        return Flyway.configure()
                .dataSource(node.url(), PostgresServer.SUPERUSER, PostgresServer.PASSWORD)
                .locations("filesystem:" + migrations)
                .load()
                .migrate()
                .migrationsExecuted;
    }

    private void liquibase(Database node, String changes) throws Exception {
        Files.writeString(migrations.resolve("log.sql"), "--liquibase formatted sql\n" + changes);
        try (Liquibase liquibase = new Liquibase(
                "log.sql", new DirectoryResourceAccessor(migrations), new JdbcConnection(node.connect()))) {
            liquibase.update();
        }
    }

    @Test
    void flywaysRowsWaitBehindAnEventThatFailed() throws IOException {
        nodes.startTwoWay();
        Files.writeString(migrations.resolve("V1__item.sql"), "CREATE TABLE item (id int PRIMARY KEY);");
        flyway(nodes.east());
        tandem.catchUp();
        nodes.west().run("SET tandem.job = 'shop'; ALTER TABLE item ADD CONSTRAINT positive CHECK (id > -5)");
        Files.writeString(migrations.resolve("V2__check.sql"), BLOCKED + " INSERT INTO item VALUES (1);");
        Files.writeString(migrations.resolve("V3__other.sql"), "CREATE TABLE other (id int PRIMARY KEY);");
        flyway(nodes.east());

        assertThat(tandem.cli("wait", Tandem.JOB).out())
                .containsPattern("flyway_schema_history: held, its rows wait for DDL event \\S+, which is failed");
        assertThat(
                        nodes.west()
                                .run(
                                        "SELECT max(version), (SELECT count(*) FROM item), to_regclass('other') FROM flyway_schema_history"))
                .isEqualTo("1|1|other");

        nodes.west().run("SET tandem.job = 'shop'; ALTER TABLE item DROP CONSTRAINT positive");
        tandem.cli("ddl", "retry", Tandem.JOB, "--all").orThrow();
        tandem.catchUp();
        nodes.assertSame();
        assertThat(flyway(nodes.west())).isZero();
    }

    @Test
    void liquibasesRowsWaitBehindAnEventThatIsHeldAndItsLockStaysOnItsNode() throws Exception {
        tandem.configure(
                        nodes.east(),
                        nodes.west(),
                        PostgresServer.SUPERUSER,
                        List.of("bidirectional: true", "ddl-policy: { ADD_CHECK: hold }"))
                .start()
                .catchUp();
        String first = "--changeset test:1\nCREATE TABLE item (id int PRIMARY KEY);\n";
        String both = first + "--changeset test:2\n" + BLOCKED + "\n";
        liquibase(nodes.east(), first);
        tandem.catchUp();
        liquibase(nodes.east(), both);

        assertThat(tandem.cli("wait", Tandem.JOB).status()).isOne();
        assertThat(nodes.west()
                        .run("SELECT string_agg(id, ','), to_regclass('databasechangeloglock') FROM databasechangelog"))
                .isEqualTo("1|NULL");

        tandem.cli("ddl", "approve", Tandem.JOB, "--all").orThrow();
        tandem.catchUp();
        nodes.east().run("UPDATE databasechangeloglock SET locked = true");
        liquibase(nodes.west(), both + "--changeset test:3\nALTER TABLE item ADD name text;\n");
        tandem.catchUp();
        assertThat(
                        nodes.east()
                                .run(
                                        "SELECT string_agg(id, ',' ORDER BY id), (SELECT locked FROM databasechangeloglock), (SELECT count(name) FROM item) FROM databasechangelog"))
                .isEqualTo("1,2,3|t|0");
    }
}
