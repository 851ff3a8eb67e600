package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.LocalServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each mistake gets one line that names the cause and the fix, from {@code check} and from the daemon. */
class ErrorLinesIT {
    private static final String SECRET = "do-not-print-me";

    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    private final Tandem tandem = nodes.tandem().twoWay(nodes.east(), nodes.west());

    private void edit(String from, String to) {
        tandem.configure(tandem.read("tandem.yml").replaceFirst(Pattern.quote(from), Matcher.quoteReplacement(to)));
    }

    private void assertReported(int checkStatus, String line) {
        Command.Result check = tandem.jar("check");
        assertThat(check.status()).isEqualTo(checkStatus);
        assertThat((check.out() + check.err()).lines())
                .singleElement()
                .asString()
                .containsPattern(line);
        tandem.start();
        assertThat(tandem.cli("wait", Tandem.JOB, "--timeout", "2s").status()).isOne();
        await().untilAsserted(() -> assertThat(tandem.cli("status").out()).containsPattern("retrying. " + line));
        assertThat(tandem.log().lines().filter(logged -> !logged.contains("Listening on")))
                .singleElement()
                .asString()
                .containsPattern(line);
        assertThat(check.out() + tandem.log() + tandem.info()).doesNotContain(SECRET, PostgresServer.PASSWORD);
    }

    private void assertRefused(String line) {
        Command.Result run = tandem.jar("run");
        assertThat(run.status()).isEqualTo(2);
        assertThat((run.out() + run.err()).lines())
                .singleElement()
                .asString()
                .containsPattern(line)
                .doesNotContain(SECRET);
    }

    @Test
    void wrongPassword() {
        edit("${DB_PASSWORD}", SECRET);
        assertReported(
                2,
                "LOGIN_FAILED: east: password authentication failed .*; check nodes.east.user and nodes.east.password");
    }

    @Test
    void unreachableHost() {
        edit(nodes.west().url(), "jdbc:postgresql://127.0.0.1:" + LocalServer.freePort() + "/shop?password=" + SECRET);
        assertReported(
                2, "UNREACHABLE: west: cannot reach 127.0.0.1:\\d+ .*; check the host and port in nodes.west.url");
    }

    @Test
    void walLevelReplica() {
        try (PostgresServer plain = PostgresServer.start(List.of("wal_level=replica"))) {
            edit(nodes.east().url(), new Database(plain, "postgres").url());
            assertReported(
                    1,
                    "WAL_LEVEL: east: wal_level is replica.*; run ALTER SYSTEM SET wal_level = logical, then restart");
        }
    }

    @Test
    void missingPrivilege() {
        nodes.west()
                .run("CREATE ROLE weak LOGIN PASSWORD '%s'; GRANT CREATE ON DATABASE %s TO weak"
                        .formatted(PostgresServer.PASSWORD, nodes.west().name()));
        edit("bidirectional: true", "bidirectional: false");
        edit(nodes.west().url() + "\", user: postgres", nodes.west().url() + "\", user: weak");
        assertReported(
                1, "NO_PRIVILEGE: west: role weak may not set session_replication_role.*; run (GRANT SET|ALTER ROLE)");
    }

    @Test
    void unknownKey() {
        edit("bidirectional", "bidirectonal");
        assertRefused("unknown key jobs.shop.bidirectonal; did you mean bidirectional");
    }

    @Test
    void unsetVariable() {
        edit("DB_PASSWORD", "NOT_THERE");
        assertRefused("nodes.east.password uses the environment variable NOT_THERE, which is not set; set it");
    }

    @Test
    void passwordInsideAUrlThatTheDriverCannotRead() {
        edit(nodes.east().url(), "jdbc:postgresql://tandem:" + SECRET + "@127.0.0.1/shop");
        assertRefused("nodes.east.url is not a PostgreSQL URL");
    }

    @Test
    void portInUse() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            edit("port: 0", "port: " + taken.getLocalPort());
            assertRefused("cannot listen on 127.0.0.1 port \\d+ .*change http.address or http.port");
        }
    }

    @Test
    void secondDaemonOnTheSameDataDirectory() {
        tandem.start();
        assertRefused("DATA_DIR_IN_USE");
    }
}
