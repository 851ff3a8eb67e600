package dev.tandem.job;

import dev.tandem.model.TandemException;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a daemon tells the others about a job that it has.
 *
 * @param id a random value for the life of its process, which no reply shows
 * @param address null until it listens, and for a command that runs without a daemon
 * @param stopped whether an operator has stopped the job, which a takeover must not undo
 */
record Owner(String id, String host, @Nullable URI address, boolean stopped) {
    static Owner of(String json) {
        return JsonMapper.shared().readValue(json, Owner.class);
    }

    String json() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    Owner having(boolean stoppedJob) {
        return new Owner(id, host, address, stoppedJob);
    }

    /** What to say when something can only be done where the job is. */
    static TandemException elsewhere(String job, Optional<Owner> owner) {
        return TandemException.temporary(
                "JOB_ELSEWHERE",
                "job %s belongs to %s; ask there with --server, or again after a takeover"
                        .formatted(job, owner.map(Owner::label).orElse("another daemon")));
    }

    String label() {
        return address == null ? "a process that does not listen yet" : host + " (" + address + ")";
    }
}
