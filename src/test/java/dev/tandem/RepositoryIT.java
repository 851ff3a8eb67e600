package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.Servers;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

class RepositoryIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @AutoClose
    private final Database repository = Database.create(Servers.WEST);

    private void allowConnections(boolean allowed) {
        new Database(Servers.WEST, "postgres")
                .run(
                        "ALTER DATABASE %s ALLOW_CONNECTIONS %s; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%1$s'"
                                .formatted(repository.name(), allowed));
    }

    @Test
    void historyOnAServerOutlivesTheDataDirectoryAndItsOutageStopsNothing() throws IOException {
        Tandem tandem = nodes.tandem().twoWay(nodes.east(), nodes.west());
        tandem.configure(Files.readString(tandem.configuration())
                        + "repository: { url: '%s', user: postgres, password: '${DB_PASSWORD}' }"
                                .formatted(repository.url()))
                .start()
                .catchUp();
        nodes.east().run("CREATE TABLE before (id int PRIMARY KEY)");
        tandem.catchUp();
        assertThat(tandem.cli("ddl", "history", Tandem.JOB).orThrow()).contains("CREATE_TABLE public.before: applied");

        allowConnections(false);
        nodes.east().run("CREATE TABLE during (id int PRIMARY KEY); INSERT INTO during VALUES (1)");
        tandem.catchUp();
        nodes.assertSame();
        assertThat(tandem.cli("ddl", "history", Tandem.JOB).err())
                .startsWith("REPOSITORY: ")
                .hasLineCount(1);

        allowConnections(true);
        await().until(() ->
                repository.number("SELECT count(*) FROM tandem_repository.table_version WHERE table_name = 'during'")
                        == 2);
        tandem.stop();
        FileSystemUtils.deleteRecursively(tandem.configuration().resolveSibling("data"));
        assertThat(tandem.cli("ddl", "history", Tandem.JOB, "during").orThrow())
                .contains("CREATE_TABLE public.during: applied");
        assertThat(tandem.cli("info", Tandem.JOB, "--code", "201i").orThrow())
                .contains("public.before", "public.during")
                .doesNotContain("101I");
    }
}
