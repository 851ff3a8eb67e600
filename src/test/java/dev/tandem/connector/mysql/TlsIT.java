package dev.tandem.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tandem.config.Settings;
import dev.tandem.config.SettingsFile;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import dev.tandem.support.Certificate;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.MySqlDatabase;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.testcontainers.DockerClientFactory;

/** Both readers, on servers that take nothing but TLS. */
class TlsIT {
    private static final String LOGIN_TRIED = "Access denied";

    @TempDir
    Path directory;

    static List<Engine> engines() {
        return Engine.allPairs() ? Engine.named("MY") : List.of(Engine.MARIADB);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void readersCheckTheServerAsTheUrlSays(Engine engine) throws IOException, GeneralSecurityException {
        assumeFalse(DockerClientFactory.instance().isDockerAvailable(), "a container does not see the certificates");
        Certificate own = Certificate.make(directory, "own");
        Certificate other = Certificate.make(directory, "other");
        try (PostgresServer postgres = PostgresServer.start(PostgresServer.FOR_CAPTURE);
                MySqlServer mysql = MySqlServer.quick(
                        engine, "--ssl-cert=" + own.file(), "--ssl-key=" + own.key(), "--require-secure-transport=ON");
                Tandem tandem = new Tandem()) {
            Database east = Database.create(postgres);
            MySqlDatabase west = MySqlDatabase.create(mysql);
            requireTls(east, own);
            String eastUrl = east.url() + "?sslmode=verify-full&sslrootcert=";
            String westUrl = west.url() + "?sslMode=verify-full&serverSslCert=" + own.file();

            configure(tandem, eastUrl + other.file(), westUrl);
            assertThat(tandem.cli("check").out()).contains("east").contains("PKIX");

            east.run("CREATE TABLE t (id int PRIMARY KEY)");
            configure(tandem, eastUrl + own.file(), westUrl).start().catchUp();
            east.run("INSERT INTO t VALUES (1)");
            west.run("INSERT INTO t VALUES (2)");
            tandem.catchUp();
            assertThat(List.of(east, west))
                    .allSatisfy(node ->
                            assertThat(node.number("SELECT sum(id) FROM t")).isEqualTo(3));
            assertThat(east.run("SELECT ssl FROM pg_stat_replication JOIN pg_stat_ssl USING (pid)"))
                    .isEqualTo("t");
            tandem.stop();

            String byName = west.url().replace("127.0.0.1", "localhost");
            String store = "&trustStorePassword=" + Certificate.STORE_PASSWORD + "&trustStore=";
            assertLog(tandem, byName + "?sslMode=verify-ca" + store + own.store(), LOGIN_TRIED);
            assertLog(tandem, byName + "?sslMode=trust", LOGIN_TRIED);
            assertLog(
                    tandem, byName + "?sslMode=verify-full" + store + own.store(), "\"localhost\" doesn't correspond");
            assertLog(tandem, west.url() + "?sslMode=verify-ca&serverSslCert=" + other.file(), "PKIX");
            assertLog(tandem, west.url() + "?sslMode=verify-full", "certificate is not trusted");
            assertLog(tandem, west.url() + "?sslMode=allow", "certificate is not trusted");
            assertLog(tandem, westUrl + "&enabledSslCipherSuites=TLS_RSA_WITH_AES_128_CBC_SHA", "handshake");
        }
    }

    /** The server writes the files itself, since it only takes a key that is its own. */
    private static void requireTls(Database database, Certificate certificate) throws IOException {
        String write = "COPY (SELECT string_to_table(%s, E'\\n')) TO PROGRAM 'umask 077; cat > %s';";
        database.run(write.formatted("'" + Files.readString(certificate.file()) + "'", "server.crt")
                + write.formatted("'" + Files.readString(certificate.key()) + "'", "server.key")
                + write.formatted("E'local all all trust\\nhostssl all all all scram-sha-256'", "pg_hba.conf")
                + "ALTER SYSTEM SET ssl = on; SELECT pg_reload_conf();");
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .until(() -> database.run("SHOW ssl").equals("on"));
    }

    private static Tandem configure(Tandem tandem, String eastUrl, String westUrl) {
        return tandem.configure("""
                http: { port: 0 }
                nodes:
                  east: { url: "%s", user: postgres, password: "${DB_PASSWORD}" }
                  west: { url: "%s", user: tandem, password: "${DB_PASSWORD}" }
                jobs:
                  shop: { source: east, target: west, bidirectional: true }
                """.formatted(eastUrl, westUrl));
    }

    /**
     * Opens the log alone, since in a job the driver would meet a bad certificate first. The password is
     * wrong, which ends a reader that has accepted the server.
     */
    private static void assertLog(Tandem tandem, String url, String outcome) {
        Settings settings = new SettingsFile(
                        configure(tandem, "jdbc:postgresql://127.0.0.1/unused", url)
                                .configuration(),
                        Map.of("DB_PASSWORD", "wrong"))
                .settings();
        try (MySqlNode node =
                new MySqlNode(settings.nodes().get("west"), settings.jobs().get(Tandem.JOB))) {
            GtidHistory history = new GtidHistory(new Resume(0, 0, GtidHistory.token(0, "", "")), node);
            ChangeSource source = new BinlogSource(node, history, listener -> new BinlogDecoder(node, history, null));
            assertThatThrownBy(() -> source.deliverTo(null)).hasMessageContaining(outcome);
        }
    }
}
