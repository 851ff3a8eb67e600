package dev.tandem.ddl.parse;

import dev.tandem.ddl.parse.Clauses.Place;
import dev.tandem.ddl.parse.Reading.Target;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.ObjectKind;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads constraints and indexes. */
final class KeyParser {
    private static final Set<String> CONSTRAINTS = Words.of("PRIMARY UNIQUE FOREIGN CHECK");
    private static final Set<String> INDEX_WORDS = Words.of("KEY INDEX");
    private static final Set<String> MYSQL_METHODS = Words.of("FULLTEXT SPATIAL VECTOR");
    private static final Set<String> ORDERS = Words.of("ASC DESC NULLS");

    private final Reading reading;
    private final Tokens in;
    private final Target table;

    KeyParser(Reading reading, Target table) {
        this.reading = reading;
        this.in = reading.tokens();
        this.table = table;
    }

    /** Whether what comes next among a table's elements is a constraint or an index, and not a column. */
    static boolean comesNext(Tokens in) {
        return in.is("CONSTRAINT")
                || in.isAny(CONSTRAINTS)
                || switch (in.dialect()) {
                    case MYSQL ->
                        in.isAny(INDEX_WORDS) || in.is("FULLTEXT") || in.is("SPATIAL") || in.is("VECTOR", "INDEX");
                    case POSTGRESQL -> in.is("EXCLUDE", "(") || in.is("EXCLUDE", "USING") || in.is("NOT", "NULL");
                    case SQLSERVER -> in.is("INDEX") || in.is("DEFAULT");
                    case ORACLE, TERADATA, HIVE -> false;
                };
    }

    /** Reads a constraint or an index that stands on its own. */
    Draft element() {
        boolean conditional = in.accept("CONSTRAINT", "IF", "NOT", "EXISTS");
        String name = (conditional || in.accept("CONSTRAINT")) && !in.isAny(CONSTRAINTS) ? in.name() : "";
        if (in.in(Dialect.SQLSERVER) && in.accept("DEFAULT")) {
            return defaultConstraint(name);
        } else if (in.in(Dialect.POSTGRESQL) && in.accept("NOT", "NULL")) {
            Draft column = new Draft(ObjectKind.COLUMN, in.name()).flag(Attribute.NOT_NULL, true);
            Clauses.acceptAll(in, Place.KEY, name.isEmpty() ? column : column.set(Attribute.NOT_NULL_NAME, name));
            return reading.emit(Action.ALTER, table, column);
        }
        int start = in.place();
        Draft key;
        if (in.accept("PRIMARY", "KEY")) {
            key = keyOver(new Draft(ObjectKind.PRIMARY_KEY, name));
        } else if (in.accept("UNIQUE")) {
            in.acceptAny(INDEX_WORDS);
            key = keyOver(new Draft(ObjectKind.UNIQUE_KEY, name));
        } else if (in.accept("FOREIGN", "KEY")) {
            key = foreignKey(name);
        } else if (in.accept("CHECK")) {
            key = check(name);
        } else if (in.accept("EXCLUDE")) {
            key = new Draft(ObjectKind.EXCLUSION, name);
            in.restOfItem();
        } else {
            key = index();
        }
        return finish(key.flag(Attribute.CONDITIONAL, conditional), "", start);
    }

    private Draft finish(Draft key, String opening, int start) {
        options(key);
        String text = in.textFrom(start);
        // The renderers add this clause themselves.
        String rest = key.states(Attribute.NOT_VALID) ? text.replaceFirst("(?i) NOT VALID$", "") : text;
        return reading.emit(Action.CREATE, table, key.set(Attribute.DEFINITION, (opening + " " + rest).strip()));
    }

    private void options(Draft key) {
        boolean more = true;
        while (more) {
            if (in.is("INCLUDE", "(")) {
                in.next();
                key.set(Attribute.INCLUDED, in.list(in::name));
            } else if (key.kind() == ObjectKind.INDEX && in.accept("WHERE")) {
                key.set(Attribute.CONDITION, condition());
            } else {
                more = Clauses.accept(in, key.kind() == ObjectKind.INDEX ? Place.INDEX : Place.KEY, key);
            }
        }
    }

    private String condition() {
        int start = in.place();
        do {
            in.skip();
        } while (!in.atItemEnd() && !(in.in(Dialect.SQLSERVER) && (in.is("WITH") || in.is("ON"))));
        return in.textFrom(start);
    }

    /** Reads a constraint within a column's definition; false if none comes next. */
    boolean inline(String name, Draft column) {
        String over = " (" + Names.quoted(column.name(), in.dialect()) + ")";
        Map<Attribute, List<String>> parts = Map.of(Attribute.KEY, List.of(column.name()));
        if (in.is("CHECK")) {
            int start = in.place();
            in.next();
            finish(
                    check(name).set(Attribute.SPELLING, in.in(Dialect.MYSQL) ? List.of(column.name()) : List.of()),
                    "",
                    start);
        } else if (in.accept("FOREIGN", "KEY") || in.is("REFERENCES")) {
            Draft key = with(new Draft(ObjectKind.FOREIGN_KEY, name), in.is("(") ? parts(in) : parts);
            int start = in.place();
            finish(references(key), "FOREIGN KEY" + over, start);
        } else if (in.accept("PRIMARY", "KEY") || (in.in(Dialect.MYSQL) && in.accept("KEY"))) {
            inlineKey(with(new Draft(ObjectKind.PRIMARY_KEY, name), parts), "PRIMARY KEY" + over);
        } else if (in.accept("UNIQUE")) {
            in.accept("KEY");
            int start = in.place();
            Draft key = with(new Draft(ObjectKind.UNIQUE_KEY, name), parts);
            boolean nulls = in.is("NULLS") && Clauses.accept(in, Place.KEY, key);
            inlineKey(key, "UNIQUE" + (nulls ? " " + in.textFrom(start) : "") + over);
        } else if (in.in(Dialect.SQLSERVER) && in.accept("INDEX")) {
            inlineKey(with(new Draft(ObjectKind.INDEX, in.name()), parts), over);
        } else {
            return false;
        }
        return true;
    }

    private void inlineKey(Draft key, String opening) {
        if (in.in(Dialect.MYSQL)) {
            // A comment or an option behind it is the column's.
            reading.emit(Action.CREATE, table, key.set(Attribute.DEFINITION, opening));
            return;
        }
        int start = in.place();
        options(key);
        if (in.in(Dialect.SQLSERVER) && in.is("(")) {
            with(key, parts(in));
        }
        finish(key, opening, start);
    }

    private static Draft with(Draft key, Map<Attribute, List<String>> attributes) {
        key.attributes().putAll(attributes);
        return key;
    }

    private Draft defaultConstraint(String name) {
        int start = in.place();
        ExpressionReader.read(in);
        in.expect("FOR");
        Draft column = new Draft(ObjectKind.COLUMN, in.name());
        int end = in.place();
        in.moveTo(start);
        ColumnParser.readDefault(reading, column, true);
        in.moveTo(end);
        Clauses.acceptAll(in, Place.COLUMN, name.isEmpty() ? column : column.set(Attribute.DEFAULT_NAME, name));
        return reading.emit(Action.ALTER, table, column);
    }

    private Draft keyOver(Draft key) {
        key.flag(Attribute.CONDITIONAL, in.accept("IF", "NOT", "EXISTS"));
        if (in.in(Dialect.POSTGRESQL) && in.accept("USING", "INDEX")) {
            return key.set(Attribute.BACKING_INDEX, in.name());
        }
        if (in.in(Dialect.MYSQL) && !in.is("(") && !in.is("USING")) {
            key.name(in.name());
        }
        options(key);
        return key.states(Attribute.METHOD) && !in.is("(") && in.in(Dialect.SQLSERVER) ? key : with(key, parts(in));
    }

    private Draft index() {
        Draft index = new Draft(ObjectKind.INDEX, "");
        if (in.isAny(MYSQL_METHODS)) {
            index.set(Attribute.METHOD, in.next().key());
            in.acceptAny(INDEX_WORDS);
        } else if (!in.acceptAny(INDEX_WORDS)) {
            throw in.expected("a constraint");
        } else if (in.in(Dialect.SQLSERVER)) {
            index.name(in.name());
            index.flag(Attribute.UNIQUE, in.accept("UNIQUE"));
        }
        return keyOver(index);
    }

    /** Reads what follows the table's name in CREATE INDEX. */
    void indexBody(Draft index) {
        int start = in.place();
        if (in.in(Dialect.ORACLE) && in.peek().isName() && in.peek(1).is("(")) {
            index.add(Attribute.CLAUSES, "alias " + in.name());
        }
        keyOver(index);
        finish(index, "", start);
    }

    private Draft foreignKey(String name) {
        Draft key =
                new Draft(ObjectKind.FOREIGN_KEY, name).flag(Attribute.CONDITIONAL, in.accept("IF", "NOT", "EXISTS"));
        if (in.in(Dialect.MYSQL) && !in.is("(")) {
            key.set(Attribute.BACKING_INDEX, in.name());
        }
        return references(with(key, parts(in)));
    }

    private Draft references(Draft key) {
        in.expect("REFERENCES");
        if (in.is("WITH")) {
            Clauses.accept(in, Place.KEY, key);
        }
        key.set(Attribute.REFERENCES, reading.reference());
        return in.is("(") ? key.set(Attribute.REFERENCED_KEY, in.list(in::name)) : key;
    }

    private Draft check(String name) {
        Draft check = new Draft(ObjectKind.CHECK, name);
        Clauses.acceptAll(in, Place.KEY, check);
        if (in.is("(", ")")) {
            in.next();
            throw in.expected("a condition");
        }
        return check.set(Attribute.CONDITION, in.group());
    }

    static Map<Attribute, List<String>> parts(Tokens in) {
        return KeyPart.attributes(in.list(() -> part(in)));
    }

    private static KeyPart part(Tokens in) {
        Token next = in.peek(1);
        boolean prefixed = in.in(Dialect.MYSQL)
                && next.is("(")
                && in.peek(2).kind() == Token.Kind.NUMBER
                && in.peek(3).is(")");
        boolean alone = next.is(",")
                || next.is(")")
                || ORDERS.contains(next.key())
                || (in.in(Dialect.POSTGRESQL) && next.isName());
        if (in.peek().isName() && (prefixed || alone)) {
            return new KeyPart(in.name(), "", prefixed ? in.group() : "", order(in));
        } else if (in.peek().isName() && next.isName() && !in.is("CASE")) {
            in.next();
            throw in.expected("a comma or a closing parenthesis");
        }
        return new KeyPart("", ExpressionReader.read(in), "", order(in));
    }

    private static String order(Tokens in) {
        in.accept("ASC");
        return in.in(Dialect.POSTGRESQL) ? in.restOfItem() : in.accept("DESC") ? "DESC" : "";
    }
}
