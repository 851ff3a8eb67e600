package dev.tandem.replicate;

import dev.tandem.info.InfoCode;
import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.start.Witness;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Sequences;
import dev.tandem.state.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chores that go by the clock and not by the log. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final int SEQUENCES_EVERY = 5;
    private static final int CONFLICT_RECORDS_EVERY = 3600;

    private static final int PATIENCE_WITHOUT_ROOM = 5;

    private final List<Direction> directions;
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private long seconds;
    private long statementsAsOf;
    private long secondsWithoutRoom;

    Upkeep(List<Direction> directions) {
        this.directions = directions;
    }

    /** Call once a second. */
    void tick() {
        for (Direction direction : directions) {
            chore(() -> direction.log().raiseWitness(number -> Witness.raise(direction.route(), number)));
            direction.log().pulse();
        }
        seconds++;
        requireRoom();
        // A TRUNCATE or an ALTER may have restarted a counter.
        long statements = directions.stream()
                .mapToLong(direction -> direction.log().lastStatement())
                .sum();
        if (seconds % SEQUENCES_EVERY == 1 || statements != statementsAsOf) {
            statementsAsOf = statements;
            tendSequences();
        }
        if (seconds % CONFLICT_RECORDS_EVERY == SEQUENCES_EVERY) {
            directions.stream()
                    .map(Direction::route)
                    .forEach(route -> chore(() -> JobState.of(route.target())
                            .conflicts()
                            .forgetBefore(Instant.now().minus(route.job().conflictRetention()))));
        }
    }

    /** A reader waits while applying makes room. A two-way job, though, must have read a node's log to its end before it writes there. */
    private void requireRoom() {
        boolean stuck =
                directions.stream().anyMatch(direction -> direction.log().waitsForRoom())
                        && directions.stream().noneMatch(Direction::canGoOn);
        secondsWithoutRoom = stuck ? secondsWithoutRoom + 1 : 0;
        if (secondsWithoutRoom > PATIENCE_WITHOUT_ROOM) {
            throw TandemException.refused(
                    "SCRATCH_FULL",
                    "the changes that have to be read before any can be applied exceed the job's scratch-budget; raise that or make room in data-dir and start the job, or run 'tandem detach' and 'tandem rejoin'");
        }
    }

    /** Counters are not in the log. One way, the target's follow the source's; two ways, each stays in its half. */
    void tendSequences() {
        for (Direction direction : directions) {
            Route route = direction.route();
            warnOfCollisions(direction);
            chore(() -> {
                if (route.crossesEngines() || route.keys().interleaves(route.job())) {
                    keepAhead(direction);
                    return;
                } else if (route.job().bidirectional()) {
                    route.source().sequences().keepInRange().forEach(report -> report(route, report));
                    return;
                }
                Map<TableName, Long> values = route.source().sequences().values();
                values.keySet()
                        .removeIf(name -> direction
                                .catalog()
                                .find(name)
                                .filter(direction.catalog()::isSelected)
                                .isEmpty());
                route.target().sequences().advance(values);
            });
        }
    }

    private void keepAhead(Direction direction) {
        Route route = direction.route();
        List<TableName> tables = directions.stream()
                .flatMap(each -> each.catalog().tables().stream())
                .map(Located::topName)
                .distinct()
                .toList();
        route.target()
                .sequences()
                .keepAhead(
                        tables,
                        route.keys().strideOf(route.job(), route.target().name()));
    }

    /** A job does not start like this, but such a table may come later. */
    private void warnOfCollisions(Direction direction) {
        Route route = direction.route();
        if (route.keys().mayCollide(route.job())) {
            direction.catalog().selected().stream()
                    .filter(column -> column.object().has(Attribute.IDENTITY) && reported.add(column.toString()))
                    .forEach(column -> route.info()
                            .write(
                                    InfoCode.SEQUENCE_EXHAUSTED,
                                    "both nodes generate the same keys for " + column
                                            + "; 'tandem check' gives the settings that keep them apart"));
        }
    }

    private void report(Route route, Sequences.Report report) {
        String sequence = report.sequence() + " on " + route.source().name();
        if (!report.exhausted()) {
            route.info()
                    .write(
                            InfoCode.SEQUENCE_MOVED,
                            sequence + " had left that node's half of its range, and was moved back");
        } else if (reported.add(sequence)) {
            route.info()
                    .write(
                            InfoCode.SEQUENCE_EXHAUSTED,
                            sequence
                                    + " has used up that node's half of its range, so keys may collide; widen its type and its column");
        }
    }

    private void chore(Runnable work) {
        try {
            work.run();
        } catch (DatabaseException e) {
            if (e.kind() == DatabaseException.Kind.UNAVAILABLE) {
                throw e;
            }
            if (e.isRejection() && reported.add(e.getMessage())) {
                LOG.warn("{}", e.getMessage());
            }
        }
    }
}
