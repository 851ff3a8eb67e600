package dev.tandem.deploy;

import static dev.tandem.deploy.Chart.NAME;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Engine;
import dev.tandem.support.LocalServer;
import dev.tandem.support.Pair;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** Runs what the chart's pods would run, from the rendered configuration, variables and arguments. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ChartDaemonIT {
    private static final String PRICES =
            "CREATE TABLE price (id int PRIMARY KEY, note text); INSERT INTO price SELECT i, ";
    private static final Pattern SELECTOR = Pattern.compile("(tandem_\\w+)(\\{[^}]*})?");
    private static final Pattern FIXED_LABEL = Pattern.compile("(\\w+)!?=(\"[\\w-]+\")");

    private final Pair nodes = Pair.create(Engine.POSTGRESQL, Engine.POSTGRESQL);
    private final List<Tandem> pods = new ArrayList<>();
    private Chart chart;
    private Tandem owner;
    private Tandem standby;

    @BeforeAll
    void start() throws IOException {
        nodes.east().run("CREATE TABLE item (id int PRIMARY KEY)");
        nodes.east().run("CREATE TABLE old (id int PRIMARY KEY); INSERT INTO old VALUES (1), (2)");
        nodes.east().run(PRICES + "'secret' FROM generate_series(1, 90) i");
        nodes.west().run(PRICES + "CASE i WHEN 42 THEN 'stale' ELSE 'secret' END FROM generate_series(1, 90) i");
        chart = Chart.with(Chart.MOST, "--set=port=" + LocalServer.freePort());
        owner = pod(container(chart.daemonPod(), 0)).start();
        owner.catchUp();
        Chart otherPort = Chart.with(Chart.MOST, "--set=port=" + LocalServer.freePort());
        standby = pod(container(otherPort.daemonPod(), 0)).start();
    }

    @AfterAll
    void stop() {
        pods.forEach(Tandem::close);
        nodes.close();
    }

    private Container container(JsonNode pod, int share) {
        return Container.of(
                pod,
                Map.of(
                        "logins",
                        Map.of(
                                "EAST_URL", nodes.east().url(),
                                "WEST_URL", nodes.west().url(),
                                "DB_USER", nodes.east().jobUser(),
                                "DB_PASSWORD", PostgresServer.PASSWORD),
                        "api",
                        Map.of("token", "a-token-for-this-test-alone")),
                Map.of(
                        "status.podIP",
                        "127.0.0.1",
                        "metadata.annotations['batch.kubernetes.io/job-completion-index']",
                        String.valueOf(share),
                        "metadata.labels['batch.kubernetes.io/controller-uid']",
                        "first-run"));
    }

    /** A pod has a volume and a network of its own; here it gets a folder, and listens on loopback only. */
    private Tandem pod(Container container) {
        Tandem pod = new Tandem().configure(chart.configuration());
        pods.add(pod);
        pod.environment().putAll(container.environment());
        pod.environment().putAll(Map.of("TANDEM_DATA_DIR", "data", "TANDEM_HTTP_ADDRESS", "127.0.0.1"));
        return pod;
    }

    private static String get(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void theOwnerAndTheStandbyAnswerEveryProbe() throws IOException {
        List<JsonNode> probes = chart.daemonPod().findValues("httpGet");
        assertThat(probes).hasSize(3);
        for (JsonNode probe : probes) {
            for (Tandem daemon : List.of(owner, standby)) {
                assertThat(get(daemon.address() + probe.path("path").asString()))
                        .contains("UP");
            }
        }
    }

    @Test
    void helmsTestsPassThroughAStandby() {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> standby.metrics().contains("tandem_job_state{name=\"shop\",state=\"standby\"} 1"));
        for (String test : List.of("check", "status")) {
            Container container = container(chart.object("Pod", NAME + "-" + test), 0);
            Command.Result result = pod(container)
                    .cli(container.arguments().stream()
                            .map(word -> word.startsWith("http://prod-tandem.data.svc:") ? standby.address() : word)
                            .toArray(String[]::new));
            assertThat(result.status()).as(result.out() + result.err()).isZero();
        }
    }

    @Test
    void theSharesFindADifferenceAndKeepItsValuesOutOfTheLogs() {
        List<Integer> statuses = new ArrayList<>();
        List<String> merge = new ArrayList<>(List.of("compare", "merge", "--json"));
        for (int share = 0; share < 3; share++) {
            Container container = container(chart.sharePod("audit"), share);
            Tandem pod = pod(container);
            Command.Result result = pod.cli(container.arguments().toArray(String[]::new));
            assertThat(result.out()).as(result.err()).hasLineCount(1).doesNotContain("secret", "stale");
            statuses.add(result.status());
            merge.add(pod.write("share.json", result.out()).toString());
        }

        assertThat(statuses).containsExactlyInAnyOrder(0, 0, 1);
        assertThat(Documents.tree(owner.cli(merge.toArray(String[]::new)).out())
                        .path("verdict")
                        .asString())
                .isEqualTo("different");
    }

    @Test
    void theSharesOfACopyBringItsRowsOnceEvenIfRetried() {

        for (int attempt = 0; attempt < 2 * 8; attempt++) {
            Container container = container(chart.sharePod("archive"), attempt % 8);
            pod(container).cli(container.arguments().toArray(String[]::new)).orThrow();
        }
        assertThat(nodes.west().run("SELECT sum(id) FROM old")).isEqualTo("3");
    }

    @Test
    void theScrapeHasEverySeriesThatTheAlertsAndTheDashboardName() throws IOException {
        List<String> scrape = get(owner.address()
                        + chart.object("ServiceMonitor", NAME)
                                .at("/spec/endpoints/0/path")
                                .asString())
                .lines()
                .toList();
        List<MatchResult> selectors = Stream.concat(Queries.ofAlerts().stream(), Queries.ofDashboard().stream())
                .flatMap(query -> SELECTOR.matcher(query).results())
                .toList();

        assertThat(selectors).isNotEmpty().allSatisfy(selector -> {
            List<String> labels = FIXED_LABEL
                    .matcher(selector.group())
                    .results()
                    .map(label -> label.group(1) + "=" + label.group(2))
                    .toList();
            assertThat(scrape.stream()
                            .filter(line -> line.startsWith(selector.group(1) + "{")
                                    || line.startsWith(selector.group(1) + " ")))
                    .as(selector.group())
                    .anyMatch(line -> labels.stream().allMatch(line::contains));
        });
    }

    @Test
    void aRunShowsWhenItStarted() {
        String series = "tandem_run_started_seconds{name=\"audit\"} ";
        assertThat(owner.metrics()).contains(series + "0.0");
        long before = Instant.now().getEpochSecond();

        owner.cli("job", "start", "audit");

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(Stream.of(owner, standby)
                                .flatMap(daemon -> daemon.metrics().lines())
                                .filter(line -> line.startsWith(series))
                                .map(line -> (long) Double.parseDouble(line.substring(series.length()))))
                        .anyMatch(started -> started >= before));
    }
}
