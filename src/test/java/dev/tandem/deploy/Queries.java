package dev.tandem.deploy;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** The PromQL that is shipped. */
final class Queries {
    static final String RULES = "monitoring/alerts.yml";

    private Queries() {}

    static JsonNode alerts() {
        return Documents.tree(Documents.text(RULES)).at("/groups/0/rules");
    }

    static List<String> ofAlerts() {
        return alerts().findValuesAsString("expr");
    }

    /** With values in the place of those variables of Grafana's that stand outside quotes. */
    static List<String> ofDashboard() {
        return Documents.tree(Documents.text(Chart.FOLDER + "/files/dashboard.json"))
                .findValuesAsString("expr")
                .stream()
                .map(query -> query.replace("$__range_s", "3600").replaceAll("\\$__(range|rate_interval)", "1h"))
                .toList();
    }
}
