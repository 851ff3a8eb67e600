package dev.tandem.cli;

import static dev.tandem.cli.ApiClient.parameter;
import static dev.tandem.cli.ApiClient.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tandem.info.InfoLine;
import dev.tandem.job.DdlHistory;
import dev.tandem.job.DdlOperations;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.RecordView;
import dev.tandem.pipeline.Decision;
import dev.tandem.pipeline.ScriptRun;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link DdlOperations} on a daemon. */
final class DdlClient implements DdlOperations {
    private final ApiClient api;

    DdlClient(ApiClient api) {
        this.api = api;
    }

    @Override
    public List<RecordView> open(String job) {
        return List.of(api.call("GET", path(job) + "/ddl/events", RecordView[].class));
    }

    @Override
    public List<RecordView> decide(String job, Decision decision, List<String> ids) {
        return List.of(api.call(
                "POST",
                path(job) + "/ddl/" + decision.label() + "?"
                        + ids.stream().map(id -> parameter("id", id)).collect(joining()) + "all=" + ids.isEmpty(),
                RecordView[].class));
    }

    @Override
    public DdlHistory.Report history(String job, @Nullable String table, int limit) {
        return api.call(
                "GET",
                path(job) + "/ddl/history?" + parameter("table", table) + "limit=" + limit,
                DdlHistory.Report.class);
    }

    @Override
    public DdlHistory.Definition table(String job, String table, Instant time, @Nullable String node) {
        return api.call(
                "GET",
                path(job) + "/ddl/table?" + parameter("table", table) + parameter("node", node)
                        + parameter("at", time.toString()),
                DdlHistory.Definition.class);
    }

    @Override
    public ScriptRun.Report apply(String job, ScriptRun.Script script, @Nullable String node) {
        return api.call(
                "POST",
                path(job) + "/ddl/apply?" + parameter("name", script.name()) + parameter("node", node)
                        + parameter(
                                "dialect",
                                script.dialect() == null
                                        ? null
                                        : script.dialect().label())
                        + parameter(
                                DefaultRule.PARAMETER,
                                script.defaults() == null
                                        ? null
                                        : script.defaults().value()),
                script.text().getBytes(UTF_8),
                ScriptRun.Report.class);
    }

    @Override
    public List<InfoLine> info(String job, @Nullable String code, int limit) {
        return List.of(
                api.call("GET", path(job) + "/info?" + parameter("code", code) + "limit=" + limit, InfoLine[].class));
    }
}
