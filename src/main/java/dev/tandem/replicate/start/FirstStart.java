package dev.tandem.replicate.start;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Grant;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.forward.EventApplier;
import dev.tandem.replicate.forward.Forwarder;
import dev.tandem.replicate.forward.KeyCounters;
import dev.tandem.replicate.mapping.Mapping;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Capture;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.CopyMode;
import dev.tandem.state.JobState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets a job up on its nodes: starts capturing, creates what is missing, and queues the tables for copying. It can be
 * cut off at any point and run again, because the checkpoint that declares it done is stored last.
 */
public final class FirstStart {
    /** A server has room for a limited number of locks in one transaction. */
    private static final int STEPS_PER_TRANSACTION = 200;

    private final JobSettings job;
    private final Route leading;
    private final Optional<Route> opposite;
    private final boolean repair;
    private final boolean merges;
    private List<DdlEvent> preparation = List.of();

    /**
     * @param repair whether a job that has lost its place in a log starts afresh; the leading direction's rows win
     * @param merges whether that start keeps the rows that only the other node has
     */
    public FirstStart(Route leading, Optional<Route> opposite, boolean repair, boolean merges) {
        this.merges = merges;
        this.job = leading.job();
        this.leading = leading;
        this.opposite = opposite;
        this.repair = repair;
    }

    /** Changes nothing. A start that was cut off has left half-made tables, so it is not compared again. */
    public void check(boolean resumed) {
        Catalog source = new Catalog(job.name(), leading.source().catalog());
        new Mapping(job).requireSound(source);
        if (!resumed) {
            DdlCheck check = new DdlCheck(
                    leading, source, new Catalog(job.name(), leading.target().catalog()));
            check.beforeFirstStart();
            preparation = check.preparation();
        }
        List<TableName> occupied = new ArrayList<>(occupied(leading, source));
        preparation.stream()
                .filter(event -> event.kind() == ObjectKind.TABLE)
                .forEach(drop -> occupied.remove(drop.subject().topName()));
        if (job.initialCopy() == JobSettings.InitialCopy.EMPTY_ONLY && !occupied.isEmpty()) {
            throw TandemException.refused(
                    "TARGET_HAS_ROWS",
                    "%s%s on %s already has rows; empty it, or set jobs.%s.initial-copy to none, merge or replace"
                            .formatted(
                                    occupied.get(0),
                                    occupied.size() == 1 ? "" : " (like " + (occupied.size() - 1) + " more tables)",
                                    job.target(),
                                    job.name()));
        }
        List<TableName> relations = source.selected().stream()
                .filter(object -> object.kind().isRelation())
                .map(Located::topName)
                .map(new Mapping(job)::onSource)
                .toList();
        job.tables()
                .unmatched(relations)
                .forEach(pattern -> leading.info()
                        .write(
                                InfoCode.PATTERN_UNMATCHED,
                                pattern + " under tables matches no table on " + job.source() + " yet"));
    }

    private static Set<TableName> occupied(Route route, Catalog source) {
        try (TargetSession session = route.target().session()) {
            Set<TableName> occupied = new LinkedHashSet<>();
            for (Located table : source.tables()) {
                session.begin();
                if (session.hasRows(table.topName())) {
                    occupied.add(table.topName());
                }
                session.rollback();
            }
            return occupied;
        }
    }

    private void prepareTarget() {
        try (TargetSession session = leading.target().session()) {
            session.begin();
            for (DdlWriter.Outcome outcome : session.ddl().apply(preparation, DdlWriter.Mode.FORWARD, () -> {})) {
                if (outcome.failure() != null) {
                    throw TandemException.refused(
                            "DDL_FAILED",
                            outcome.event() + " failed on " + job.target() + ": "
                                    + outcome.failure().reason() + "; mend that, and start the job");
                }
                leading.info().write(InfoCode.DDL_APPLIED, outcome.event() + " by schema-handling");
            }
            session.commit();
        }
    }

    public void run(boolean resumed) {
        if (!preparation.isEmpty()) {
            prepareTarget();
        }
        if (!repair) {
            if (!resumed && job.bidirectional() && job.initialCopy() == JobSettings.InitialCopy.MERGE) {
                leading.source()
                        .sequences()
                        .advance(leading.target().sequences().values());
            }
            JobState.of(leading.target()).checkpoints().reset(job.definition(), false, 0, "");
        }
        Capture.Baseline ofSource = leading.source().capture().start();
        Optional<Capture.Baseline> ofTarget =
                opposite.map(route -> route.source().capture().start());
        Catalog source = new Catalog(job.name(), ofSource.objects());
        Set<TableName> occupied = occupied(leading, source);
        Set<TableName> onSource = source.tables().stream().map(Located::topName).collect(Collectors.toSet());
        List<DdlEvent> schemaSettings = repair
                        || !leading.ofSource()
                                .product()
                                .equals(leading.ofTarget().product())
                ? List.of()
                : settingsOfEmptySchemas(
                        source, new Catalog(job.name(), leading.target().catalog()));
        Ledger forward = prepare(leading, source, schemaSettings, table -> modeOnTarget(occupied.contains(table)));
        opposite.ifPresent(route -> {
            Catalog target = new Catalog(job.name(), ofTarget.orElseThrow().objects());
            Ledger back = prepare(
                    route,
                    target,
                    List.of(),
                    table -> modeOnSource(onSource.contains(table), occupied.contains(table)));
            splitSequences(leading, source);
            splitSequences(route, target);
            finish(back, ofTarget.orElseThrow());
        });
        finish(forward, ofSource);
    }

    /** A schema that every database starts with is never missing. While it is empty, it takes the source's grants and comment. */
    private static List<DdlEvent> settingsOfEmptySchemas(Catalog source, Catalog target) {
        List<DdlEvent> events = new ArrayList<>();
        for (SchemaObject empty : target.children(null)) {
            if (empty.kind() == ObjectKind.SCHEMA && target.children(empty.id()).isEmpty()) {
                // What was granted there to a named role stays.
                Map<Attribute, List<String>> replaced = Map.of(
                        Attribute.COMMENT, empty.list(Attribute.COMMENT),
                        Attribute.GRANTS,
                                empty.list(Attribute.GRANTS).stream()
                                        .filter(grant ->
                                                Grant.parse(grant).role().isEmpty())
                                        .toList());
                source.children(null).stream()
                        .filter(schema -> schema.kind() == ObjectKind.SCHEMA
                                && schema.name().equals(empty.name()))
                        .map(schema -> new Located(schema, "", null))
                        .forEach(schema -> events.addAll(replacement(schema, replaced)));
            }
        }
        return events;
    }

    /** Where the source has its grants in another order, which a dump would show, the old ones go first. */
    private static List<DdlEvent> replacement(Located schema, Map<Attribute, List<String>> replaced) {
        Located old = schema.with(schema.object().with(replaced));
        boolean inOrder = Collections.indexOfSubList(
                        schema.object().list(Attribute.GRANTS), old.object().list(Attribute.GRANTS))
                == 0;
        Located bare = inOrder ? old : old.with(old.object().with(Attribute.GRANTS, List.of()));
        return Stream.of(DdlEvent.alter(old, bare), DdlEvent.alter(bare, schema))
                .filter(event -> !event.changes().isEmpty())
                .toList();
    }

    private CopyMode modeOnTarget(boolean hasRows) {
        if (repair) {
            return !hasRows ? CopyMode.FILL : merges ? CopyMode.MERGE : CopyMode.REPAIR;
        }
        return switch (job.initialCopy()) {
            case NONE -> CopyMode.NONE;
            case REPLACE -> CopyMode.FILL;
            case MERGE, EMPTY_ONLY -> hasRows ? CopyMode.MERGE : CopyMode.FILL;
        };
    }

    /** The source receives the tables that only the target has, and the rows that a merge leaves there. */
    private CopyMode modeOnSource(boolean existsOnSource, boolean targetHasRows) {
        if (!existsOnSource) {
            return job.initialCopy() == JobSettings.InitialCopy.NONE && !repair ? CopyMode.NONE : CopyMode.MERGE;
        }
        return modeOnTarget(targetHasRows) == CopyMode.MERGE ? CopyMode.MERGE_BACK : CopyMode.NONE;
    }

    private Ledger prepare(Route route, Catalog catalog, List<DdlEvent> settings, Function<TableName, CopyMode> modes) {
        JobState old = JobState.of(route.target());
        old.tables().clear();
        old.conflicts().resolveTable(null);
        old.objects().clear();
        old.events().all().stream()
                .filter(record -> !record.origin().scripted())
                .forEach(record -> old.events().remove(record.id()));
        Ledger ledger = new Ledger(route, catalog);
        ledger.begin();
        ledger.store().objects().add(catalog.all(), id -> false);
        for (Located table : catalog.tables()) {
            CopyMode mode = modes.apply(table.topName());
            if (catalog.isUnpublished(table.object())) {
                ledger.outOfSync(table.object().id(), table.topName(), Forwarder.UNPUBLISHED, false);
            } else if (mode != CopyMode.NONE) {
                ledger.requestCopy(table.object().id(), mode, repair ? "the job starts afresh" : "first copy");
            }
        }
        AtomicInteger steps = new AtomicInteger();
        List<Located> objects = catalog.selected();
        List<DdlEvent> creation =
                repair && job.mendsStructure() ? catalog.completion(objects) : catalog.creation(objects);
        new EventApplier(ledger)
                .fillIn(
                        Stream.concat(settings.stream(), creation.stream()).toList(),
                        () -> {
                            if (steps.incrementAndGet() % STEPS_PER_TRANSACTION == 0) {
                                ledger.commit();
                                ledger.begin();
                            }
                        },
                        false);
        ledger.commit();
        return ledger;
    }

    /** A sequence keeps the half that it is given first, so one that both nodes have counts low on the source. */
    private static void splitSequences(Route route, Catalog catalog) {
        Map<TableName, Long> values = route.source().sequences().values();
        for (Located sequence : catalog.selected()) {
            if (sequence.kind() == ObjectKind.SEQUENCE && !route.keys().interleaves(route.job())) {
                long base = values.getOrDefault(
                        sequence.topName(), Long.valueOf(sequence.object().text(Attribute.START)));
                new KeyCounters(route)
                        .split(sequence.topName(), base, false, route.target().sequences());
            }
        }
    }

    private void finish(Ledger ledger, Capture.Baseline baseline) {
        ledger.begin();
        ledger.store().checkpoints().reset(job.definition(), true, baseline.position(), baseline.token());
        ledger.commit();
        ledger.session().close();
    }
}
