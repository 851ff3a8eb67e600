package dev.tandem.deploy;

import static dev.tandem.deploy.Chart.LEAST;
import static dev.tandem.deploy.Chart.MOST;
import static dev.tandem.deploy.Chart.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.config.HttpSettings;
import dev.tandem.support.Command;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the chart renders, and what it refuses. */
class ChartIT {
    private static final Chart PLAIN = Chart.with();
    private static final Chart FULL = Chart.with(MOST);

    @Test
    void passesHelmsLinter() {
        Program.HELM.run("lint", "--strict", Chart.FOLDER, LEAST, MOST).orThrow();
    }

    @Test
    void theReferenceIsCurrent() {
        assertThat(Documents.text(Chart.FOLDER + "/README.md"))
                .as("run scripts/chart-reference > helm/tandem/README.md")
                .isEqualTo(Command.run(List.of("scripts/chart-reference")).orThrow());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            image.repository=                                     | image.repository is missing
            replicaCount=3                                        | replicaCount
            config.nodes.east.password=hunter2                    | password
            config.nodes.east.url=postgres://app:hunter2@db/shop  | url
            config.http.port=9000                                 | port
            persistence.enabled=false                             | set persistence.enabled, or config.repository.url
            terminationGracePeriodSeconds=20                      | terminationGracePeriodSeconds
            ingress.enabled=true,ingress.host=tandem.example.test | ingress.tlsSecret is missing
            prometheusRule.enabled=true                           | the alerts would find no series
            alerts.TandemLagHi.enabled=false                      | TandemLagHi
            alerts.TandemLogNearBudget.threshold=75               | threshold
            shares.a.action=copy,shares.a.job=shp,shares.a.count=2 | config.jobs has no job shp
            """)
    void refuses(String values, String message) {
        Command.Result result = Chart.template("--set=" + values);
        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(message);
    }

    @Test
    void aChangedJobRollsThePodsUnlessTheyReload() {
        String change = "--set=config.jobs.shop.copy-workers=2";
        assertThat(Chart.with(change).daemonPod()).isNotEqualTo(PLAIN.daemonPod());

        Chart reloaded = Chart.with(MOST, change);
        assertThat(reloaded.configuration()).contains("copy-workers: 2", "watch-configuration: true");
        assertThat(reloaded.daemonPod()).isEqualTo(FULL.daemonPod());
        assertThat(Chart.with(MOST, "--set=config.repository.url=postgres://db/history")
                        .daemonPod())
                .isNotEqualTo(FULL.daemonPod());
    }

    @Test
    void aSharedRepositoryNeedsNoClaim() {
        JsonNode set = Chart.with("--set=persistence.enabled=false,config.repository.url=postgres://db/history")
                .object("StatefulSet", NAME);
        assertThat(set.path("spec").has("volumeClaimTemplates")).isFalse();
        assertThat(set.at("/spec/template/spec/volumes"))
                .contains(Documents.tree("{ name: data, emptyDir: { sizeLimit: 20Gi } }"));
    }

    @Test
    void advertisesAnIpv6Address() {
        Container daemon = Container.of(
                Chart.with("--set=podIPFamily=IPv6").daemonPod(),
                Map.of("logins", Map.of()),
                Map.of("status.podIP", "fd00::7"));
        assertThat(HttpSettings.url(daemon.environment().get("TANDEM_HTTP_ADVERTISE")))
                .hasValueSatisfying(url -> assertThat(url).hasHost("[fd00::7]").hasPort(8080));
    }

    @Test
    void theServiceReachesTheDaemonsAndNoShare() {
        var selector = FULL.object("Service", NAME).at("/spec/selector").properties();
        assertThat(FULL.daemonPod().at("/metadata/labels").properties()).containsAll(selector);
        assertThat(selector)
                .anyMatch(label -> !label.getValue()
                        .equals(FULL.sharePod("audit").at("/metadata/labels").path(label.getKey())));
    }

    @Test
    void aCopysShareMovesItsPartition() {
        assertThat(FULL.sharePod("archive").at("/spec/containers/0/args"))
                .isEqualTo(Documents.tree("[job, move, archive, --partition, $(SHARE)/8, --run-id, $(JOB_UID)]"));
    }
}
