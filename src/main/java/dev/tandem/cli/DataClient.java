package dev.tandem.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.job.DataOperations;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link DataOperations} on a daemon. */
final class DataClient implements DataOperations {
    private final ApiClient api;

    DataClient(ApiClient api) {
        this.api = api;
    }

    @Override
    public Task compare(String job, String settings, boolean resume) {
        return api.call(
                "POST", ApiClient.path(job) + "/compare/data?resume=" + resume, settings.getBytes(UTF_8), Task.class);
    }

    @Override
    public Task sync(String job, String settings, @Nullable String from, boolean execute, boolean script) {
        return api.call(
                "POST",
                ApiClient.path(job) + "/sync?" + ApiClient.parameter("from", from) + "execute=" + execute + "&script="
                        + script,
                settings.getBytes(UTF_8),
                Task.class);
    }

    @Override
    public Task await(String id, Duration timeout) {
        return api.call("GET", "/comparisons/" + id + "?timeout=" + timeout.toMillis() + "ms", Task.class);
    }

    @Override
    public Task stop(String id) {
        return api.call("DELETE", "/comparisons/" + id, Task.class);
    }

    @Override
    public void script(String id, OutputStream out) {
        api.exchange("GET", "/comparisons/" + id + "/script", new byte[0], in -> in.transferTo(out));
    }

    @Override
    public List<Task> recent(String job) {
        return List.of(api.call("GET", ApiClient.path(job) + "/comparisons", Task[].class));
    }
}
