package dev.tandem.ddl.parse;

import dev.tandem.ddl.parse.Clauses.Place;
import dev.tandem.ddl.parse.Reading.Target;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads CREATE TABLE from the table's name on. */
final class CreateTableParser {
    private static final Set<String> QUERIES = Words.of("SELECT SEL WITH");

    private final Reading reading;
    private final Tokens in;
    private final Target table;
    private final Draft draft;
    private final List<Draft> columns = new ArrayList<>();
    private @Nullable SyntaxException untyped;

    CreateTableParser(Reading reading, Target table) {
        this.reading = reading;
        this.in = reading.tokens();
        this.table = table;
        this.draft = table.draft();
    }

    void read() {
        reading.createTable(table, columns);
        Clauses.acceptAll(in, Place.HEAD, draft);
        boolean elements = in.is("(") && !QUERIES.contains(in.peek(1).key());
        if (elements) {
            elements();
        }
        boolean more = true;
        while (more && !in.atEnd()) {
            more = Clauses.accept(in, Place.TABLE, draft)
                    || engineOption()
                    || origin()
                    || (in.in(Dialect.TERADATA) && teradataIndex())
                    || (!in.in(Dialect.POSTGRESQL) && in.accept(","));
        }
        boolean derived = Stream.of(Attribute.DEFINITION, Attribute.LIKE, Attribute.PARENTS)
                .anyMatch(draft::states);
        if (!derived && untyped != null) {
            throw untyped;
        } else if (!derived && !elements && !draft.states(Attribute.CLAUSES)) {
            throw in.expected("the table's columns");
        }
    }

    private void elements() {
        in.expect("(");
        // SQL Server allows a comma behind the last element, and PostgreSQL a table without any.
        while (!(in.is(")") && (columns.isEmpty() ? in.in(Dialect.POSTGRESQL) : in.in(Dialect.SQLSERVER)))) {
            element();
            // SQL Server also takes a table constraint without a comma before it.
            if (!in.accept(",") && !(in.in(Dialect.SQLSERVER) && KeyParser.comesNext(in))) {
                break;
            }
        }
        in.closeList();
    }

    private void element() {
        if (KeyParser.comesNext(in)) {
            new KeyParser(reading, table).element();
        } else if (in.accept("LIKE")) {
            draft.set(Attribute.LIKE, reading.reference());
            while (in.is("INCLUDING") || in.is("EXCLUDING")) {
                draft.add(Attribute.CLAUSES, in.next().key() + " " + in.next().key());
            }
        } else if (in.is("PERIOD", "FOR") || in.is("SUPPLEMENTAL", "LOG") || in.is("SCOPE", "FOR")) {
            draft.add(Attribute.CLAUSES, in.restOfItem());
        } else {
            Draft column = new Draft(ObjectKind.COLUMN, in.name());
            int afterName = in.place();
            columns.add(column);
            new ColumnParser(reading, table, column, ColumnParser.Use.NEW_TABLE).read();
            if (untyped == null
                    && !column.states(Attribute.TYPE)
                    && !column.states(Attribute.GENERATED_AS)
                    && !in.in(Dialect.ORACLE)) {
                untyped = new SyntaxException(
                        in.peek(afterName - in.place()).offset(), "column " + column.name() + " has no data type");
            }
        }
    }

    /** MariaDB dumps an engine's own options with their names in quotes. */
    private boolean engineOption() {
        boolean option = in.in(Dialect.MYSQL)
                && in.peek().kind() == Token.Kind.QUOTED_NAME
                && in.peek(1).is("=");
        if (option) {
            draft.add(
                    Attribute.PHYSICAL,
                    in.next().text() + in.next().text() + in.next().text());
        }
        return option;
    }

    /** Reads where the table's columns or rows come from. */
    private boolean origin() {
        if (in.accept("LIKE")) {
            draft.set(Attribute.LIKE, reading.reference());
        } else if (in.in(Dialect.POSTGRESQL) && in.accept("INHERITS")) {
            draft.set(Attribute.PARENTS, in.list(() -> parent(reading)));
        } else if (in.in(Dialect.POSTGRESQL) && in.accept("PARTITION", "OF")) {
            draft.set(Attribute.PARENTS, parent(reading));
            if (in.is("(")) {
                elements();
            }
            draft.set(Attribute.PARTITION_BOUND, bound(in));
        } else if (in.in(Dialect.TERADATA) && in.accept("AS")) {
            if (in.is("(")) {
                draft.set(Attribute.DEFINITION, in.group());
            } else {
                draft.set(Attribute.LIKE, reading.reference());
            }
        } else if (in.accept("AS") || in.is("SELECT") || in.is("(", "SELECT")) {
            draft.set(Attribute.DEFINITION, StatementParser.query(in));
        } else {
            return false;
        }
        return true;
    }

    static String parent(Reading reading) {
        List<String> name = reading.reference();
        return Names.quoted(new TableName(name.get(0), name.get(1)), Dialect.POSTGRESQL);
    }

    static String bound(Tokens in) {
        int start = in.place();
        if (!in.accept("DEFAULT")) {
            in.expect("FOR", "VALUES");
            do {
                in.next();
                in.group();
            } while (in.is("TO"));
        }
        return in.textFrom(start);
    }

    /** The primary index spreads the rows, so it belongs to the table. A unique one is a key too. */
    private boolean teradataIndex() {
        int start = in.place();
        boolean unique = in.accept("UNIQUE");
        if (in.accept("PRIMARY", "TIME", "INDEX")) {
            optionalName();
            draft.set(Attribute.TIME_INDEX, in.list(in::restOfItem));
            return true;
        }
        boolean primary =
                in.accept("PRIMARY", "INDEX") || in.accept("PRIMARY", "AMP", "INDEX") || in.accept("PRIMARY", "AMP");
        if (!primary && !in.accept("INDEX")) {
            in.moveTo(start);
            return false;
        }
        Draft index = new Draft(primary ? ObjectKind.UNIQUE_KEY : ObjectKind.INDEX, optionalName())
                .flag(Attribute.UNIQUE, unique && !primary);
        Clauses.acceptAll(in, Place.INDEX, index);
        List<String> key = in.list(in::name);
        Clauses.acceptAll(in, Place.INDEX, index);
        if (primary) {
            draft.set(Attribute.PRIMARY_INDEX, key);
        }
        if (unique || !primary) {
            reading.emit(
                    Action.CREATE, table, index.set(Attribute.KEY, key).set(Attribute.DEFINITION, in.textFrom(start)));
        } else if (!index.name().isEmpty()) {
            draft.add(Attribute.PHYSICAL, in.textFrom(start));
        }
        return true;
    }

    private String optionalName() {
        return in.is("(") || in.is("ALL") ? "" : in.name();
    }
}
