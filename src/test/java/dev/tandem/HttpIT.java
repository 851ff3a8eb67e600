package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HttpIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    private HttpResponse<String> send(String method, String path, String token)
            throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(
                                        nodes.tandem().read("data/api-address").strip() + path))
                                .method(method, HttpRequest.BodyPublishers.noBody())
                                .header("Authorization", "Bearer " + token)
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void onlyHealthAndMetricsAnswerWithoutTheToken() throws IOException, InterruptedException {
        Tandem tandem = nodes.startTwoWay();
        String token = tandem.read("data/api-token").strip();
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(tandem.configuration().resolveSibling("data/api-token"))))
                .isEqualTo("rw-------");
        assertThat(send("GET", "/actuator/health/readiness", "none").body()).contains("UP");
        for (String path : List.of(
                "/api/v1/jobs/shop/stop",
                "/actuator/health/../../api/v1/jobs/shop/stop",
                "/api/v1/teardown?execute=true")) {
            assertThat(send("POST", path, "wrong").statusCode()).isEqualTo(401);
        }
        assertThat(send("GET", "/api/v1/jobs", token).body())
                .contains("\"state\":\"running\"")
                .doesNotContain(PostgresServer.PASSWORD);
        assertThat(send("GET", "/api/v1/jobs/shop/info?limit=many", token).body())
                .contains("\"code\":\"BAD_REQUEST\"", "limit");
        assertThat(send("POST", "/api/v1/jobs/shop/ddl/apply", token).body()).contains("\"events\":[]");
        assertThat(send("GET", "/api/v1/jobs/other", token).statusCode()).isEqualTo(404);
        assertThat(send("POST", "/api/v1/jobs/shop/wait?timeout=soon", token).statusCode())
                .isEqualTo(400);
    }

    @Test
    void healthAndMetricsTellOfATableThatIsOutOfSync() throws IOException, InterruptedException {
        nodes.east().run("CREATE TABLE t (id int PRIMARY KEY)");
        Tandem tandem = nodes.startTwoWay();
        assertThat(send("GET", "/actuator/health", "none").statusCode()).isEqualTo(200);
        nodes.east().run("INSERT INTO t VALUES (1); CREATE UNLOGGED TABLE scratch (id int)");
        assertThat(tandem.cli("wait", Tandem.JOB).status()).isOne();

        assertThat(send("GET", "/actuator/health", "none").statusCode()).isEqualTo(503);
        assertThat(send("GET", "/actuator/health/readiness", "none").statusCode())
                .isEqualTo(200);
        await().untilAsserted(() -> assertThat(
                        send("GET", "/actuator/prometheus", "none").body())
                .contains(
                        "tandem_tables{name=\"shop\",source=\"east\",state=\"out-of-sync\",target=\"west\"} 1.0",
                        "tandem_rows_applied_total{name=\"shop\",source=\"east\",target=\"west\"} 1.0",
                        "tandem_job_state{name=\"shop\",state=\"running\"} 1.0",
                        "tandem_info_entries_total{code=\"120E\",name=\"shop\"} 2.0",
                        "tandem_lag_seconds{"));
    }
}
