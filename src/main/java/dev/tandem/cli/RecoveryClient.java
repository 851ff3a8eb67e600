package dev.tandem.cli;

import dev.tandem.job.Recovery;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** {@link Recovery} on a daemon. */
record RecoveryClient(ApiClient api) implements Recovery {
    @Override
    public Detached detach(String job) {
        return api.call("POST", ApiClient.path(job) + "/detach", Detached.class);
    }

    @Override
    public Rejoined rejoin(String job, @Nullable String from, boolean execute) {
        return api.call(
                "POST",
                ApiClient.path(job) + "/rejoin?" + ApiClient.parameter("from", from) + "execute=" + execute,
                Rejoined.class);
    }

    @Override
    public SwitchedOver switchover(String job, Duration quiet, Duration timeout) {
        return api.call(
                "POST",
                ApiClient.path(job) + "/switchover?quiet=" + ApiClient.time(quiet) + "&timeout="
                        + ApiClient.time(timeout),
                SwitchedOver.class);
    }
}
