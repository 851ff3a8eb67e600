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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class HttpIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    private HttpResponse<String> send(String method, String path, String token)
            throws IOException, InterruptedException {
        return send(method, path, token, "");
    }

    private HttpResponse<String> send(String method, String path, String token, String body)
            throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(
                                        nodes.tandem().read("data/api-address").strip() + path))
                                .method(method, HttpRequest.BodyPublishers.ofString(body))
                                .header("Content-Type", "text/plain")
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
        for (String path : List.of("/api/v1/jobs/shop/stop", "/actuator/prometheus", "/api/v1/teardown?execute=true")) {
            assertThat(send("POST", path, "wrong").statusCode()).isEqualTo(401);
        }
        assertThat(send("POST", "/actuator/health/../../api/v1/jobs/shop/stop", "wrong")
                        .statusCode())
                .isEqualTo(400);
        assertThat(send("GET", "/api/v1/openapi.json", "wrong").statusCode()).isEqualTo(401);
        assertThat(send("GET", "/api/v1/openapi.json", token).body()).contains("/api/v1/jobs/{job}/pause");
        assertThat(send("GET", "/api/v1/nothing", token).body()).contains("UNKNOWN_REQUEST");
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

        tandem.kill();
        tandem.start();
        await().untilAsserted(() -> assertThat(tandem.metrics())
                .containsPattern("tandem_info_last_seconds\\{code=\"120E\",level=\"error\",name=\"shop\"} 1\\.\\d+E9")
                .contains(
                        "tandem_info_entries_total{code=\"120E\",name=\"shop\"} 0.0",
                        "tandem_info_last_seconds{code=\"110E\",level=\"error\",name=\"shop\"} 0.0"));
    }

    @Test
    void tokensHaveRolesAndNamesAndChangeWithoutARestart() throws IOException, InterruptedException {
        String operator = "operator-0123456789";
        String viewer = "viewer-0123456789";
        nodes.east().run("CREATE TABLE t (id int PRIMARY KEY)");
        Tandem tandem = nodes.tandem()
                .configure(
                        nodes.east(),
                        nodes.west(),
                        List.of("ddl-policy: { ADD_COLUMN: hold }", "daemon.log-format: json"));
        tandem.configure(tandem.read("tandem.yml")
                .replace(
                        "port: 0",
                        "port: 0, tokens: { ada: { role: operator, token: " + operator + " }, bob: { token: " + viewer
                                + " } }"));
        tandem.start().catchUp();
        nodes.east().run("ALTER TABLE t ADD c int");
        try (Tandem afar = new Tandem()) {
            afar.environment().putAll(Map.of("TANDEM_SERVER", tandem.address() + "/", "TANDEM_TOKEN", viewer));
            assertThat(afar.cli("wait", "shop").out()).contains("DDL events wait");
            assertThat(afar.cli("check").status()).isZero();
            assertThat(afar.cli("ddl", "approve", "shop", "--all").err()).startsWith("FORBIDDEN");
            assertThat(afar.cli("compare", "data", "shop").err()).startsWith("FORBIDDEN");
            assertThat(send("POST", "/api/v1/ddl/split?dialect=mysql", viewer, "DROP TABLE t")
                            .body())
                    .contains("\"type\":\"DROP_TABLE\"");

            afar.cli(
                            "ddl",
                            "approve",
                            "shop",
                            "--all",
                            "--token-file",
                            afar.write("token", "\uFEFF" + operator + "\r").toString())
                    .orThrow();
            assertThat(nodes.west().run("SELECT count(c) FROM t")).isEqualTo("0");
            assertThat(afar.cli("info", "shop", "--code", "150I").out())
                    .containsPattern("150I: ada: ddl approve east\\.\\w+");

            tandem.configure(tandem.read("tandem.yml").replace(viewer, "another-0123456789"));
            tandem.signal("HUP");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> afar.cli("status").err().startsWith("UNAUTHORIZED"));
            assertThat(afar.cli("pause", "shop").err()).startsWith("UNAUTHORIZED");
            assertThat(afar.cli(
                                    "job",
                                    "list",
                                    "--server",
                                    tandem.address() + "/elsewhere",
                                    "--token-file",
                                    afar.write("token", operator).toString())
                            .status())
                    .isEqualTo(2);
        }
        assertThat(tandem.info()).containsOnlyOnce("101I");
        assertThat(tandem.log() + tandem.info() + tandem.metrics())
                .doesNotContain(operator, viewer, PostgresServer.PASSWORD);
        assertThat(tandem.log()
                        .lines()
                        .map(JsonMapper.shared()::readTree)
                        .map(line -> line.path("level").asString("") + " "
                                + line.path("code").asString("")))
                .contains("INFO 101I", "WARN 113W");
    }
}
