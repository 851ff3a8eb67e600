package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.info.InfoCode;
import dev.tandem.model.Conflict;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Replication;
import dev.tandem.replicate.apply.RowRepair;
import dev.tandem.state.ConflictStore;
import dev.tandem.state.JobState;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@link ConflictOperations} on the jobs of this process. */
final class JobConflicts implements ConflictOperations {
    private static final int MOST_AT_ONCE = 100_000;

    private final Function<String, JobRunner> runners;

    JobConflicts(Function<String, JobRunner> runners) {
        this.runners = runners;
    }

    private <T> List<T> onNodes(String job, BiFunction<String, ConflictStore, List<T>> query) {
        try (NodePair nodes = NodePair.of(runners.apply(job).job())) {
            return nodes.both().stream()
                    .filter(node -> node.keepsState() && node.hasState())
                    .flatMap(node -> query.apply(node.name(), JobState.of(node).conflicts()).stream())
                    .toList();
        }
    }

    @Override
    public List<Conflict> list(String job, @Nullable String table, boolean all, int limit) {
        return onNodes(
                        job,
                        (node, store) -> store.list(all ? null : Conflict.State.PARKED, table, JobDdl.checked(limit)))
                .stream()
                .sorted(Comparator.comparing(Conflict::recordedAt).reversed())
                .limit(limit)
                .toList();
    }

    private Conflict get(String job, String id) {
        return onNodes(
                        job,
                        (node, store) -> id.matches(Pattern.quote(node) + "\\.\\d{1,18}")
                                ? store.get(Long.parseLong(id.substring(node.length() + 1))).stream()
                                        .toList()
                                : List.<Conflict>of())
                .stream()
                .findFirst()
                .orElseThrow(() -> TandemException.refused(
                        "UNKNOWN_CONFLICT",
                        "job " + job + " has no conflict record " + id + "; 'tandem conflicts list " + job
                                + "' lists them"));
    }

    @Override
    public List<Conflict> show(String job, String id) {
        Conflict record = get(job, id);
        return record.state() == Conflict.State.PARKED
                ? new Tangles(list(job, null, false, MOST_AT_ONCE)).around(List.of(record))
                : List.of(record);
    }

    @Override
    public List<Verdict> resolve(String job, List<String> ids, @Nullable String table, @Nullable String keep) {
        JobRunner runner = runners.apply(job);
        if (keep != null && !keep.equals(LATER)) {
            runner.requireSource(keep);
        }
        runner.awaitStarted();
        Replication run = runner.running().orElseThrow(runner::notRunning);
        List<Conflict> chosen = ids.isEmpty()
                ? list(job, table, false, MOST_AT_ONCE)
                : ids.stream().map(id -> parked(get(job, id))).toList();
        Tangles tangles = new Tangles(list(job, null, false, MOST_AT_ONCE));
        List<List<Conflict>> groups =
                keep == null ? chosen.stream().map(List::of).toList() : tangles.of(chosen);
        List<Verdict> verdicts =
                groups.stream().map(group -> decide(runner, run, group, keep)).toList();
        // One row may have stood in the way of another, as a parent does for its child.
        for (long open = Long.MAX_VALUE; open(verdicts) > 0 && open(verdicts) < Math.min(open, verdicts.size()); ) {
            open = open(verdicts);
            verdicts = verdicts.stream()
                    .map(verdict ->
                            verdict.objection().isEmpty() ? verdict : decide(runner, run, verdict.conflicts(), keep))
                    .toList();
        }
        return verdicts;
    }

    private static long open(List<Verdict> verdicts) {
        return verdicts.stream()
                .filter(verdict -> !verdict.objection().isEmpty())
                .count();
    }

    private static Conflict parked(Conflict record) {
        if (record.state() != Conflict.State.PARKED) {
            throw TandemException.refused(
                    "NOT_PARKED",
                    record.id() + " is " + record.state().label()
                            + ", so the nodes agree on its row; to have its values back, write them on either node");
        }
        return record;
    }

    /** A retry leaves the rivals alone, since nobody has decided against them. */
    private static Verdict decide(JobRunner runner, Replication run, List<Conflict> group, @Nullable String keep) {
        String from = keep != null && !keep.equals(LATER)
                ? keep
                : Collections.max(
                                group,
                                Comparator.comparing((Conflict record) ->
                                                requireNonNullElse(record.writtenAt(), Instant.EPOCH))
                                        .thenComparing(Conflict::writtenOn))
                        .writtenOn();
        Set<Conflict.Place> places = group.stream()
                .flatMap(record -> keep == null ? record.ownPlaces() : record.places())
                .collect(Collectors.toSet());
        RowRepair.Result result = run.mend(from, places);
        String objection = !result.objection().isEmpty()
                ? result.objection()
                : group.stream().map(Conflict::place).allMatch(result.equal()::contains)
                        ? ""
                        : "its table has no key, or no longer this one; run 'tandem resync %s %s --from %s'"
                                .formatted(
                                        runner.job().name(),
                                        group.get(0).place().table(),
                                        from);
        if (objection.isEmpty()) {
            runner.info()
                    .write(
                            InfoCode.CONFLICTS_RESOLVED,
                            "%s: the rows of %s now stand on both nodes"
                                    .formatted(group.stream().map(Conflict::id).collect(joining(", ")), from));
        }
        return new Verdict(group, from, objection);
    }
}
