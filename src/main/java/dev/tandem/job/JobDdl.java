package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.info.InfoLine;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.RecordView;
import dev.tandem.model.TandemException;
import dev.tandem.pipeline.Decision;
import dev.tandem.pipeline.EventEntries;
import dev.tandem.pipeline.Gate;
import dev.tandem.pipeline.Rulings;
import dev.tandem.pipeline.ScriptRun;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Replication;
import dev.tandem.repository.History;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import dev.tandem.state.EventStore;
import dev.tandem.state.JobState;
import dev.tandem.state.StateSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link DdlOperations} on the jobs of this process. */
final class JobDdl implements DdlOperations {
    private static final int LATER_EVENTS = 100;
    private static final Duration DECISION_PATIENCE = Duration.ofSeconds(60);

    private final Function<String, JobRunner> runners;

    private final Function<String, History> histories;

    JobDdl(Function<String, JobRunner> runners, Function<String, History> histories) {
        this.histories = histories;
        this.runners = runners;
    }

    @Override
    public List<RecordView> open(String job) {
        try (NodePair nodes = NodePair.of(runners.apply(job).job())) {
            return stored(nodes).stream()
                    .filter(record -> record.outcome().isOpen())
                    .map(record -> RecordView.of(job, record))
                    .toList();
        }
    }

    private static List<EventRecord> stored(NodePair nodes) {
        return nodes.both().stream()
                .flatMap(node -> JobState.find(node).stream())
                .flatMap(state -> state.events().all().stream())
                .toList();
    }

    private static EventStore store(Node node) {
        return JobState.of(node).events();
    }

    @Override
    public List<RecordView> decide(String job, Decision decision, List<String> ids) {
        JobRunner runner = runners.apply(job);
        synchronized (runner.ddlLock()) {
            try (NodePair nodes = NodePair.of(runner.job())) {
                Gate gate = new Gate(runner.job());
                List<EventRecord> stored = stored(nodes);
                List<EventRecord> chosen = chosen(job, stored, decision, ids);
                List<EventRecord> decided = decision == Decision.APPROVE
                        ? Rulings.approve(
                                chosen,
                                stored,
                                !Connector.crossesEngines(runner.job()),
                                record -> decision.on(record, gate))
                        : chosen.stream()
                                .map(record -> decision.on(record, gate))
                                .toList();
                if (!decided.isEmpty()) {
                    runner.audit("ddl " + decision.label() + " "
                            + decided.stream().map(EventRecord::id).collect(joining(" ")));
                }
                runner.info()
                        .write(
                                "-",
                                decided.stream()
                                        .filter(record -> record.outcome() == EventOutcome.WAITING
                                                || record.outcome() == EventOutcome.CLEARED)
                                        .map(record -> EventEntries.released(
                                                job, record, "is released by 'ddl " + decision.label() + "'"))
                                        .toList());
                carryOut(runner, nodes, decided);
                Map<String, EventRecord> left = Stream.concat(latest(runner.history(), decided), stored(nodes).stream())
                        .collect(Collectors.toMap(EventRecord::id, record -> record, (first, second) -> second));
                return decided.stream()
                        .map(record -> RecordView.of(
                                job,
                                left.getOrDefault(
                                        record.id(),
                                        record.outcome() == EventOutcome.SKIPPED
                                                ? record
                                                : record.as(EventOutcome.APPLIED, ""))))
                        .toList();
            }
        }
    }

    /** Only the history knows how an event ended, and a decision must not depend on it. */
    private static Stream<EventRecord> latest(History history, List<EventRecord> decided) {
        try {
            return decided.stream()
                    .map(record -> record.event().subject().top().name())
                    .distinct()
                    .flatMap(table -> history.events(table, decided.size() + LATER_EVENTS).stream())
                    .filter(record -> !record.outcome().isOpen())
                    .toList()
                    .stream();
        } catch (TandemException e) {
            return Stream.empty();
        }
    }

    private static List<EventRecord> chosen(String job, List<EventRecord> stored, Decision decision, List<String> ids) {
        List<EventRecord> open =
                stored.stream().filter(record -> record.outcome().isOpen()).toList();
        ids.stream()
                .filter(id -> open.stream().noneMatch(record -> record.isNamedBy(id)))
                .findFirst()
                .ifPresent(id -> {
                    throw TandemException.refused(
                            "UNKNOWN_EVENT",
                            "job " + job + " has no open event " + id + "; 'tandem ddl list " + job + "' lists them");
                });
        // Skipping everything must not take with it the events that nobody has objected to.
        return open.stream()
                .filter(record -> ids.isEmpty()
                        ? record.outcome() != EventOutcome.WAITING
                                && (decision != Decision.APPROVE || record.outcome() != EventOutcome.FAILED)
                        : ids.stream().anyMatch(record::isNamedBy))
                .toList();
    }

    private static void carryOut(JobRunner runner, NodePair nodes, List<EventRecord> decided) {
        for (Node node : nodes.both()) {
            List<EventRecord> scripted = decided.stream()
                    .filter(record -> record.origin().scripted()
                            && record.origin().target().equals(node.name()))
                    .toList();
            if (!scripted.isEmpty()) {
                try (ScriptRun run = scriptRun(runner, node)) {
                    run.carryOut(scripted);
                }
            }
        }
        List<EventRecord> forwarded =
                decided.stream().filter(record -> !record.origin().scripted()).toList();
        if (!forwarded.isEmpty()) {
            handOver(runner, forwarded);
        }
    }

    /** A job that is not running finds the decisions on the nodes when it starts. */
    private static void handOver(JobRunner runner, List<EventRecord> decided) {
        runner.awaitStarted();
        Optional<Replication> run = runner.running();
        if (run.isPresent() && run.get().decide(decided)) {
            run.get().awaitDecisions(Instant.now().plus(DECISION_PATIENCE));
            return;
        }
        runner.restartAround(() -> storeUnderLease(runner.job(), decided));
        runner.await(DECISION_PATIENCE);
        runner.problem()
                .filter(problem -> !problem.code().equals(Decision.JOB_STOPPED))
                .ifPresent(problem -> {
                    throw TandemException.refused(
                            "JOB_NOT_RUNNING",
                            "the decision is stored, but the job cannot carry it out: " + problem.getMessage());
                });
    }

    /** A daemon that runs the job elsewhere would not see what is stored behind its back. */
    private static void storeUnderLease(JobSettings job, List<EventRecord> decided) {
        try (NodePair nodes = NodePair.of(job)) {
            nodes.both().forEach(Node::lease);
            nodes.both().stream()
                    .filter(Node::keepsState)
                    .forEach(node -> decided.stream()
                            .filter(record -> record.origin().target().equals(node.name()))
                            .forEach(store(node)::save));
        }
    }

    private static ScriptRun scriptRun(JobRunner runner, Node node) {
        return new ScriptRun(
                runner.job(), node, Connector.of(runner.job().node(node.name())), runner.info(), runner.history());
    }

    @Override
    public DdlHistory.Report history(String job, @Nullable String table, int limit) {
        JobRunner runner = runners.apply(job);
        return new DdlHistory(runner.job(), runner.history()).report(table, checked(limit));
    }

    @Override
    public DdlHistory.Definition table(String job, String table, Instant time, @Nullable String node) {
        JobRunner runner = runners.apply(job);
        return new DdlHistory(runner.job(), runner.history())
                .table(table, time, runner.job().node(node));
    }

    @Override
    public ScriptRun.Report apply(String job, ScriptRun.Script script, @Nullable String node) {
        JobRunner runner = runners.apply(job);
        NodeSettings chosen = runner.job().node(node);
        runner.awaitStarted();
        synchronized (runner.ddlLock()) {
            try (NodePair nodes = NodePair.of(runner.job())) {
                Node target = chosen.equals(runner.job().source()) ? nodes.source() : nodes.target();
                runner.info().requireWritable();
                StateSchema.migrate(target);
                runner.audit("ddl apply " + script.name() + " on " + chosen);
                try (ScriptRun run = scriptRun(runner, target)) {
                    return run.apply(script, requireNonNullElse(chosen.user(), ""));
                }
            }
        }
    }

    @Override
    public List<InfoLine> info(String job, @Nullable String code, int limit) {
        return histories.apply(job).info(code, checked(limit));
    }

    static int checked(int limit) {
        if (limit < 1 || limit > 100_000) {
            throw TandemException.refused("BAD_REQUEST", "limit must be a number from 1 to 100000");
        }
        return limit;
    }
}
