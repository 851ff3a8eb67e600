package dev.tandem.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Translator;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.info.InfoFile;
import dev.tandem.model.Attribute;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.RecordView;
import dev.tandem.model.TandemException;
import dev.tandem.repository.History;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.Node;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends scripts through a job's policy and exits to one of its nodes. The job then forwards what they did there. */
public final class ScriptRun implements AutoCloseable {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(60);

    /** {@code defaults} is null for the job's own rule, and {@code dialect} for the node's. */
    public record Script(
            String name,
            String text,
            @Nullable Dialect dialect,
            @Nullable DefaultRule defaults) {}

    /**
     * What became of a script.
     *
     * @param remarks the info entries for what was left out
     * @param clean whether all that matters has taken effect
     */
    public record Report(List<RecordView> events, List<String> remarks, boolean clean) {}

    private final JobSettings job;
    private final Node node;
    private final Connector connector;
    private final InfoFile info;
    private final TargetSession session;
    private final EventJournal journal;
    private final Gate gate;
    private final List<InfoEntry> entries = new ArrayList<>();
    private final List<EventRecord> results = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private boolean incomplete;
    private boolean stopped;
    /** A table or a column that the script makes has been ignored or skipped. */
    private boolean lacksPlace;

    public ScriptRun(JobSettings job, Node node, Connector connector, InfoFile info, History history) {
        this.job = job;
        this.node = node;
        this.connector = connector;
        this.info = info;
        this.session = node.scriptSession();
        this.journal =
                new EventJournal(job.name(), JobState.of(node, session::state).events(), true, history, entries::add);
        this.gate = new Gate(job);
    }

    public Report apply(Script script, String author) {
        Dialect dialect = requireNonNullElse(script.dialect(), connector.dialect());
        Catalog catalog = new Catalog(job.name(), node.catalog());
        ScriptPlan plan = new ScriptPlan(
                dialect,
                new Translator(
                        dialect,
                        connector.dialect(),
                        catalog.all().stream()
                                .flatMap(object -> catalog.locate(object.id()).stream())
                                .toList()),
                connector);
        String run = "script-"
                + UUID.nameUUIDFromBytes(script.text().getBytes(UTF_8))
                        .toString()
                        .substring(0, 8);
        String label = script.name() + " -> " + node.name();
        SteppedOver others = new SteppedOver();
        Supplier<EventRecord.Origin> origin = () -> new EventRecord.Origin(
                Instant.now().truncatedTo(ChronoUnit.MICROS), script.name(), node.name(), author, 0, true);
        int number = 0;
        for (Statement statement : ScriptPlan.straight(DdlParser.parse(
                script.text(),
                dialect,
                requireNonNullElse(script.defaults(), job.ddl().defaults())))) {
            others.add(statement);
            statement.problems().forEach(problem -> remark(label, ScriptPlan.entry(problem), false));
            stopped = !job.ddl().suppressErrors()
                    && statement.problems().stream().anyMatch(problem -> !problem.bareDefault());
            apply(
                    statement,
                    plan.steps(statement),
                    run + "." + ++number,
                    origin.get(),
                    plan.isNative(),
                    incomplete || lacksPlace || others.matters());
            if (stopped) {
                remark(
                        label,
                        InfoEntry.now(InfoCode.SCRIPT_NOT_APPLIED, "the script stops at line " + statement.line()),
                        false);
                break;
            }
        }
        apply(
                new Statement((int) script.text().lines().count(), "", "", List.of(), List.of(), null),
                plan.rest(),
                run + "." + (number + 1),
                origin.get(),
                false,
                false);
        others.summary()
                .forEach(other ->
                        remark(label, InfoEntry.now(code(other), other.text() + ", and is not run"), other.harmless()));
        return report();
    }

    private static InfoCode code(Omission omission) {
        return omission.harmless() ? InfoCode.CLAUSE_LEFT_OUT : InfoCode.SCRIPT_NOT_APPLIED;
    }

    private void remark(String label, InfoEntry entry, boolean harmless) {
        info.write(label, List.of(entry));
        remarks.add(entry.code().code() + ": " + entry.text());
        incomplete |= !harmless;
    }

    private Report report() {
        return new Report(
                results.stream()
                        .map(record -> RecordView.of(job.name(), record))
                        .toList(),
                remarks,
                !incomplete);
    }

    private void apply(
            Statement statement,
            List<ScriptPlan.Step> steps,
            String id,
            EventRecord.Origin origin,
            boolean isNative,
            boolean wary) {
        if (stopped || steps.isEmpty()) {
            return;
        }
        List<EventRecord> proposed = IntStream.range(0, steps.size())
                .mapToObj(i -> EventRecord.cleared(
                                id + "." + (i + 1), origin, steps.get(i).event())
                        .with(steps.get(i).sql()))
                .toList();
        List<EventRecord> ruled = proposed.stream().map(gate::byPolicy).toList();
        List<EventRecord> stops = ruled.stream()
                .filter(record -> record.outcome() == EventOutcome.STOPPED)
                .toList();
        if (!stops.isEmpty()) {
            stopped = true;
            transaction(origin, () -> stops.forEach(journal::record));
            return;
        }
        List<EventRecord> decided = IntStream.range(0, steps.size())
                .mapToObj(i -> guarded(gate.byExits(ruled.get(i)), steps.get(i), wary))
                .toList();
        boolean asWritten = isNative
                && steps.stream().allMatch(step -> step.failure() == null)
                && decided.equals(proposed)
                && decided.stream().allMatch(record -> journal.blocker(record).isEmpty());
        if (asWritten) {
            transaction(origin, () -> run(journal.admit(decided), List.of(statement.sql()), statement.schema()));
        } else {
            transaction(
                    origin,
                    () -> journal.admit(decided)
                            .forEach(record -> run(List.of(record), record.sql(), statement.schema())));
            steps.forEach(step -> step.omissionsAt(statement.line())
                    .forEach(omission -> remark(
                            origin.source() + " -> " + node.name(),
                            InfoEntry.now(code(omission), omission.text()),
                            omission.harmless())));
        }
    }

    /** A script that drops data may count on an earlier step to have saved it. */
    private EventRecord guarded(EventRecord record, ScriptPlan.Step step, boolean wary) {
        boolean undecided = record.outcome() == EventOutcome.CLEARED || record.outcome() == EventOutcome.HELD;
        if (undecided && step.failure() != null && record.sql().isEmpty()) {
            return record.as(EventOutcome.NOT_TRANSLATED, step.failure());
        } else if (record.outcome() == EventOutcome.CLEARED
                && !record.sql().isEmpty()
                && record.event().object().has(Attribute.CASCADE)
                && job.ddl().guardsDrops()) {
            return record.as(EventOutcome.HELD, "its CASCADE, which may drop what the job's policy guards");
        }
        return wary
                        && record.outcome() == EventOutcome.CLEARED
                        && !record.sql().isEmpty()
                        && record.event().destroysData()
                ? record.as(EventOutcome.HELD, "the rule that a script drops no data after a part of it was left out")
                : record;
    }

    private void run(List<EventRecord> records, List<String> sql, String schema) {
        DdlWriter.Failure failure = sql.isEmpty()
                ? null
                : session.ddl().execute(records.get(0).event(), sql, schema).failure();
        for (EventRecord record : records) {
            EventRecord done = failure != null
                    ? journal.failure(record, failure.reason())
                    : record.as(
                            record.sql().isEmpty() && sql.isEmpty() ? EventOutcome.ALREADY_THERE : EventOutcome.APPLIED,
                            record.reason());
            if (done.outcome() == EventOutcome.FAILED && !job.ddl().suppressErrors()) {
                throw new EventStop(List.of(
                        done.as(EventOutcome.STOPPED, "it failed on " + node.name() + " (" + done.reason() + ")")));
            }
            journal.record(done);
        }
    }

    private void transaction(EventRecord.Origin origin, Runnable work) {
        Instant deadline = Instant.now().plus(LOCK_PATIENCE);
        while (true) {
            try {
                session.begin();
                work.run();
                commit(origin);
                return;
            } catch (EventStop stop) {
                rollback();
                stopped = true;
                transaction(origin, () -> stop.records().forEach(journal::record));
                return;
            } catch (DatabaseException e) {
                if (e.kind() != DatabaseException.Kind.CONTENTION) {
                    throw e;
                }
                rollback();
                if (Instant.now().isAfter(deadline)) {
                    throw TandemException.temporary(
                            "TABLE_LOCKED",
                            "a table on " + node.name() + " has been locked for a minute, so the script stops after "
                                    + results.size() + " events; 'tandem ddl history " + job.name() + "' shows them");
                }
            }
        }
    }

    private void commit(EventRecord.Origin origin) {
        List<EventRecord> recorded = new ArrayList<>(journal.recorded());
        journal.save();
        info.write(origin.source() + " -> " + node.name(), List.copyOf(entries));
        session.commit();
        journal.ended(true);
        entries.clear();
        recorded.sort(Comparator.comparing((EventRecord record) -> record.id().length())
                .thenComparing(EventRecord::id));
        results.addAll(recorded);
        lacksPlace |= recorded.stream()
                .anyMatch(
                        record -> (record.outcome() == EventOutcome.IGNORED || record.outcome() == EventOutcome.SKIPPED)
                                && (record.event().kind() == ObjectKind.TABLE
                                        || record.event().kind() == ObjectKind.COLUMN)
                                && !record.event().destroysData());
        incomplete |= recorded.stream()
                .anyMatch(record -> record.outcome().isOpen() || record.outcome() == EventOutcome.NOT_TRANSLATED);
    }

    private void rollback() {
        session.rollback();
        journal.ended(false);
        entries.clear();
    }

    /** Takes a person's decisions on this node's scripted events, and runs all that they release. */
    public void carryOut(List<EventRecord> decided) {
        transaction(decided.get(0).origin(), () -> decided.forEach(journal::keep));
        Set<String> tried = new HashSet<>();
        for (List<EventRecord> due = journal.nextDue(record -> true);
                !due.isEmpty();
                due = journal.nextDue(record -> !tried.contains(record.id()))) {
            List<EventRecord> statement = due;
            statement.forEach(record -> tried.add(record.id()));
            transaction(
                    statement.get(0).origin(),
                    () -> journal.admit(statement).forEach(record -> run(List.of(record), record.sql(), "")));
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
