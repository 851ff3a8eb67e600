package dev.tandem.job;

import dev.tandem.config.JobSettings;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** This process's leases. One outlives an edit of its job, so that no standby gets the job in between. */
final class Leases implements AutoCloseable {
    private final Map<String, Lease> byJob = new HashMap<>();
    private volatile Owner self = new Owner(UUID.randomUUID().toString(), "", null, false);

    /** From now on, the other daemons are told where to reach this one. */
    void advertise(String host, URI address) {
        self = new Owner(self.id(), host, address, false);
    }

    Owner self() {
        return self;
    }

    synchronized Lease of(JobSettings job) {
        Lease known = byJob.get(job.name());
        if (known != null && known.serves(job)) {
            return known;
        }
        release(job.name());
        Lease lease = new Lease(job, this::self);
        byJob.put(job.name(), lease);
        return lease;
    }

    synchronized void release(String job) {
        Optional.ofNullable(byJob.remove(job)).ifPresent(Lease::close);
    }

    @Override
    public synchronized void close() {
        byJob.values().forEach(Lease::close);
    }
}
