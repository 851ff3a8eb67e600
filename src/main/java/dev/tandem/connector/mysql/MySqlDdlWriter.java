package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.resolve.Renames;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.jdbc.SchemaJson;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs a statement's events as one statement for each table, and one by one where that fails. */
final class MySqlDdlWriter implements DdlWriter {
    private final MySqlNode node;
    private final MySqlSession session;
    private final DefinitionSql sql;
    private final IdentityHashMap<DdlEvent, Outcome> outcomes = new IdentityHashMap<>();

    MySqlDdlWriter(MySqlNode node, MySqlSession session) {
        this.node = node;
        this.session = session;
        this.sql = new DefinitionSql(node.server());
    }

    private DdlChannel channel() {
        return session.channel();
    }

    @Override
    public List<Outcome> apply(List<DdlEvent> events, Mode mode, Runnable between) {
        session.forgetTables();
        outcomes.clear();
        return channel().alone(() -> {
            Map<Boolean, List<DdlEvent>> wholes = events.stream()
                    .collect(Collectors.partitioningBy(event -> event.subject().holder() == null
                            && (event.action() == Action.DROP
                                    || event.action() == Action.RENAME
                                    || event.kind() == ObjectKind.VIEW)));
            List<DdlEvent> whole = requireNonNull(wholes.get(true));
            whole.stream().filter(event -> event.action() == Action.DROP).forEach(this::drop);
            List<DdlEvent> renames = whole.stream()
                    .filter(event -> event.action() == Action.RENAME)
                    .toList();
            rename(renames);
            requireNonNull(wholes.get(false)).stream()
                    .collect(Collectors.groupingBy(
                            event -> Renames.tableOf(event, renames), LinkedHashMap::new, Collectors.toList()))
                    .forEach((table, own) -> {
                        change(table, own, mode);
                        between.run();
                    });
            untilStuck(
                    whole.stream().filter(event -> !outcomes.containsKey(event)).toList(), view -> view(view, mode));
            return events.stream()
                    .map(event -> requireNonNull(outcomes.get(event)))
                    .toList();
        });
    }

    private void untilStuck(List<DdlEvent> events, Consumer<DdlEvent> work) {
        events.forEach(work);
        List<DdlEvent> failed = events.stream()
                .filter(event -> requireNonNull(outcomes.get(event)).failure() != null)
                .toList();
        if (!failed.isEmpty() && failed.size() < events.size()) {
            untilStuck(failed, work);
        }
    }

    /** {@code work} returns whether it changed anything. Returns the server's objection, if there is one. */
    private Optional<DatabaseException> attempt(List<DdlEvent> events, BooleanSupplier work) {
        try {
            boolean changed = work.getAsBoolean();
            events.forEach(event -> outcomes.put(event, new Outcome(event, changed, false, false, null)));
        } catch (TableStatement.Refusal e) {
            events.forEach(event -> fail(event, requireNonNull(e.getMessage()), false));
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            events.forEach(event -> fail(event, e.reason(), e.kind() == DatabaseException.Kind.DATA));
            return Optional.of(e);
        }
        return Optional.empty();
    }

    private void fail(DdlEvent event, String reason, boolean byData) {
        boolean structural = event.action() != Action.ALTER
                || event.changes().contains(Attribute.TYPE)
                || event.changes().contains(Attribute.GENERATED_AS);
        outcomes.put(event, new Outcome(event, false, false, false, new Failure(reason, structural, byData)));
    }

    private boolean exists(String table) {
        return session.catalog().text(table).isPresent();
    }

    private boolean run(String statement) {
        channel().run(statement);
        return true;
    }

    private void drop(DdlEvent event) {
        attempt(List.of(event), () -> {
            Optional<Definition> live = session.catalog().find(event.object().name());
            if (live.filter(found -> found.table().kind() != event.kind()).isPresent()) {
                throw new TableStatement.Refusal("it is another kind of object on " + node.name());
            }
            return live.isPresent()
                    && run("DROP " + event.kind() + " "
                            + Quote.name(event.object().name()));
        });
    }

    private void view(DdlEvent event, Mode mode) {
        attempt(
                List.of(event),
                () -> (mode != Mode.FILL_IN || !exists(event.object().name()))
                        && run(DefinitionSql.view(event.object(), channel().comment())));
    }

    /** Tables that trade names look the same afterwards, so a witness is renamed with them. */
    private void rename(List<DdlEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        String pairs = Renames.inOrder(events).stream()
                .map(step -> Quote.name(step.before().object().name()) + " TO "
                        + Quote.name(step.object().name()))
                .collect(joining(", ", "RENAME TABLE ", ""));
        attempt(events, () -> {
            if (events.size() == 1) {
                return (exists(events.get(0).before().object().name())
                                || !exists(events.get(0).object().name()))
                        && run(pairs);
            }
            String stem = "renames_" + Quote.digest(node.stateKey()).substring(0, 12) + "_";
            List<String> found = channel()
                    .link()
                    .texts(
                            "SELECT table_name FROM information_schema.tables WHERE table_schema = 'tandem' AND instr(table_name, ?) = 1",
                            stem);
            String witness = found.isEmpty() ? stem + 0 : found.get(0);
            run("CREATE TABLE IF NOT EXISTS tandem." + witness + " (id int PRIMARY KEY)");
            return channel().hasRun(pairs, witness)
                    || run(pairs + ", tandem." + witness + " TO tandem." + stem
                            + (Long.parseLong(witness.substring(stem.length())) + 1));
        });
    }

    private void change(String table, List<DdlEvent> events, Mode mode) {
        if (together(table, events, mode).isEmpty()) {
            return;
        }
        // A counter cannot be without its key.
        List<DdlEvent> first = events.get(0).type().equals("CREATE_TABLE")
                ? events.stream()
                        .filter(event -> event.kind() == ObjectKind.TABLE
                                || event.kind() == ObjectKind.COLUMN
                                || event.kind() == ObjectKind.PRIMARY_KEY)
                        .toList()
                : List.of();
        boolean made =
                !first.isEmpty() && (together(table, first, mode).isEmpty() || withoutExpressions(table, first, mode));
        untilStuck(
                events.stream().filter(event -> !made || !first.contains(event)).toList(),
                event -> alone(table, event, mode));
    }

    private Optional<DatabaseException> together(String table, List<DdlEvent> events, Mode mode) {
        Optional<Definition> live = session.catalog().find(table);
        TableStatement statement = new TableStatement(live, mode, sql);
        events.forEach(event -> attempt(List.of(event), () -> statement.add(event)));
        List<DdlEvent> changing = events.stream()
                .filter(event -> requireNonNull(outcomes.get(event)).changed())
                .toList();
        return attempt(changing, () -> {
            if (!statement.isUnrepeatable()
                    || !channel()
                            .hasRun(
                                    events.toString(),
                                    live.map(found -> found.with(Attribute.START, List.of()))
                                            .map(MySqlDdlWriter::fingerprint)
                                            .orElse(""))) {
                statement.statements().forEach(this::run);
            }
            return true;
        });
    }

    private static String fingerprint(Definition table) {
        return SchemaJson.tree(table.objects()).toString();
    }

    /** A column whose values cannot be converted is changed in an empty table, and a copy brings the rows back; a conditional change fails instead. */
    private void alone(String table, DdlEvent event, Mode mode) {
        Optional<DatabaseException> error = together(table, List.of(event), mode);
        if (error.isPresent() && event.type().equals("ADD_COLUMN")) {
            withoutExpressions(table, List.of(event), mode);
        }
        if (error.isEmpty()
                || event.kind() != ObjectKind.COLUMN
                || event.action() != Action.ALTER
                || !event.changes().contains(Attribute.TYPE)) {
            return;
        }
        if (Errors.FOREIGN_KEY_IN_THE_WAY.contains(Errors.number(error.get()))) {
            withoutForeignKeys(table, event, mode);
        } else if (error.get().kind() == DatabaseException.Kind.DATA
                && mode == Mode.FORWARD
                && !event.object().has(Attribute.CONDITIONAL)) {
            channel().runMarked(List.of("DELETE FROM " + Quote.name(table)));
            together(table, List.of(event), mode);
            Outcome outcome = requireNonNull(outcomes.get(event));
            outcomes.put(event, new Outcome(event, outcome.changed(), true, true, outcome.failure()));
        }
    }

    /** The other product may lack a function. The rows bring the values of generated columns and defaults anyway. */
    private boolean withoutExpressions(String table, List<DdlEvent> events, Mode mode) {
        List<Omission> lost = new ArrayList<>();
        UnaryOperator<SchemaObject> plain = column -> {
            Attribute attribute = column.has(Attribute.GENERATED_AS) ? Attribute.GENERATED_AS : Attribute.DEFAULT;
            if (attribute == Attribute.DEFAULT && !DefinitionSql.hasComputedDefault(column)) {
                return column;
            }
            lost.add(new Omission("column " + column.name() + ": " + column.text(attribute), false));
            return column.with(attribute, List.of());
        };
        List<DdlEvent> tries = events.stream()
                .map(event -> event.action() != Action.CREATE
                        ? event
                        : DdlEvent.create(
                                event.subject().with(plain.apply(event.object())),
                                event.members().stream().map(plain).toList()))
                .toList();
        if (lost.isEmpty()
                || Connector.crossesEngines(node.job())
                || together(table, tries, mode).isPresent()) {
            return false;
        }
        IntStream.range(0, events.size())
                .forEach(i -> outcomes.put(
                        events.get(i), new Outcome(events.get(i), true, true, false, null, i == 0 ? lost : List.of())));
        return true;
    }

    /** The two ends of a foreign key must have one type here, so the key may not come back. */
    private void withoutForeignKeys(String table, DdlEvent event, Mode mode) {
        String column = event.object().name();
        Map<String, SchemaObject> removed = new LinkedHashMap<>();
        for (String holder : UncheckedRule.neighbours(channel().link(), table)) {
            for (SchemaObject key : session.catalog()
                    .find(holder)
                    .map(found -> found.ofKind(ObjectKind.FOREIGN_KEY))
                    .orElse(List.of())) {
                if ((holder.equals(table) && key.list(Attribute.KEY).contains(column))
                        || (key.list(Attribute.REFERENCES).equals(List.of(Server.SCHEMA, table))
                                && key.list(Attribute.REFERENCED_KEY).contains(column))) {
                    run("ALTER TABLE " + Quote.name(holder) + " DROP FOREIGN KEY " + Quote.name(key.name()));
                    removed.put("ALTER TABLE " + Quote.name(holder) + " ADD " + DefinitionSql.key(key), key);
                }
            }
        }
        together(table, List.of(event), mode);
        List<Omission> lost = new ArrayList<>();
        removed.forEach((statement, key) -> attempt(List.of(), () -> run(statement))
                .ifPresent(error -> lost.add(new Omission(
                        "foreign key " + key.name() + " is dropped until its two ends have one type again", false))));
        Outcome outcome = requireNonNull(outcomes.get(event));
        outcomes.put(event, new Outcome(event, outcome.changed(), false, false, outcome.failure(), lost));
    }

    /** The server builds an index without blocking writers anyway. */
    @Override
    public List<Outcome> applyConcurrently(List<DdlEvent> events) {
        return List.of();
    }

    @Override
    public Outcome execute(DdlEvent event, List<String> statements, String schema) {
        session.forgetTables();
        outcomes.clear();
        channel()
                .alone(() -> attempt(List.of(event), () -> {
                    channel().runMarked(statements);
                    return true;
                }));
        return requireNonNull(outcomes.get(event));
    }
}
