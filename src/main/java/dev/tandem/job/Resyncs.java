package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.replicate.Afresh;
import dev.tandem.replicate.Detachment;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.replicate.Replication;
import dev.tandem.replicate.Resync;
import dev.tandem.spi.ChangeSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has a job's tables copied again: under its run, or by a fresh start where it has lost its place. */
final class Resyncs {
    private Resyncs() {}

    static Resync.Started start(JobRunner runner, @Nullable String table, @Nullable String from) {
        runner.requireSource(from);
        runner.awaitStarted();
        Optional<Replication> run = runner.running();
        if (hasLostItsPlace(runner)
                || (table == null && run.filter(Replication::hasLostCatalog).isPresent())) {
            return afresh(
                    runner,
                    new Afresh(requireNonNullElse(from, runner.job().source().name()), false));
        }
        return run.orElseThrow(runner::notRunning).resync(table, List.of(), from);
    }

    static boolean hasLostItsPlace(JobRunner runner) {
        return runner.problem()
                .filter(problem -> Set.of(ChangeSource.GAP, Detachment.CODE).contains(problem.code()))
                .isPresent();
    }

    /** After a gap any table may lack changes, so all are copied, whichever one was named. */
    static Resync.Started afresh(JobRunner runner, Afresh afresh) {
        runner.startAfresh(afresh);
        DirectionStatus leading = runner.awaitStarted().directions().stream()
                .filter(direction -> direction.source().equals(afresh.from()))
                .findFirst()
                .orElseThrow(runner::notRunning);
        return new Resync.Started(
                afresh.from(),
                leading.target(),
                leading.tables().stream().map(DirectionStatus.Table::name).toList());
    }
}
