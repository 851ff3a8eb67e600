package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.DdlWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the events on one table into one CREATE TABLE or ALTER TABLE, starting from what the table is now. */
final class TableStatement {
    /** An event that cannot be put to the table as it is. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refusal(String reason) {
            super(reason, null, false, false);
        }
    }

    /** A column as it is to be, and as it is now unless it is new. */
    private record Column(@Nullable SchemaObject live, SchemaObject wanted, boolean placed) {}

    private final DefinitionSql sql;
    private final DdlWriter.Mode mode;
    private final List<Column> columns = new ArrayList<>();
    private final List<SchemaObject> keys = new ArrayList<>();
    private final List<String> drops = new ArrayList<>();
    private final Set<String> droppedColumns = new HashSet<>();
    private final List<SchemaObject> droppedIndexes = new ArrayList<>();
    private final List<String> additions = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final List<String> partitionSteps = new ArrayList<>();
    private final Set<SchemaObject> renamed = Collections.newSetFromMap(new IdentityHashMap<>());
    private @Nullable SchemaObject table;
    private boolean isNew;
    private boolean unrepeatable;

    TableStatement(Optional<Definition> live, DdlWriter.Mode mode, DefinitionSql sql) {
        this.sql = sql;
        this.mode = mode;
        live.ifPresent(found -> {
            table = found.table();
            found.columns().forEach(column -> columns.add(new Column(column, column, false)));
            found.parts().stream()
                    .filter(part -> part.kind() != ObjectKind.COLUMN)
                    .forEach(keys::add);
        });
    }

    /** Whether running the statements a second time could do harm. */
    boolean isUnrepeatable() {
        return unrepeatable;
    }

    /** Returns whether the event changes anything. */
    boolean add(DdlEvent event) {
        if (event.kind() == ObjectKind.TABLE && event.action() == Action.CREATE) {
            return create(event);
        } else if (table == null) {
            if (event.action() == Action.DROP) {
                return false;
            }
            throw new Refusal("its table does not exist");
        }
        return event.kind() == ObjectKind.TABLE
                ? changeTable(event)
                : event.kind() == ObjectKind.COLUMN ? column(event) : key(event);
    }

    private boolean create(DdlEvent event) {
        if (table != null) {
            if (table.kind() != ObjectKind.TABLE
                    || (mode != DdlWriter.Mode.FILL_IN
                            && !event.members().stream().allMatch(this::isThere))) {
                throw new Refusal("another " + table.kind().name().toLowerCase(Locale.ROOT) + " of that name exists");
            }
            return false;
        }
        isNew = true;
        table = SchemaObject.named(ObjectKind.TABLE, event.object().name());
        event.members().forEach(column -> columns.add(new Column(null, column.with(Attribute.FILL, List.of()), false)));
        changeTable(DdlEvent.alter(event.subject().with(table), event.subject()));
        return true;
    }

    private boolean isThere(SchemaObject column) {
        return place(column.name()) >= 0
                && sql.type(columns.get(place(column.name())).wanted()).equals(sql.type(column));
    }

    private boolean changeTable(DdlEvent event) {
        SchemaObject wanted = event.object();
        int before = options.size() + partitionSteps.size();
        for (Attribute attribute : event.changes()) {
            List<String> old = event.before().object().list(attribute);
            switch (attribute) {
                case COLLATION -> {
                    options.add("DEFAULT " + sql.collation(wanted));
                    table = requireNonNull(table).with(attribute, wanted.list(attribute));
                }
                case COMMENT -> options.add("COMMENT = " + Quote.text(wanted.text(attribute)));
                case START -> wanted.list(attribute).forEach(start -> options.add("AUTO_INCREMENT = " + start));
                case OPTIONS ->
                    wanted.list(attribute).stream()
                            .filter(option -> !old.contains(option) && sql.takes(option))
                            .forEach(options::add);
                case CLAUSES -> {
                    List<String> steps = wanted.list(attribute);
                    partitionSteps.addAll(
                            steps.isEmpty()
                                    ? List.of("REMOVE PARTITIONING")
                                    : Collections.indexOfSubList(steps, old) == 0
                                            ? steps.subList(old.size(), steps.size())
                                            : steps);
                    unrepeatable = !isNew;
                }
                default -> {}
            }
        }
        return options.size() + partitionSteps.size() > before;
    }

    private int place(String name) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).wanted().name().equalsIgnoreCase(name))
                .boxed()
                .min(Comparator.comparing(i -> !renamed.contains(columns.get(i).wanted())))
                .orElse(-1);
    }

    private boolean column(DdlEvent event) {
        SchemaObject wanted = event.object();
        if (event.action() == Action.RENAME) {
            return renameColumn(event.before().object().name(), wanted.name());
        }
        int place = place(wanted.name());
        if (event.action() == Action.CREATE && place < 0) {
            // The server refuses to fill rows from a function whose values it cannot log.
            boolean computed = DefinitionSql.hasComputedDefault(wanted) && !wanted.has(Attribute.FILL);
            return columns.add(new Column(
                    null, computed ? wanted.with(Attribute.FILL, List.of("")) : wanted, wanted.has(Attribute.AFTER)));
        } else if (event.action() == Action.CREATE) {
            if (mode != DdlWriter.Mode.FILL_IN && !isThere(wanted)) {
                throw new Refusal("another column of that name exists");
            }
            // An earlier try may have been cut off between its two statements.
            return mode != DdlWriter.Mode.FILL_IN
                    && needsTwoSteps(wanted)
                    && change(place, wanted, List.of(Attribute.DEFAULT));
        } else if (place < 0) {
            if (event.action() == Action.DROP) {
                return false;
            }
            throw new Refusal("the column does not exist");
        } else if (event.action() == Action.DROP) {
            droppedColumns.add(columns.get(place).wanted().name());
            return drops.add(
                    "DROP COLUMN " + Quote.name(columns.remove(place).wanted().name()));
        }
        SchemaObject now = columns.get(place).wanted();
        if (mode == DdlWriter.Mode.CONTESTED
                && event.changes().contains(Attribute.TYPE)
                && event.knowsOld(Attribute.TYPE)
                && now.differs(Attribute.TYPE, wanted)
                && now.differs(Attribute.TYPE, event.before().object())) {
            throw new Refusal("its type was changed on both nodes");
        }
        return change(place, wanted, event.changes());
    }

    private boolean change(int place, SchemaObject wanted, List<Attribute> attributes) {
        Column column = columns.get(place);
        SchemaObject changed = column.wanted();
        for (Attribute attribute : attributes) {
            changed = changed.with(attribute, wanted.list(attribute));
        }
        changed = attributes.contains(Attribute.GENERATED_AS)
                ? changed.with(Attribute.GENERATED, wanted.list(Attribute.GENERATED))
                : changed;
        changed = attributes.contains(Attribute.COLLATION)
                ? changed.with(Attribute.CHARACTER_SET, wanted.list(Attribute.CHARACTER_SET))
                : changed;
        changed = attributes.contains(Attribute.TYPE)
                ? changed.with(Attribute.SPELLING, wanted.list(Attribute.SPELLING))
                : changed;
        boolean moves = attributes.contains(Attribute.AFTER) && wanted.has(Attribute.AFTER);
        columns.set(
                place,
                new Column(
                        column.live(),
                        moves ? changed.with(Attribute.POSITION, wanted.list(Attribute.POSITION)) : changed,
                        column.placed() || moves));
        if (renamed.contains(column.wanted())) {
            renamed.add(columns.get(place).wanted());
        }
        return !changed.equals(column.wanted());
    }

    /** All of a statement's renames go by the names before it. */
    private boolean renameColumn(String from, String to) {
        OptionalInt found = IntStream.range(0, columns.size())
                .filter(i -> !renamed.contains(columns.get(i).wanted())
                        && columns.get(i).wanted().name().equalsIgnoreCase(from))
                .findFirst();
        if (found.isEmpty() && place(to) < 0) {
            throw new Refusal("the column does not exist");
        }
        found.ifPresent(place -> {
            columns.set(
                    place,
                    new Column(
                            columns.get(place).live(),
                            columns.get(place)
                                    .wanted()
                                    .renamed(to)
                                    .with(
                                            Attribute.CLAUSES,
                                            columns.get(place).wanted().list(Attribute.CLAUSES).stream()
                                                    .map(clause -> clause.startsWith("CHECK")
                                                            ? Mentions.renamed(
                                                                    clause, from::equalsIgnoreCase, to, Dialect.MYSQL)
                                                            : clause)
                                                    .toList()),
                            false));
            renamed.add(columns.get(place).wanted());
            unrepeatable = true;
            if (sql.isForMySql()) {
                restateExpressions(from, to);
            }
        });
        return found.isPresent();
    }

    private void restateExpressions(String from, String to) {
        Predicate<String> named = from::equalsIgnoreCase;
        columns.replaceAll(column -> !Mentions.any(column.wanted(), named, Dialect.MYSQL)
                ? column
                : new Column(
                        column.live(), Mentions.renamed(column.wanted(), named, to, Dialect.MYSQL), column.placed()));
        for (SchemaObject key : List.copyOf(keys)) {
            if ((key.kind() == ObjectKind.CHECK || key.has(Attribute.KEY_EXPRESSIONS))
                    && Mentions.any(key, named, Dialect.MYSQL)) {
                SchemaObject restated = Mentions.renamed(key, named, to, Dialect.MYSQL);
                if (!additions.remove(DefinitionSql.key(key))) {
                    drops.add((key.kind() == ObjectKind.CHECK ? "DROP CONSTRAINT " : "DROP INDEX ")
                            + Quote.name(key.name()));
                }
                keys.set(keys.indexOf(key), restated);
                additions.add(DefinitionSql.key(restated));
            }
        }
    }

    /** MariaDB numbers each table's checks from one. */
    private boolean isNumbered(SchemaObject key) {
        return sql.isForMySql() && key.kind() == ObjectKind.CHECK && key.name().matches("CONSTRAINT_\\d+");
    }

    private Optional<SchemaObject> find(SchemaObject key) {
        return keys.stream()
                .filter(other -> other.kind() == key.kind()
                        && (key.kind() == ObjectKind.PRIMARY_KEY
                                || other.name().equalsIgnoreCase(key.name())
                                || (isNumbered(key) && other.name().endsWith("_" + key.name()))))
                .findFirst();
    }

    private boolean key(DdlEvent event) {
        SchemaObject wanted = event.object();
        Optional<SchemaObject> live = find(event.before().object());
        if (event.action() == Action.CREATE) {
            return addKey(
                    isNumbered(wanted)
                            ? wanted.renamed(
                                    MySqlParts.fitted(requireNonNull(table).name() + "_" + wanted.name()))
                            : wanted,
                    live);
        } else if (live.isEmpty()) {
            if (event.action() != Action.DROP && find(wanted).isEmpty()) {
                throw new Refusal("it does not exist");
            }
            return false;
        }
        keys.remove(live.get());
        String name = Quote.name(live.get().name());
        if (event.action() == Action.RENAME
                && (wanted.kind() == ObjectKind.INDEX || wanted.kind() == ObjectKind.UNIQUE_KEY)) {
            keys.add(live.get().renamed(wanted.name()));
            return drops.add("RENAME INDEX " + name + " TO " + Quote.name(wanted.name()));
        }
        droppedIndexes.addAll(wanted.kind() == ObjectKind.INDEX ? List.of(live.get()) : List.of());
        drops.add(
                switch (wanted.kind()) {
                    case PRIMARY_KEY -> "DROP PRIMARY KEY";
                    case FOREIGN_KEY -> "DROP FOREIGN KEY " + name;
                    case INDEX, UNIQUE_KEY -> "DROP INDEX " + name;
                    default -> "DROP CONSTRAINT " + name;
                });
        return event.action() == Action.DROP
                || addKey(
                        event.action() == Action.RENAME ? live.get().renamed(wanted.name()) : wanted, Optional.empty());
    }

    private boolean addKey(SchemaObject wanted, Optional<SchemaObject> namesake) {
        Predicate<SchemaObject> same = other -> other.kind() == wanted.kind()
                && DefinitionSql.essence(other).equalsIgnoreCase(DefinitionSql.essence(wanted));
        // The server prints expressions in its own words.
        boolean comparable = wanted.kind() != ObjectKind.CHECK && !wanted.has(Attribute.KEY_EXPRESSIONS);
        if (namesake.isPresent() && comparable && !same.test(namesake.get())) {
            throw new Refusal("another one of that name exists");
        } else if (namesake.isPresent()
                || (mode == DdlWriter.Mode.FILL_IN && !isNew && keys.stream().anyMatch(same))) {
            return false;
        }
        keys.add(wanted);
        return shrinksInPlace(wanted) || additions.add(DefinitionSql.key(wanted));
    }

    /** The server takes a dropped column out of an index by itself, and the index then keeps its place among the others. */
    private boolean shrinksInPlace(SchemaObject wanted) {
        Optional<SchemaObject> old = droppedIndexes.stream()
                .filter(index -> wanted.kind() == index.kind()
                        && !Collections.disjoint(index.list(Attribute.KEY), droppedColumns)
                        && KeyPart.of(index).stream()
                                .filter(part -> !droppedColumns.contains(part.column()))
                                .toList()
                                .equals(KeyPart.of(wanted))
                        && !index.differs(Attribute.METHOD, wanted))
                .findFirst();
        old.ifPresent(index -> {
            droppedIndexes.remove(index);
            drops.remove("DROP INDEX " + Quote.name(index.name()));
            drops.addAll(
                    index.name().equals(wanted.name())
                            ? List.of()
                            : List.of("RENAME INDEX " + Quote.name(index.name()) + " TO " + Quote.name(wanted.name())));
        });
        return old.isPresent();
    }

    /** FILL is the default under which a column is added, where the rows that are there must not get its lasting one. */
    private static boolean needsTwoSteps(SchemaObject column) {
        return column.has(Attribute.FILL)
                && column.differs(Attribute.FILL, column.with(Attribute.FILL, column.list(Attribute.DEFAULT)));
    }

    List<String> statements() {
        if (table == null) {
            return List.of();
        }
        SchemaObject self = table;
        String alter = "ALTER TABLE " + Quote.name(self.name()) + " ";
        List<String> statements = new ArrayList<>();
        List<String> steps = new ArrayList<>(partitionSteps);
        if (isNew) {
            statements.add(("CREATE TABLE " + Quote.name(self.name())
                            + Stream.concat(
                                            columns.stream().map(column -> sql.column(column.wanted(), self)),
                                            additions.stream())
                                    .collect(joining(", ", " (", ") "))
                            + String.join(" ", options) + (steps.isEmpty() ? "" : " " + steps.remove(0)))
                    .strip());
        } else {
            List<String> clauses = Stream.of(
                            drops.stream(),
                            columnClauses(self),
                            additions.stream().map(key -> "ADD " + key),
                            options.stream())
                    .flatMap(part -> part)
                    .toList();
            List<String> lasting = columns.stream()
                    .filter(column -> column.live() == null && needsTwoSteps(column.wanted()))
                    .map(column -> "MODIFY " + sql.column(column.wanted(), self))
                    .toList();
            Stream.of(clauses, lasting)
                    .filter(some -> !some.isEmpty())
                    .forEach(some -> statements.add(alter + String.join(", ", some)));
        }
        steps.forEach(step -> statements.add(alter + step));
        return statements;
    }

    /** The server places columns in the order of the clauses. */
    private Stream<String> columnClauses(SchemaObject self) {
        return columns.stream()
                .filter(column -> !column.wanted().equals(column.live()))
                .sorted(Comparator.comparingInt(column -> column.wanted().has(Attribute.POSITION)
                        ? Integer.parseInt(column.wanted().text(Attribute.POSITION))
                        : 0))
                .map(column -> clause(column, self));
    }

    private String clause(Column column, SchemaObject self) {
        SchemaObject wanted = column.wanted();
        String after = wanted.text(Attribute.AFTER);
        String place = !column.placed()
                ? ""
                : after.isEmpty() ? " FIRST" : place(after) < 0 ? "" : " AFTER " + Quote.name(after);
        if (column.live() == null) {
            List<String> fill = wanted.list(Attribute.FILL).stream()
                    .filter(value -> !value.isEmpty())
                    .toList();
            return "ADD COLUMN "
                    + sql.column(needsTwoSteps(wanted) ? wanted.with(Attribute.DEFAULT, fill) : wanted, self) + place;
        } else if (wanted.attributes().equals(column.live().attributes())) {
            return "RENAME COLUMN " + Quote.name(column.live().name()) + " TO " + Quote.name(wanted.name());
        }
        return "CHANGE " + Quote.name(column.live().name()) + " " + sql.column(wanted, self) + place;
    }
}
