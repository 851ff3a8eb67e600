package dev.tandem.cli;

import static java.util.stream.Collectors.joining;

import dev.tandem.job.ConflictOperations;
import dev.tandem.model.Conflict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link ConflictOperations} on a daemon. */
record ConflictClient(ApiClient api) implements ConflictOperations {
    @Override
    public List<Conflict> list(String job, @Nullable String table, boolean all, int limit) {
        return List.of(api.call(
                "GET",
                ApiClient.path(job) + "/conflicts?" + ApiClient.parameter("table", table) + "all=" + all + "&limit="
                        + limit,
                Conflict[].class));
    }

    @Override
    public List<Conflict> show(String job, String id) {
        return List.of(api.call(
                "GET", ApiClient.path(job) + "/conflicts/" + id.replaceAll("[^\\w.-]|^\\.|^$", "_"), Conflict[].class));
    }

    @Override
    public List<Verdict> resolve(String job, List<String> ids, @Nullable String table, @Nullable String keep) {
        return List.of(api.call(
                "POST",
                ApiClient.path(job) + "/conflicts/" + (keep == null ? "retry?" : "resolve?")
                        + ids.stream().map(id -> ApiClient.parameter("id", id)).collect(joining())
                        + ApiClient.parameter("table", table) + ApiClient.parameter("keep", keep) + "all="
                        + ids.isEmpty(),
                Verdict[].class));
    }
}
