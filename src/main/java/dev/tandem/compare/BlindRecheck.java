package dev.tandem.compare;

import dev.tandem.model.RowOutcome;
import dev.tandem.scan.RangeRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Looks at suspects again where a replicate job links the nodes, but runs elsewhere or not at all. Without its logs, only a difference that
 * stays as it is counts, and a row that keeps changing is unchecked.
 */
final class BlindRecheck {
    private static final int LOOKS = 3;
    private static final Duration POLL = Duration.ofMillis(100);

    /** A direction that applies nothing for so long has nothing left, or has stopped. */
    private static final Duration STILL = Duration.ofSeconds(2);

    private final Set<String> jobs;
    private final Probes probes;
    private final Crew crew;
    private final Duration patience;

    BlindRecheck(Set<String> jobs, Probes probes, Crew crew, Duration patience) {
        this.jobs = jobs;
        this.probes = probes;
        this.crew = crew;
        this.patience = patience;
    }

    void run(List<TableRun> tables) {
        for (int look = 0; look < LOOKS; look++) {
            List<Recheck.Suspect> suspects = Recheck.suspects(tables, look == 0);
            if (!suspects.isEmpty()) {
                crew.waitFor("job " + String.join(", ", jobs), this::awaitApplied);
                crew.run(
                        "looking at suspects again",
                        suspects,
                        RangeRunner.UNTIL_DONE,
                        suspect -> suspect.table()
                                .compare(
                                        suspect.result().part(),
                                        new Suspects.Earlier(suspect.result(), RowOutcome.UNCHECKED)));
            }
        }
    }

    /** Goes by the commit times in the checkpoints, and by this machine's clock. */
    private boolean awaitApplied() {
        Instant began = Instant.now();
        List<Instant> last = List.of();
        for (Instant moved = began;
                Instant.now().isBefore(moved.plus(STILL)) && Instant.now().isBefore(began.plus(patience)); ) {
            crew.requireRunning();
            List<Instant> behind = probes.use(both -> both.stream()
                    .flatMap(probe -> probe.jobs().entrySet().stream())
                    .filter(job -> jobs.contains(job.getKey()))
                    .flatMap(job -> job.getValue().stream())
                    .filter(began::isAfter)
                    .toList());
            if (behind.isEmpty()) {
                return true;
            }
            moved = behind.equals(last) ? moved : Instant.now();
            last = behind;
            LockSupport.parkNanos(POLL.toNanos());
        }
        return false;
    }
}
