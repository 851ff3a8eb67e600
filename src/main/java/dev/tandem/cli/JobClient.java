package dev.tandem.cli;

import dev.tandem.config.JobDefinition;
import dev.tandem.copy.RunReport;
import dev.tandem.job.JobOperations;
import dev.tandem.job.Outcome;
import dev.tandem.schema.compare.DdlReport;
import java.util.List;

/** {@link JobOperations} on a daemon. */
final class JobClient implements JobOperations {
    private final ApiClient api;

    JobClient(ApiClient api) {
        this.api = api;
    }

    private Outcome define(String verb, Request request) {
        JobDefinition.Given file = request.file();
        return api.call(
                "POST",
                "/jobs/" + verb + "?" + ApiClient.parameter("name", request.name())
                        + ApiClient.parameter("file", file == null ? null : file.file()),
                file == null ? new byte[0] : file.content(),
                Outcome.class);
    }

    @Override
    public Outcome create(Request request) {
        return define("create", request);
    }

    @Override
    public Outcome move(Request request) {
        return define("move", request);
    }

    @Override
    public Outcome edit(Request request) {
        return define("edit", request);
    }

    @Override
    public List<String> delete(String job, boolean force) {
        return List.of(api.call("DELETE", ApiClient.path(job) + "?force=" + force, String[].class));
    }

    @Override
    public List<RunReport> runs(String job, int limit) {
        return List.of(api.call("GET", ApiClient.path(job) + "/runs?limit=" + limit, RunReport[].class));
    }

    @Override
    public DdlReport compareDdl(String job) {
        return api.call("GET", ApiClient.path(job) + "/compare/ddl", DdlReport.class);
    }
}
