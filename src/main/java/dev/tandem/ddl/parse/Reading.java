package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One statement being read, and the events that it has given so far. */
final class Reading {
    /** A table or another object of a schema, as the statement names it. */
    record Target(String schema, Draft draft) {
        Target fresh() {
            return new Target(schema, new Draft(draft.kind(), draft.name()));
        }

        Located located() {
            return new Located(draft.build(), schema, null);
        }
    }

    /** An event that is left out although its clause could be passed over. */
    record Refusal(SyntaxException cause, boolean bareDefault) {}

    private record Step(Draft subject, Supplier<DdlEvent> event) {}

    private final Tokens tokens;
    private final Session session;
    private final DefaultRule defaults;
    private final List<Step> steps = new ArrayList<>(2);
    private final List<Refusal> refusals = new ArrayList<>(0);
    private final List<String> hints = new ArrayList<>(0);

    Reading(Tokens tokens, Session session, DefaultRule defaults) {
        this.tokens = tokens;
        this.session = session;
        this.defaults = defaults;
    }

    Tokens tokens() {
        return tokens;
    }

    DefaultRule defaults() {
        return defaults;
    }

    Target target(ObjectKind kind) {
        return target(kind, tokens.path());
    }

    Target target(ObjectKind kind, List<String> path) {
        return new Target(session.schemaOf(path), new Draft(kind, path.get(path.size() - 1)));
    }

    /** The schema and the name of another table. */
    List<String> reference() {
        Target table = target(ObjectKind.TABLE);
        return List.of(table.schema(), table.draft().name());
    }

    /** The draft may still be filled in afterwards. */
    Draft emit(Action action, Target object) {
        return emit(
                action,
                object.draft(),
                () -> new Located(
                        SchemaObject.named(object.draft().kind(), object.draft().name()), object.schema(), null));
    }

    Draft emit(Action action, Target table, Draft part) {
        SchemaObject reach = holderOf(table);
        part.flag(Attribute.CONDITIONAL, table.draft().states(Attribute.CONDITIONAL));
        return emit(
                action, part, () -> new Located(SchemaObject.named(part.kind(), part.name()), table.schema(), reach));
    }

    private static SchemaObject holderOf(Target table) {
        SchemaObject holder =
                SchemaObject.named(table.draft().kind(), table.draft().name());
        List<String> recursive = table.draft().attributes().get(Attribute.RECURSIVE);
        return recursive == null ? holder : holder.with(Attribute.RECURSIVE, recursive);
    }

    private Draft emit(Action action, Draft draft, Supplier<Located> name) {
        steps.add(new Step(draft, () -> {
            if (action == Action.ALTER) {
                return DdlEvent.alter(name.get(), draft.attributes());
            }
            Located subject = name.get().with(draft.build());
            return new DdlEvent(action, subject, subject, List.of());
        }));
        return draft;
    }

    void createTable(Target table, List<Draft> columns) {
        steps.add(new Step(
                table.draft(),
                () -> DdlEvent.create(
                        table.located(), columns.stream().map(Draft::build).toList())));
    }

    void rename(Target from, Target to) {
        steps.add(new Step(to.draft(), () -> DdlEvent.rename(from.located(), to.located())));
    }

    void rename(Target table, ObjectKind kind, String from, String to) {
        Draft renamed =
                new Draft(kind, to).flag(Attribute.CONDITIONAL, table.draft().states(Attribute.CONDITIONAL));
        Located holder = new Located(holderOf(table), table.schema(), null);
        steps.add(new Step(
                renamed,
                () -> DdlEvent.rename(holder.part(SchemaObject.named(kind, from)), holder.part(renamed.build()))));
    }

    /** A clause about how to run the statement is no event, so the first event carries it. */
    void hint(String clause) {
        hints.add(clause);
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    void refuse(Draft subject, SyntaxException cause, boolean bareDefault) {
        subject.refuse();
        refusals.add(new Refusal(cause, bareDefault));
    }

    List<Refusal> refusals() {
        return refusals;
    }

    /** A condition is not evaluated. One that might keep data from being destroyed stays with its event as a clause. */
    List<DdlEvent> events(String condition) {
        List<DdlEvent> events = new ArrayList<>(steps.size());
        for (Step step : steps) {
            if (!step.subject().isRefused()) {
                if (events.isEmpty()) {
                    hints.forEach(hint -> step.subject().add(Attribute.HINTS, hint));
                }
                step.subject().flag(Attribute.CONDITIONAL, !condition.isEmpty());
                DdlEvent event = step.event().get();
                if (!condition.isEmpty()
                        && event.destroysData()
                        && (event.action() == Action.TRUNCATE
                                || !Conditions.testsExistence(
                                        condition, event.object().name()))) {
                    step.subject().add(Attribute.CLAUSES, "under " + condition);
                    event = step.event().get();
                }
                events.add(event);
            }
        }
        return events;
    }
}
