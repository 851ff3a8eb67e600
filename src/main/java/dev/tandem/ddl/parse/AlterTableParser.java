package dev.tandem.ddl.parse;

import dev.tandem.ddl.parse.Clauses.Place;
import dev.tandem.ddl.parse.ColumnParser.Use;
import dev.tandem.ddl.parse.Reading.Target;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the actions of ALTER TABLE. */
final class AlterTableParser {
    private static final Set<String> INDEX_WORDS = Words.of("INDEX KEY");
    private static final Set<String> RENAME_WORDS = Words.of("TO AS =");
    private static final Set<String> SWITCHES = Words.of("ENABLE DISABLE CHECK NOCHECK VALIDATE NOVALIDATE");
    /** What MySQL's MODIFY and CHANGE remove unless they say it again. */
    private static final List<Attribute> RESTATED = List.of(
            Attribute.NOT_NULL,
            Attribute.DEFAULT,
            Attribute.IDENTITY,
            Attribute.GENERATED_AS,
            Attribute.COLLATION,
            Attribute.CHARACTER_SET,
            Attribute.ON_UPDATE,
            Attribute.COMMENT);

    private final Reading reading;
    private final Tokens in;
    private final Target table;
    /** In SQL Server one ADD or DROP governs a list. */
    private @Nullable Runnable repeated;

    private boolean unchecked;
    private boolean lastDroppedColumn;

    AlterTableParser(Reading reading, Target table) {
        this.reading = reading;
        this.in = reading.tokens();
        this.table = table;
    }

    void read() {
        if (in.in(Dialect.TERADATA)) {
            in.accept(",");
        }
        unchecked = in.accept("WITH", "NOCHECK");
        if (unchecked || in.accept("WITH", "CHECK")) {
            reading.hint(in.textFrom(in.place() - 2));
        }
        do {
            action();
        } while (in.accept(",")
                || (!in.atEnd()
                        && (in.in(Dialect.ORACLE)
                                || Clauses.comesNext(in, Place.HINT)
                                || in.is("PARTITION", "BY")
                                || in.is("REMOVE", "PARTITIONING")
                                || startsAfterHint())));
        if (reading.isEmpty()) {
            reading.emit(Action.ALTER, table.fresh());
        }
    }

    /** MariaDB's WAIT and NOWAIT stand before the first action. */
    private boolean startsAfterHint() {
        return reading.isEmpty() && in.in(Dialect.MYSQL);
    }

    private void action() {
        int start = in.place();
        Target itself = table.fresh();
        itself.draft().flag(Attribute.CONDITIONAL, table.draft().states(Attribute.CONDITIONAL));
        if (Clauses.accept(in, Place.HINT, table.fresh().draft())) {
            reading.hint(in.textFrom(start));
        } else if (Clauses.acceptAll(in, Place.ALTER_TABLE, itself.draft())) {
            reading.emit(Action.ALTER, itself);
        } else if (in.accept("ADD")) {
            repeat(this::add);
        } else if (in.accept("DROP")) {
            repeat(this::drop);
        } else if (in.accept("MODIFY") || (in.in(Dialect.SQLSERVER) && in.accept("ALTER", "COLUMN"))) {
            oneOrList(this::modify);
        } else if (in.in(Dialect.MYSQL) && in.accept("CHANGE")) {
            change();
        } else if (in.accept("ALTER")) {
            alter();
        } else if (in.accept("RENAME")) {
            rename(itself);
        } else if (repeated != null) {
            repeated.run();
        } else if (!switchConstraint() && !postgresql(itself) && !unused()) {
            throw in.expected("an action that " + in.dialect().label() + " has, such as ADD or DROP");
        }
    }

    private void repeat(Runnable item) {
        item.run();
        repeated = in.in(Dialect.SQLSERVER) ? item : null;
    }

    private void oneOrList(Runnable item) {
        if (!in.accept("(")) {
            item.run();
            return;
        }
        do {
            item.run();
        } while (in.accept(","));
        in.closeList();
    }

    private void add() {
        boolean column = in.accept("COLUMN");
        boolean conditional = in.accept("IF", "NOT", "EXISTS");
        oneOrList(() -> {
            if (!column && KeyParser.comesNext(in)) {
                Draft key = new KeyParser(reading, table).element();
                key.flag(
                        Attribute.NOT_VALID,
                        unchecked && (key.kind() == ObjectKind.CHECK || key.kind() == ObjectKind.FOREIGN_KEY));
                return;
            }
            Draft added = new Draft(ObjectKind.COLUMN, in.name()).flag(Attribute.CONDITIONAL, conditional);
            // Teradata's ADD without a type changes a column that exists.
            boolean exists = in.in(Dialect.TERADATA)
                    && (in.is("DEFAULT") || in.is("NOT") || in.is("BETWEEN") || Clauses.comesNext(in, Place.COLUMN));
            reading.emit(exists ? Action.ALTER : Action.CREATE, table, added);
            new ColumnParser(reading, table, added, exists ? Use.NEW_TABLE : Use.ADDED).read();
        });
    }

    private void modify() {
        if (in.in(Dialect.ORACLE) && KeyParser.comesNext(in)) {
            Draft key = reading.emit(Action.ALTER, table, namedKey());
            if (!Clauses.acceptAll(in, Place.KEY, key)) {
                throw in.expected("a state, such as ENABLE");
            }
            return;
        }
        in.accept("COLUMN");
        boolean conditional = in.accept("IF", "EXISTS");
        redefine(new Draft(ObjectKind.COLUMN, in.name()).flag(Attribute.CONDITIONAL, conditional));
    }

    private void change() {
        in.accept("COLUMN");
        boolean conditional = in.accept("IF", "EXISTS");
        String from = in.name();
        String to = in.name();
        if (!from.equals(to)) {
            reading.rename(table, ObjectKind.COLUMN, from, to);
        }
        redefine(new Draft(ObjectKind.COLUMN, to).flag(Attribute.CONDITIONAL, conditional));
    }

    private void redefine(Draft column) {
        reading.emit(Action.ALTER, table, column);
        if (in.in(Dialect.SQLSERVER) && Clauses.accept(in, Place.ALTER_COLUMN, column)) {
            return;
        } else if (in.atItemEnd()) {
            throw in.expected("a data type");
        }
        (in.in(Dialect.MYSQL)
                        ? RESTATED
                        : in.in(Dialect.SQLSERVER)
                                ? List.of(Attribute.NOT_NULL, Attribute.COLLATION)
                                : List.<Attribute>of())
                .forEach(column::clear);
        new ColumnParser(reading, table, column, Use.MODIFIED).read();
    }

    private void alter() {
        if (in.is("CONSTRAINT") || in.is("CHECK") || (in.in(Dialect.MYSQL) && in.is("INDEX"))) {
            Draft key = reading.emit(Action.ALTER, table, namedKey());
            if (!Clauses.acceptAll(in, Place.KEY, key)) {
                throw in.expected("a state, such as DEFERRABLE");
            }
            return;
        }
        in.accept("COLUMN");
        boolean conditional = in.accept("IF", "EXISTS");
        Draft column = reading.emit(
                Action.ALTER, table, new Draft(ObjectKind.COLUMN, in.name()).flag(Attribute.CONDITIONAL, conditional));
        if (in.accept("TYPE") || in.accept("SET", "DATA", "TYPE")) {
            ColumnParser.type(in, column.clear(Attribute.COLLATION));
            if (in.is("COLLATE")) {
                Clauses.accept(in, Place.COLUMN, column);
            }
            if (in.accept("USING")) {
                column.set(Attribute.CONVERSION, in.restOfItem());
            }
        } else if (in.accept("SET", "DEFAULT")) {
            ColumnParser.readDefault(reading, column, true);
        } else if (!Clauses.acceptAll(in, Place.ALTER_COLUMN, column)
                && !(in.accept("ADD") && ColumnParser.identity(in, column))) {
            throw in.expected("a change, such as SET DEFAULT");
        }
    }

    /** Reads which key, constraint or index is meant. */
    private Draft namedKey() {
        if (in.accept("PRIMARY", "KEY")) {
            return new Draft(ObjectKind.PRIMARY_KEY, "");
        } else if (in.accept("UNIQUE")) {
            return new Draft(ObjectKind.UNIQUE_KEY, "").set(Attribute.KEY, in.list(in::name));
        }
        ObjectKind kind = in.accept("FOREIGN", "KEY")
                ? ObjectKind.FOREIGN_KEY
                : in.accept("CHECK")
                        ? ObjectKind.CHECK
                        : in.acceptAny(INDEX_WORDS) ? ObjectKind.INDEX : ObjectKind.CONSTRAINT;
        in.accept("CONSTRAINT");
        boolean conditional = in.accept("IF", "EXISTS");
        return new Draft(kind, in.name()).flag(Attribute.CONDITIONAL, conditional);
    }

    private void drop() {
        boolean key = KeyParser.comesNext(in);
        boolean column = in.accept("COLUMN");
        if (in.in(Dialect.SQLSERVER) && !key && !column) {
            // A bare name is of the kind before it, and at first a constraint.
            key = repeated == null || !lastDroppedColumn;
        }
        lastDroppedColumn = !key;
        List<Draft> dropped = new ArrayList<>();
        if (key) {
            dropped.add(namedKey());
        } else {
            boolean conditional = in.accept("IF", "EXISTS");
            oneOrList(() ->
                    dropped.add(new Draft(ObjectKind.COLUMN, in.name()).flag(Attribute.CONDITIONAL, conditional)));
        }
        emitDrops(dropped);
    }

    private void emitDrops(List<Draft> dropped) {
        Draft manner = new Draft(ObjectKind.COLUMN, "");
        Clauses.acceptAll(in, Place.DROP, manner);
        for (Draft each : dropped) {
            each.attributes().putAll(manner.attributes());
            reading.emit(Action.DROP, table, each);
        }
    }

    /** Oracle hides a column for good, and frees its space later. */
    private boolean unused() {
        if (!in.in(Dialect.ORACLE) || !in.accept("SET", "UNUSED")) {
            return false;
        }
        in.accept("COLUMN");
        List<Draft> dropped = new ArrayList<>();
        oneOrList(() -> dropped.add(new Draft(ObjectKind.COLUMN, in.name())));
        emitDrops(dropped);
        return true;
    }

    private void rename(Target itself) {
        boolean index = in.in(Dialect.MYSQL) && in.acceptAny(INDEX_WORDS);
        boolean constraint = in.accept("CONSTRAINT");
        if (index
                || constraint
                || in.accept("COLUMN")
                || (!in.isAny(RENAME_WORDS) && RENAME_WORDS.contains(in.peek(1).key()))) {
            in.accept("IF", "EXISTS");
            String from = in.name();
            if (!in.acceptAny(RENAME_WORDS)) {
                throw in.expected("TO");
            }
            reading.rename(
                    table,
                    index ? ObjectKind.INDEX : constraint ? ObjectKind.CONSTRAINT : ObjectKind.COLUMN,
                    from,
                    in.name());
        } else {
            in.acceptAny(RENAME_WORDS);
            reading.rename(itself, StatementParser.newName(reading, itself));
        }
    }

    /** Turns the checking of a constraint on or off. */
    private boolean switchConstraint() {
        int start = in.place();
        while (in.isAny(SWITCHES)) {
            in.next();
        }
        String words = in.textFrom(start).toUpperCase(Locale.ROOT);
        if (words.isEmpty() || !KeyParser.comesNext(in)) {
            in.moveTo(start);
            return false;
        }
        do {
            Draft key = reading.emit(Action.ALTER, table, namedKey());
            if (words.equals("VALIDATE")) {
                key.clear(Attribute.NOT_VALID);
            } else {
                key.add(
                        words.equals("CHECK") || words.startsWith("ENABLE") ? Attribute.PHYSICAL : Attribute.CLAUSES,
                        words);
            }
            Clauses.acceptAll(in, Place.KEY, key);
            Clauses.acceptAll(in, Place.DROP, key);
        } while (in.in(Dialect.SQLSERVER) && in.accept(","));
        return true;
    }

    private boolean postgresql(Target itself) {
        String self = Names.quoted(new TableName(table.schema(), table.draft().name()), Dialect.POSTGRESQL);
        if (!in.in(Dialect.POSTGRESQL)) {
            return false;
        } else if (in.accept("SET", "SCHEMA")) {
            reading.rename(itself, new Target(in.name(), table.fresh().draft()));
        } else if (in.accept("ATTACH", "PARTITION")) {
            reading.emit(Action.ALTER, reading.target(ObjectKind.TABLE))
                    .set(Attribute.PARENTS, self)
                    .set(Attribute.PARTITION_BOUND, CreateTableParser.bound(in));
        } else if (in.accept("DETACH", "PARTITION")) {
            Draft partition =
                    reading.emit(Action.ALTER, reading.target(ObjectKind.TABLE)).clear(Attribute.PARENTS);
            partition.add(Attribute.CLAUSES, ("DETACH FROM " + self + " " + in.restOfItem()).strip());
        } else if (in.accept("INHERIT")) {
            reading.emit(Action.ALTER, itself).set(Attribute.PARENTS, CreateTableParser.parent(reading));
        } else {
            return false;
        }
        return true;
    }
}
