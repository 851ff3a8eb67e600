package dev.tandem.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The alerts, their runbook and the dashboard. {@link ChartDaemonIT} holds them against a daemon's metrics. */
class AlertsIT {
    private static final String CASES = "monitoring/alerts.test.yml";
    private static final List<String> NAMES = Queries.alerts().findValuesAsString("alert");

    @TempDir
    Path directory;

    @Test
    void theRulesFileIsCurrent() {
        assertThat(Documents.text(Queries.RULES))
                .as("run scripts/alert-rules > " + Queries.RULES)
                .isEqualTo(Command.run(List.of("scripts/alert-rules")).orThrow());
    }

    @Test
    void theAlertsPassTheirCases() {
        Program.PROMTOOL.run("test", "rules", CASES).orThrow();
    }

    @Test
    void eachAlertHasACaseThatFiresAndAQuietOne() {
        List<JsonNode> checks = Documents.tree(Documents.text(CASES)).findParents("exp_samples");
        assertThat(NAMES)
                .isNotEmpty()
                .allSatisfy(name -> assertThat(checks)
                        .filteredOn(check -> check.path("expr").asString().contains("alertname=\"" + name + "\""))
                        .extracting(check -> check.path("exp_samples").isEmpty())
                        .as(name)
                        .contains(true, false));
    }

    @Test
    void eachAlertLinksToItsSectionOfTheRunbook() {
        List<String> anchors = Documents.text("docs/runbook.md")
                .lines()
                .filter(line -> line.startsWith("### "))
                .map(line -> "docs/runbook.md#" + line.substring(4).toLowerCase(Locale.ROOT))
                .toList();
        assertThat(Queries.alerts().findValuesAsString("runbook_url"))
                .hasSameSizeAs(NAMES)
                .containsExactlyElementsOf(anchors);
    }

    @Test
    void aReleaseAdjustsItsAlertsAndReadsOnlyItsOwnSeries() throws IOException {
        JsonNode spec = Chart.with(
                        Chart.MOST,
                        "--set=alerts.TandemRowsParked.enabled=false,alerts.TandemLagHigh.threshold=7",
                        "--set=alerts.TandemLagHigh.for=3m,alerts.TandemLagHigh.severity=ticket",
                        "--set-json=alerts.TandemInfoError.threshold=1000000")
                .object("PrometheusRule", Chart.NAME)
                .path("spec");

        check(spec);
        assertThat(spec.findValuesAsString("alert")).hasSize(NAMES.size() - 1).doesNotContain("TandemRowsParked");
        assertThat(spec.findValuesAsString("expr"))
                .allSatisfy(query -> assertThat(query)
                        .doesNotContainPattern("\\b(up|tandem_\\w+)\\b(?!\\{namespace=\"data\", job=\"prod-tandem\")"));
        JsonNode lag = spec.at("/groups/0/rules").path(NAMES.indexOf("TandemLagHigh"));
        assertThat(lag.path("expr").asString()).contains("} > 7)");
        assertThat(lag.path("for").asString()).isEqualTo("3m");
        assertThat(lag.path("labels")).isEqualTo(Documents.tree("{ severity: ticket, team: data }"));
    }

    @Test
    void theDashboardsQueriesParse() throws IOException {
        List<Map<String, String>> rules = Queries.ofDashboard().stream()
                .map(query -> Map.of("record", "panel" + Integer.toHexString(query.hashCode()), "expr", query))
                .toList();
        assertThat(rules).isNotEmpty();
        check(Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules))));
    }

    private void check(Object groups) throws IOException {
        Path file = Files.writeString(
                directory.resolve("rules.yml"), JsonMapper.shared().writeValueAsString(groups));
        Program.PROMTOOL.run("check", "rules", file.toString()).orThrow();
    }
}
