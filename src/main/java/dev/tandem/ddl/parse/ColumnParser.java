package dev.tandem.ddl.parse;

import dev.tandem.ddl.parse.Clauses.Place;
import dev.tandem.ddl.parse.Reading.Target;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads a column's definition. Its constraints become events of their own. */
final class ColumnParser {
    /** Where the definition stands. */
    enum Use {
        NEW_TABLE,
        ADDED,
        MODIFIED
    }

    private static final Set<String> CLAUSE_STARTS = Words.of("""
            NOT NULL DEFAULT CONSTRAINT PRIMARY UNIQUE CHECK REFERENCES AS GENERATED COLLATE VISIBLE INVISIBLE ENCRYPT DECRYPT WITH""");

    private final Reading reading;
    private final Tokens in;
    private final Target table;
    private final Draft column;
    private final Use use;

    ColumnParser(Reading reading, Target table, Draft column, Use use) {
        this.reading = reading;
        this.in = reading.tokens();
        this.table = table;
        this.column = column;
        this.use = use;
    }

    /** Reads what follows the name. */
    void read() {
        if (hasType()) {
            type(in, column);
        }
        boolean more = true;
        while (more && !in.atItemEnd()) {
            more = clause();
        }
    }

    private boolean hasType() {
        if (in.isAny(CLAUSE_STARTS) || in.atItemEnd()) {
            // Only Oracle, Teradata and a table made from a query or a parent leave out a plain column's type.
            boolean optional = in.is("AS")
                    || in.is("GENERATED")
                    || (use == Use.MODIFIED && in.in(Dialect.ORACLE))
                    || (use == Use.NEW_TABLE && !in.in(Dialect.MYSQL));
            return !optional;
        }
        return !(in.in(Dialect.TERADATA) && (in.is("BETWEEN") || Clauses.comesNext(in, Place.COLUMN)))
                && !(in.in(Dialect.ORACLE) && in.is("DROP", "IDENTITY"));
    }

    static void type(Tokens in, Draft column) {
        if (in.isAny(CLAUSE_STARTS)) {
            throw in.expected("a data type");
        }
        SqlType written = SqlType.read(in);
        SqlType spelled = TypeSpelling.of(written, in.dialect());
        column.set(Attribute.TYPE, spelled.toString());
        if (in.in(Dialect.MYSQL) && spelled.name().endsWith("int")) {
            column.set(Attribute.SPELLING, spelled.arguments().isEmpty() ? written.arguments() : List.of());
        }
        if (in.in(Dialect.MYSQL) && written.name().matches("n(char|varchar|ational).*")) {
            column.set(Attribute.CHARACTER_SET, "utf8mb3");
        }
    }

    private boolean clause() {
        int start = in.place();
        String name = "";
        if (in.accept("CONSTRAINT") && !in.is("CHECK")) {
            name = in.name();
        }
        if (new KeyParser(reading, table).inline(name, column)) {
            return true;
        } else if (in.is("DEFAULT") && !Clauses.comesNext(in, Place.COLUMN)) {
            in.next();
            readDefault(reading, column, use != Use.NEW_TABLE);
            return named(Attribute.DEFAULT_NAME, name);
        } else if (in.accept("NOT", "NULL")) {
            column.flag(Attribute.NOT_NULL, true);
            if (in.in(Dialect.ORACLE)) {
                Clauses.acceptAll(in, Place.KEY, column);
            }
            return named(Attribute.NOT_NULL_NAME, name);
        } else if (generated()
                || (in.in(Dialect.TERADATA) && teradataShorthand(name))
                || Clauses.accept(in, Place.COLUMN, column)) {
            return true;
        } else if (in.place() > start) {
            throw in.expected("a constraint");
        }
        return false;
    }

    /** BETWEEN stands for a check, and WITH DEFAULT for the default that goes with the type. */
    private boolean teradataShorthand(String name) {
        int start = in.place();
        if (in.accept("BETWEEN")) {
            while (!in.atItemEnd() && !in.is("AND")) {
                in.skip();
            }
            if (!in.accept("AND")) {
                throw in.expected("AND");
            }
            ExpressionReader.read(in);
            String condition = Names.quoted(column.name(), Dialect.TERADATA) + " " + in.textFrom(start);
            reading.emit(
                    Action.CREATE,
                    table,
                    new Draft(ObjectKind.CHECK, name)
                            .set(Attribute.CONDITION, condition)
                            .set(Attribute.DEFINITION, "CHECK (" + condition + ")"));
            return true;
        }
        String implied = in.is("WITH", "DEFAULT") ? impliedDefault() : "";
        if (!implied.isEmpty() && in.accept("WITH", "DEFAULT")) {
            column.set(Attribute.DEFAULT, implied);
        }
        return in.place() > start;
    }

    /** Empty where it is not known. */
    private String impliedDefault() {
        String type = String.join("", column.attributes().getOrDefault(Attribute.TYPE, List.of()))
                .replaceFirst("\\W.*", "");
        return switch (type) {
            case "byteint",
                    "smallint",
                    "int",
                    "integer",
                    "bigint",
                    "dec",
                    "decimal",
                    "numeric",
                    "number",
                    "float",
                    "real",
                    "double" -> "0";
            case "char", "character", "varchar" -> "''";
            case "date", "time", "timestamp" -> "CURRENT_" + type.toUpperCase(Locale.ROOT);
            default -> "";
        };
    }

    private boolean named(Attribute attribute, String name) {
        if (!name.isEmpty()) {
            column.set(attribute, name);
        }
        return true;
    }

    /** Reads what follows DEFAULT. {@code ruled} is whether DDL_DEFAULT_NO_SPACE has a say. */
    static void readDefault(Reading reading, Draft column, boolean ruled) {
        Tokens in = reading.tokens();
        if (in.in(Dialect.ORACLE) && in.accept("ON", "NULL")) {
            column.flag(Attribute.NOT_NULL, true).add(Attribute.CLAUSES, "DEFAULT ON NULL");
        }
        int start = in.place();
        String expression = ExpressionReader.read(in);
        column.set(Attribute.DEFAULT, expression.equalsIgnoreCase("NULL") ? List.of() : List.of(expression));
        if (ruled && reading.defaults() != DefaultRule.WHOLE_EXPRESSION) {
            int end = in.place();
            in.moveTo(start);
            holdToRule(reading, column, end);
            in.moveTo(end);
        }
    }

    private static void holdToRule(Reading reading, Draft column, int end) {
        Tokens in = reading.tokens();
        boolean parenthesesOnly = reading.defaults() == DefaultRule.PARENTHESES_ONLY;
        if (parenthesesOnly && !in.is("(")) {
            reading.refuse(
                    column,
                    new SyntaxException(
                            in.peek().offset(), "the default of column " + column.name() + " has no parentheses"),
                    true);
            return;
        }
        do {
            in.skip();
        } while (!parenthesesOnly && in.place() < end && in.peek().gap() == Token.Gap.NONE);
        if (in.place() < end) {
            reading.refuse(
                    column,
                    new SyntaxException(
                            in.peek().offset(),
                            "unexpected token %s after the default of column %s; put the default in parentheses, or unset %s"
                                    .formatted(in.peek().text(), column.name(), DefaultRule.PARAMETER)),
                    false);
        }
    }

    private boolean generated() {
        if (identity(in, column)) {
            return true;
        } else if (in.accept("GENERATED", "ALWAYS", "AS", "ROW") || in.accept("AS", "ROW")) {
            column.add(Attribute.CLAUSES, "GENERATED ALWAYS AS ROW " + in.next().text());
        } else if (in.accept("GENERATED", "ALWAYS", "AS") || in.accept("AS")) {
            column.set(Attribute.GENERATED_AS, in.in(Dialect.SQLSERVER) ? ExpressionReader.read(in) : in.group())
                    .set(Attribute.GENERATED, "VIRTUAL");
        } else {
            return false;
        }
        return true;
    }

    static boolean identity(Tokens in, Draft column) {
        if (in.in(Dialect.SQLSERVER) && in.accept("IDENTITY")) {
            column.set(Attribute.IDENTITY, "BY DEFAULT");
            if (in.is("(")) {
                List<String> numbers = in.list(in::restOfItem);
                column.set(Attribute.START, numbers.get(0))
                        .set(Attribute.INCREMENT, numbers.size() > 1 ? numbers.get(1) : "1");
            }
            return true;
        } else if (in.accept("GENERATED", "ALWAYS", "AS", "IDENTITY") || in.accept("GENERATED", "AS", "IDENTITY")) {
            column.set(Attribute.IDENTITY, "ALWAYS");
        } else if (in.accept("GENERATED", "BY", "DEFAULT", "ON", "NULL", "AS", "IDENTITY")) {
            column.set(Attribute.IDENTITY, "BY DEFAULT").add(Attribute.CLAUSES, "ON NULL");
        } else if (in.accept("GENERATED", "BY", "DEFAULT", "AS", "IDENTITY")) {
            column.set(Attribute.IDENTITY, "BY DEFAULT");
        } else {
            return false;
        }
        boolean enclosed = in.accept("(");
        Clauses.acceptAll(in, Place.SEQUENCE, column);
        if (enclosed) {
            in.closeList();
        }
        return true;
    }
}
