package dev.tandem.schema.cross;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.resolve.Renames;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.TargetSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one engine's DDL events to another. What the target cannot express is left out and named, unless rows need it. */
public final class Crossing implements DdlWriter {
    /** How the names of the checks begin that stand in for MySQL's enums. */
    static final String LABELS = "tandem_labels_";

    /** An event with what it has become. */
    private record Translated(
            DdlEvent event,
            List<DdlEvent> steps,
            List<Omission> omissions,
            @Nullable Failure failure) {}

    private final Catalog source;
    private final Pairing pairing;
    private final TargetSession session;
    private final Connector target;

    public Crossing(Catalog source, Pairing pairing, TargetSession session, Connector target) {
        this.source = source;
        this.pairing = pairing;
        this.session = session;
        this.target = target;
    }

    private Translation translation(List<DdlEvent> statement) {
        return Translation.of(source, pairing, session, statement);
    }

    @Override
    public List<Outcome> apply(List<DdlEvent> events, Mode mode, Runnable between) {
        List<Located> inTheWay = pairing.to() == Dialect.POSTGRESQL
                ? Views.inTheWayOf(events, source).stream()
                        .filter(view -> !session.describe(view.topName()).isEmpty())
                        .toList()
                : List.of();
        if (!inTheWay.isEmpty()) {
            session.ddl()
                    .apply(
                            inTheWay.stream()
                                    .map(view -> DdlEvent.drop(view.with(SchemaObject.named(
                                            ObjectKind.VIEW, view.object().name()))))
                                    .toList(),
                            mode,
                            between);
        }
        Map<DdlEvent, Outcome> outcomes = new HashMap<>();
        if (pairing.to() == Dialect.POSTGRESQL) {
            run(
                    ForeignKeys.inTheWayOf(events, source, pairing.from()).stream()
                            .map(DdlEvent::drop)
                            .toList(),
                    mode,
                    between,
                    false,
                    new HashMap<>());
        }
        List<DdlEvent> views = events.stream().filter(this::definesView).toList();
        List<DdlEvent> others =
                events.stream().filter(event -> !definesView(event)).toList();
        run(others, mode, between, false, outcomes);
        Set<String> refused = others.stream()
                .filter(event -> requireNonNull(outcomes.get(event)).failure() != null && hasExpressions(event))
                .map(event -> event.subject().top().id())
                .collect(Collectors.toSet());
        run(
                others.stream()
                        .filter(event -> !refused.isEmpty()
                                && !requireNonNull(outcomes.get(event)).changed()
                                && event.action() == Action.CREATE)
                        .toList(),
                mode,
                between,
                true,
                outcomes);
        if (mode != Mode.FILL_IN) {
            addForeignKeys(ForeignKeys.madePossibleBy(events, source, pairing.from()), between);
        }
        List<DdlEvent> restored =
                inTheWay.stream().map(view -> DdlEvent.create(view, List.of())).toList();
        defineViews(Stream.concat(restored.stream(), views.stream()).toList(), mode, outcomes);
        restored.stream()
                .map(view -> requireNonNull(outcomes.get(view)))
                .filter(Outcome::isLeftOut)
                .forEach(lost -> outcomes.computeIfPresent(
                        events.get(0),
                        (event, outcome) -> new Outcome(
                                event,
                                outcome.changed(),
                                outcome.valuesDiffer(),
                                outcome.emptied(),
                                outcome.failure(),
                                Stream.concat(
                                                outcome.omissions().stream(),
                                                Stream.of(new Omission(
                                                        "view " + lost.event().subject()
                                                                + " no longer works, and is dropped",
                                                        false)))
                                        .toList())));
        return events.stream().map(event -> requireNonNull(outcomes.get(event))).toList();
    }

    /** While a dump is restored, a child's rows may be there before its parent's. One that still cannot be made has been reported before. */
    private void addForeignKeys(List<Located> keys, Runnable between) {
        Map<DdlEvent, Outcome> outcomes = new LinkedHashMap<>();
        run(keys.stream().map(key -> DdlEvent.create(key, List.of())).toList(), Mode.FORWARD, between, false, outcomes);
        run(
                outcomes.values().stream()
                        .filter(outcome -> outcome.failure() != null)
                        .map(outcome -> outcome.event().subject())
                        .map(key -> DdlEvent.create(
                                key.with(key.object().with(Attribute.NOT_VALID, List.of("true"))), List.of()))
                        .toList(),
                Mode.FORWARD,
                between,
                false,
                new HashMap<>());
    }

    private boolean definesView(DdlEvent event) {
        return pairing.to() == Dialect.POSTGRESQL
                && event.kind() == ObjectKind.VIEW
                && (event.action() == Action.CREATE || event.action() == Action.ALTER);
    }

    private static boolean hasExpressions(DdlEvent event) {
        return event.action() == Action.CREATE
                && Stream.concat(Stream.of(event.object()), event.members().stream())
                        .anyMatch(column -> column.has(Attribute.DEFAULT) || column.has(Attribute.GENERATED_AS));
    }

    private static Translated translate(Translation translation, DdlEvent event) {
        translation.omissions = new ArrayList<>();
        try {
            return new Translated(event, translation.of(event), translation.omissions, null);
        } catch (Untranslatable e) {
            boolean needed = (event.kind() == ObjectKind.TABLE || event.kind() == ObjectKind.COLUMN)
                    && event.action() != Action.DROP;
            return new Translated(
                    event,
                    List.of(),
                    needed ? List.of() : List.of(new Omission(e.reason(), false)),
                    needed ? new Failure(e.reason(), true, false) : null);
        }
    }

    private void run(
            List<DdlEvent> events, Mode mode, Runnable between, boolean plain, Map<DdlEvent, Outcome> outcomes) {
        Translation translation = translation(events);
        translation.plain = plain;
        translation.contested = mode == Mode.CONTESTED;
        // PostgreSQL renames one thing at a time, so names that are traded take a detour.
        Map<DdlEvent, List<DdlEvent>> detours = detours(events);
        List<Translated> translated = events.stream()
                .map(event -> detours.containsKey(event)
                        ? new Translated(
                                event,
                                requireNonNull(detours.get(event)).stream()
                                        .flatMap(step -> translate(translation, step).steps().stream())
                                        .toList(),
                                List.of(),
                                null)
                        : translate(translation, event))
                .toList();
        List<DdlEvent> steps =
                translated.stream().flatMap(each -> each.steps().stream()).toList();
        Iterator<Outcome> results = (steps.isEmpty()
                        ? List.<Outcome>of()
                        : session.ddl().apply(steps, mode == Mode.CONTESTED ? Mode.FORWARD : mode, between))
                .iterator();
        translated.forEach(each -> outcomes.put(
                each.event(),
                merged(each, each.steps().stream().map(step -> results.next()).toList(), plain)));
    }

    /** The first of several renames of one kind takes the steps of them all. */
    private Map<DdlEvent, List<DdlEvent>> detours(List<DdlEvent> events) {
        Map<DdlEvent, List<DdlEvent>> detours = new HashMap<>();
        events.stream()
                .filter(event -> pairing.to() == Dialect.POSTGRESQL
                        && (event.type().equals("RENAME_TABLE") || event.type().equals("RENAME_COLUMN")))
                .collect(Collectors.groupingBy(DdlEvent::kind))
                .values()
                .stream()
                .filter(renames -> renames.size() > 1)
                .forEach(renames -> renames.forEach(event ->
                        detours.put(event, event.equals(renames.get(0)) ? Renames.inOrder(renames) : List.of())));
        return detours;
    }

    /** An index or a constraint that the target has no way to take is no error to be tried again. */
    private static Outcome merged(Translated translated, List<Outcome> results, boolean plain) {
        DdlEvent event = translated.event();
        List<Omission> omissions = new ArrayList<>(translated.omissions());
        Failure failure = translated.failure();
        for (Outcome result : results) {
            omissions.addAll(result.omissions());
            Failure own = result.failure();
            boolean optional = result.event().kind() != ObjectKind.TABLE
                    && result.event().kind() != ObjectKind.COLUMN
                    && result.event().kind() != ObjectKind.PRIMARY_KEY;
            if (own != null
                    && optional
                    && result.event().action() == Action.CREATE
                    && (!own.byData() || event.kind() != result.event().kind())) {
                omissions.add(new Omission(
                        (event.kind() == result.event().kind() ? "" : result.event() + ": ") + own.reason(), false));
            } else if (own != null && (failure == null || (own.structural() && !failure.structural()))) {
                failure = own;
            }
        }
        return new Outcome(
                event,
                results.stream()
                        .anyMatch(result -> result.changed()
                                && (result.event().kind() == event.kind()
                                        || event.kind() == ObjectKind.ENUM_VALUE
                                        || results.stream().allMatch(other -> other.failure() == null))),
                plain || results.stream().anyMatch(Outcome::valuesDiffer),
                results.stream().anyMatch(Outcome::emptied),
                failure,
                omissions);
    }

    /** A query names its tables without a schema, so it runs as given SQL does. One view may need another. */
    private void defineViews(List<DdlEvent> views, Mode mode, Map<DdlEvent, Outcome> outcomes) {
        for (DdlEvent view : views) {
            boolean stays = mode == Mode.FILL_IN
                    && !session.describe(view.subject().topName()).isEmpty();
            Translated translated =
                    stays ? new Translated(view, List.of(), List.of(), null) : translate(translation(List.of()), view);
            outcomes.put(
                    view,
                    merged(
                            translated,
                            translated.steps().stream()
                                    .map(step -> session.ddl()
                                            .execute(
                                                    step,
                                                    target.render(step),
                                                    step.subject().schema()))
                                    .toList(),
                            false));
        }
        List<DdlEvent> failed = views.stream()
                .filter(view -> requireNonNull(outcomes.get(view)).isLeftOut())
                .toList();
        if (!failed.isEmpty() && failed.size() < views.size()) {
            defineViews(failed, mode, outcomes);
        }
    }

    @Override
    public List<Outcome> applyConcurrently(List<DdlEvent> events) {
        return List.of();
    }

    @Override
    public Outcome execute(DdlEvent event, List<String> sql, String schema) {
        return session.ddl().execute(event, sql, schema);
    }
}
