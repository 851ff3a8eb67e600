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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link ConflictOperations} on the jobs of this process. */
final class JobConflicts implements ConflictOperations {
    private static final int MOST_AT_ONCE = 100_000;
    private static final int MOST_SHOWN = 50;
    private static final int GROUPS_AT_ONCE = 500;

    private final Function<String, JobRunner> runners;

    JobConflicts(Function<String, JobRunner> runners) {
        this.runners = runners;
    }

    private <T> List<T> onNodes(String job, BiFunction<String, ConflictStore, List<T>> query) {
        try (NodePair nodes = NodePair.of(runners.apply(job).job())) {
            return nodes.both().stream()
                    .flatMap(node -> JobState.find(node).stream()
                            .flatMap(state -> query.apply(node.name(), state.conflicts()).stream()))
                    .toList();
        }
    }

    @Override
    public List<Conflict> list(String job, @Nullable String table, boolean all, int limit) {
        return newest(
                job,
                store -> store.list(all ? null : Conflict.State.PARKED, table, JobDdl.checked(limit), true),
                limit);
    }

    /** Without their rows, which may be many and large. */
    private List<Conflict> parked(String job, @Nullable String table) {
        return newest(job, store -> store.list(Conflict.State.PARKED, table, MOST_AT_ONCE, false), 2 * MOST_AT_ONCE);
    }

    private List<Conflict> newest(String job, Function<ConflictStore, List<Conflict>> query, int limit) {
        return onNodes(job, (node, store) -> query.apply(store)).stream()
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
                ? new Tangles(parked(job, null))
                        .around(List.of(record)).stream()
                                .map(Conflict::id)
                                .distinct()
                                .limit(MOST_SHOWN)
                                .map(each -> get(job, each))
                                .toList()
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
        List<Conflict> parked = parked(job, null);
        Set<String> named = ids.stream().map(id -> parked(get(job, id)).id()).collect(Collectors.toSet());
        List<Conflict> chosen = ids.isEmpty()
                ? (table == null ? parked : parked(job, table))
                : parked.stream().filter(record -> named.contains(record.id())).toList();
        if (chosen.size() < named.size() || (ids.isEmpty() && chosen.size() >= MOST_AT_ONCE)) {
            throw TandemException.refused(
                    "TOO_MANY",
                    "%d rows or more are parked; mend the cause, and run 'tandem resync %s TABLE'"
                            .formatted(MOST_AT_ONCE, job));
        }
        if (!chosen.isEmpty()) {
            runner.audit("conflicts " + (keep == null ? "retry" : "resolve --keep " + keep) + " "
                    + chosen.stream().limit(MOST_SHOWN).map(Conflict::id).collect(joining(" "))
                    + (chosen.size() > MOST_SHOWN ? " and " + (chosen.size() - MOST_SHOWN) + " more" : ""));
        }
        List<List<Conflict>> open =
                keep == null ? chosen.stream().map(List::of).toList() : new Tangles(parked).of(chosen);
        List<Verdict> verdicts = new ArrayList<>();
        // One row may have stood in the way of another, as a parent does for its child.
        while (true) {
            List<Verdict> round = new ArrayList<>();
            open.stream()
                    .collect(Collectors.groupingBy(group ->
                            Map.entry(keeper(group, keep), group.get(0).place().table())))
                    .forEach(
                            (alike, groups) -> round.addAll(decide(runner, run, groups, alike.getKey(), keep != null)));
            List<Verdict> refused = round.stream()
                    .filter(verdict -> !verdict.objection().isEmpty())
                    .toList();
            if (refused.isEmpty() || refused.size() == round.size()) {
                verdicts.addAll(round);
                return verdicts;
            }
            round.stream().filter(verdict -> verdict.objection().isEmpty()).forEach(verdicts::add);
            open = refused.stream().map(Verdict::conflicts).toList();
        }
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

    private static String keeper(List<Conflict> group, @Nullable String keep) {
        return keep != null && !keep.equals(LATER)
                ? keep
                : Collections.max(
                                group,
                                Comparator.comparing((Conflict record) ->
                                                requireNonNullElse(record.writtenAt(), Instant.EPOCH))
                                        .thenComparing(Conflict::writtenOn))
                        .writtenOn();
    }

    /** Halves the groups until each part goes in. A retry leaves the rivals alone, since nobody has decided against them. */
    private static List<Verdict> decide(
            JobRunner runner, Replication run, List<List<Conflict>> groups, String from, boolean withRivals) {
        if (groups.size() <= GROUPS_AT_ONCE) {
            RowRepair.Result result = run.mend(
                    from,
                    groups.stream()
                            .flatMap(List::stream)
                            .flatMap(record -> withRivals ? record.places() : record.ownPlaces())
                            .collect(Collectors.toSet()));
            // Each half of a busy table would be waited for again.
            if (groups.size() == 1 || result.objection().isEmpty() || result.busy()) {
                return groups.stream()
                        .map(group -> verdict(runner, group, from, result))
                        .toList();
            }
        }
        return Stream.of(groups.subList(0, groups.size() / 2), groups.subList(groups.size() / 2, groups.size()))
                .flatMap(half -> decide(runner, run, half, from, withRivals).stream())
                .toList();
    }

    private static Verdict verdict(JobRunner runner, List<Conflict> group, String from, RowRepair.Result result) {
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
