package dev.tandem.web;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.copy.RunReport;
import dev.tandem.info.InfoCode;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Jobs;
import dev.tandem.job.Usage;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowOutcome;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.state.TableState;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.search.Search;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The jobs' status as meters. No label holds a table's name, so their number stays small. */
public final class JobMetrics implements MeterBinder {
    /** One scrape reads many meters, and a status walks the whole catalog. */
    private static final Duration STATUS_KEPT_FOR = Duration.ofMillis(200);

    private record Reading(Instant time, JobStatus status) {}

    /** {@code appliedUntil} is in seconds since 1970. */
    private record Known(DirectionStatus status, double appliedUntil) {}

    private final Jobs operations;
    private final Set<JobSettings> bound = new HashSet<>();
    private final Map<String, Reading> readings = new HashMap<>();
    private final Map<List<String>, Known> lastKnown = new ConcurrentHashMap<>();

    public JobMetrics(Jobs operations) {
        this.operations = operations;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("tandem.config.reload.failed", () -> operations.hasReloadFailed() ? 1 : 0)
                .register(registry);
        operations.watch(jobs -> {
            bound.stream()
                    .filter(job -> !jobs.contains(job))
                    .flatMap(
                            job -> Search.in(registry)
                                    .name(name -> name.startsWith("tandem."))
                                    .tag("name", job.name())
                                    .meters()
                                    .stream())
                    .forEach(registry::remove);
            bound.retainAll(jobs);
            jobs.stream().filter(bound::add).forEach(job -> bind(registry, job));
        });
    }

    private void bind(MeterRegistry registry, JobSettings job) {
        Tags tags = Tags.of("name", job.name());
        for (JobStatus.State state : JobStatus.State.values()) {
            Gauge.builder("tandem.job.state", () -> status(job).state() == state ? 1 : 0)
                    .tags(tags.and("state", state.label()))
                    .register(registry);
        }
        for (InfoCode code : InfoCode.values()) {
            FunctionCounter.builder("tandem.info.entries", this, self ->
                            (double) status(job).infoEntries().getOrDefault(code.code(), 0L))
                    .tags(tags.and("code", code.code()))
                    .register(registry);
            if (code.isWarning() || code.isError()) {
                // A counter's first step may come before the first scrape, and it starts again with the daemon.
                Gauge.builder(
                                "tandem.info.last",
                                () -> operations
                                        .latestInfo(job.name(), code)
                                        .map(Instant::getEpochSecond)
                                        .orElse(0L))
                        .baseUnit("seconds")
                        .tags(tags.and("code", code.code(), "level", code.isError() ? "error" : "warning"))
                        .register(registry);
            }
        }
        if (job.replicates()) {
            bind(registry, job, job.source(), job.target());
            Stream.of(job.source(), job.target())
                    .forEach(node ->
                            bindBudget(registry, job, "tandem.log.kept", node.name(), tags.and("node", node.name())));
            bindBudget(registry, job, "tandem.scratch", Usage.SCRATCH, tags);
        } else {
            Gauge.builder(
                            "tandem.run.rows",
                            () -> Optional.ofNullable(status(job).run())
                                    .map(RunReport::rows)
                                    .orElse(0L))
                    .tags(tags)
                    .register(registry);
            // Daemons without a shared repository each show their own last run, and an alert has to pick the newest.
            Gauge.builder(
                            "tandem.run.started",
                            () -> Optional.ofNullable(status(job).run())
                                    .map(run -> run.started().getEpochSecond())
                                    .orElse(0L))
                    .baseUnit("seconds")
                    .tags(tags)
                    .register(registry);
        }
        if (job.kind() == JobSettings.Kind.COMPARE) {
            bindComparison(registry, job, tags);
        }
        if (job.bidirectional()) {
            bind(registry, job, job.target(), job.source());
        }
        if (job.schedule() != null) {
            Gauge.builder(
                            "tandem.job.overdue",
                            () -> Optional.ofNullable(status(job).timing())
                                    .map(JobStatus.Timing::overdueSeconds)
                                    .orElse(Double.NaN))
                    .baseUnit("seconds")
                    .tags(tags)
                    .register(registry);
        }
    }

    private void bindBudget(MeterRegistry registry, JobSettings job, String name, String of, Tags tags) {
        Map.<String, ToDoubleFunction<Usage>>of(
                        ".bytes",
                        Usage::bytes,
                        ".budget.bytes",
                        Usage::budget,
                        ".time.to.full.seconds",
                        usage -> requireNonNullElse(usage.secondsToFull(), Double.POSITIVE_INFINITY))
                .forEach((ending, value) -> Gauge.builder(
                                name + ending,
                                () -> status(job).budgets().stream()
                                        .filter(usage -> usage.of().equals(of))
                                        .mapToDouble(value)
                                        .findFirst()
                                        .orElse(Double.NaN))
                        .tags(tags)
                        .register(registry));
    }

    private void bindComparison(MeterRegistry registry, JobSettings job, Tags tags) {
        LastComparison last = new LastComparison(job.name(), operations.jobs());
        Function<ToDoubleFunction<DataReport>, Supplier<Number>> reading = value ->
                () -> last.asOf(status(job).run()).map(value::applyAsDouble).orElse(Double.NaN);
        for (DataReport.Verdict verdict : DataReport.Verdict.values()) {
            Gauge.builder("tandem.compare.verdict", reading.apply(report -> report.verdict() == verdict ? 1 : 0))
                    .tags(tags.and("verdict", verdict.label()))
                    .register(registry);
        }
        for (RowOutcome outcome : RowOutcome.values()) {
            Gauge.builder("tandem.compare.rows", reading.apply(report ->
                            (double) report.counts().get(outcome)))
                    .tags(tags.and("outcome", outcome.label()))
                    .register(registry);
        }
        Gauge.builder("tandem.compare.ended", reading.apply(report ->
                        (double) report.ended().getEpochSecond()))
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
    }

    private void bind(MeterRegistry registry, JobSettings job, NodeSettings source, NodeSettings target) {
        Tags tags = Tags.of("name", job.name(), "source", source.name(), "target", target.name());
        Gauge.builder(
                        "tandem.lag",
                        () -> direction(job, source)
                                .map(DirectionStatus::lagSeconds)
                                .orElse(Double.NaN))
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
        Gauge.builder(
                        "tandem.applied.until",
                        () -> known(job, source).map(Known::appliedUntil).orElse(Double.NaN))
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
        Gauge.builder(
                        "tandem.position",
                        () -> direction(job, source)
                                .map(now -> (double) now.position())
                                .orElse(Double.NaN))
                .tags(tags)
                .register(registry);
        Gauge.builder("tandem.paused", () -> last(job, source, direction -> direction.paused() ? 1 : 0))
                .tags(tags)
                .register(registry);
        Gauge.builder("tandem.rows.parked", () -> last(job, source, DirectionStatus::parkedRows))
                .tags(tags)
                .register(registry);
        for (TableState.Status status : TableState.Status.values()) {
            Gauge.builder("tandem.tables", () -> last(job, source, direction -> (double) direction.count(status)))
                    .tags(tags.and("state", status.label()))
                    .register(registry);
        }
        Map.<String, ToDoubleFunction<DirectionStatus>>of(
                        "held", DirectionStatus::heldEvents, "failed", DirectionStatus::failedEvents)
                .forEach((state, count) -> Gauge.builder("tandem.ddl.events", () -> last(job, source, count))
                        .tags(tags.and("state", state))
                        .register(registry));
        Map.<String, ToDoubleFunction<DirectionStatus>>of(
                        "tandem.rows.applied", DirectionStatus::rowsApplied,
                        "tandem.rows.copied", DirectionStatus::rowsCopied,
                        "tandem.conflicts", DirectionStatus::writesLost)
                .forEach((name, count) -> FunctionCounter.builder(name, this, self -> last(job, source, count))
                        .tags(tags)
                        .register(registry));
    }

    private double last(JobSettings job, NodeSettings source, ToDoubleFunction<DirectionStatus> value) {
        return known(job, source)
                .map(known -> value.applyAsDouble(known.status()))
                .orElse(0.0);
    }

    /** Counters and table states keep their values while the job is down, but not once another daemon speaks for it. */
    private Optional<Known> known(JobSettings job, NodeSettings source) {
        List<String> key = List.of(job.name(), source.name());
        direction(job, source)
                .ifPresent(now ->
                        lastKnown.put(key, new Known(now, System.currentTimeMillis() / 1000.0 - now.lagSeconds())));
        if (status(job).state() == JobStatus.State.STANDBY) {
            lastKnown.remove(key);
        }
        return Optional.ofNullable(lastKnown.get(key));
    }

    private Optional<DirectionStatus> direction(JobSettings job, NodeSettings source) {
        return status(job).directions().stream()
                .filter(direction -> direction.source().equals(source.name()))
                .findFirst();
    }

    private synchronized JobStatus status(JobSettings job) {
        Reading reading = readings.get(job.name());
        if (reading == null || Instant.now().isAfter(reading.time().plus(STATUS_KEPT_FOR))) {
            reading = new Reading(Instant.now(), operations.status(job.name()));
            readings.put(job.name(), reading);
        }
        return reading.status();
    }
}
