package dev.tandem.job;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.Schedule;
import dev.tandem.model.TandemException;
import dev.tandem.repository.JobStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a copy or compare job is due. Of several daemons, the one with the lease keeps its schedule. */
final class Timetable {
    private final JobSettings job;
    private final Schedule schedule;
    private final JobStore store;
    private final Leases leases;
    private final Instant known = Instant.now();
    private volatile @Nullable Lease lease;
    private volatile @Nullable Instant next;
    private @Nullable Owner announced;

    Timetable(JobSettings job, Schedule schedule, JobStore store, Leases leases) {
        this.job = job;
        this.schedule = schedule;
        this.store = store;
        this.leases = leases;
    }

    synchronized void keep() {
        if (lease == null) {
            Lease own = leases.of(job);
            own.follow(() -> announce(own));
            own.want();
            lease = own;
        }
        next = schedule.after(Instant.now());
    }

    private synchronized void announce(Lease own) {
        Owner now = own.isMine() ? leases.self() : null;
        if (now != null && !now.equals(announced)) {
            store.setOwner(job.name(), now.json());
        }
        announced = now;
    }

    synchronized void suspend() {
        next = null;
    }

    boolean isSuspended() {
        return next == null;
    }

    boolean isAnothers() {
        Lease own = lease;
        return own != null && own.isAnothers();
    }

    /** Only daemons that share a repository know of each other. */
    Optional<Owner> other() {
        try {
            return isAnothers()
                    ? store.owner(job.name())
                            .map(Owner::of)
                            .filter(owner -> !owner.id().equals(leases.self().id()))
                    : Optional.empty();
        } catch (TandemException e) {
            return Optional.empty();
        }
    }

    /** The time that has come, once. */
    synchronized Optional<Instant> due() {
        Instant due = next;
        if (due == null || Instant.now().isBefore(due)) {
            return Optional.empty();
        }
        keep();
        return Optional.of(due);
    }

    /** Asks the node now. If that does not answer, every daemon tries the run, and fails where people can see it. */
    boolean isOursToRun() {
        requireNonNull(lease).renewNow();
        return !isAnothers() && !isSuspended();
    }

    /** A job is overdue from the first time in its schedule after its last good run. One that runs has until the time after that. */
    JobStatus.Timing timing(boolean running) {
        Instant due = schedule.after(store.lastDone(job.name())
                .or(() -> store.edit(job.name()).map(JobStore.Edit::time))
                .orElse(known));
        Instant now = Instant.now();
        boolean inTime = isAnothers() || now.isBefore(running ? schedule.after(due) : due);
        return new JobStatus.Timing(
                schedule.cron() + " " + schedule.zone(),
                next,
                inTime ? 0 : Duration.between(due, now).toMillis() / 1000.0);
    }
}
