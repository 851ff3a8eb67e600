package dev.tandem.ddl.parse;

import dev.tandem.ddl.parse.Clauses.Place;
import dev.tandem.ddl.parse.Reading.Target;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what a statement is, and reads the short ones. */
final class StatementParser {
    private static final Map<String, ObjectKind> KINDS = Map.of(
            "TABLE",
            ObjectKind.TABLE,
            "TABLES",
            ObjectKind.TABLE,
            "INDEX",
            ObjectKind.INDEX,
            "VIEW",
            ObjectKind.VIEW,
            "SEQUENCE",
            ObjectKind.SEQUENCE);
    /** The most words that stand between a verb and the kind of object. */
    private static final int MOST_MODIFIERS = 6;

    private final Reading reading;
    private final Tokens in;
    private final Draft modifiers = new Draft(ObjectKind.TABLE, "");

    StatementParser(Reading reading) {
        this.reading = reading;
        this.in = reading.tokens();
    }

    /** Empty if the statement has given its events. */
    Optional<Statement.Other> read() {
        int start = in.place();
        Token verb = in.next();
        boolean teradata = in.in(Dialect.TERADATA);
        boolean understood = switch (verb.key()) {
            case "CREATE", "ALTER", "DROP" -> onObject(verb.key());
            case "REPLACE" -> teradata && onObject("REPLACE");
            case "CT" -> teradata && create(ObjectKind.TABLE);
            case "CV" -> teradata && create(ObjectKind.VIEW);
            case "TRUNCATE" -> truncate();
            case "RENAME" -> rename();
            case "COMMENT" -> comment();
            case "EXEC", "EXECUTE", "SP_RENAME" ->
                in.in(Dialect.SQLSERVER) && new ProcedureCallParser(reading).rename(start);
            default -> false;
        };
        if (!understood) {
            in.moveTo(start);
            return Optional.of(other(verb));
        } else if (!in.atEnd()) {
            throw in.expected(
                    "the statement's end, or a clause that " + in.dialect().label() + " has");
        }
        return Optional.empty();
    }

    private Statement.Other other(Token verb) {
        if (!verb.is("CREATE") && !verb.is("ALTER") && !verb.is("DROP")) {
            return OtherStatements.classify(in);
        }
        in.next();
        Clauses.acceptAll(in, Place.MODIFIER, modifiers);
        for (int ahead = 0; ahead < MOST_MODIFIERS; ahead++) {
            String word = in.peek(ahead).key();
            // A word that we do not know in front of TABLE may be a mistake, which must not pass for another kind of
            // object.
            if (KINDS.containsKey(word)) {
                break;
            } else if (OtherStatements.isObjectWord(word)) {
                return new Statement.Other(verb.key() + " " + word, word.equals("DATABASE") && !verb.is("DROP"));
            }
        }
        if (in.is("MATERIALIZED", "VIEW", "LOG")
                || in.is("JOIN", "INDEX")
                || in.is("HASH", "INDEX")
                || in.is("ERROR", "TABLE")
                || in.is("FULLTEXT", "INDEX", "ON")) {
            return new Statement.Other(
                    verb.key() + " " + in.peek().key() + " " + in.peek(1).key(), false);
        }
        throw in.expected("a kind of object, such as TABLE");
    }

    private boolean onObject(String verb) {
        Clauses.acceptAll(in, Place.MODIFIER, modifiers.flag(Attribute.REPLACES, verb.equals("REPLACE")));
        ObjectKind kind = kind();
        if (kind == null) {
            return false;
        }
        return switch (verb) {
            case "ALTER" -> alter(kind);
            case "DROP" -> drop(kind);
            default -> create(kind);
        };
    }

    private @Nullable ObjectKind kind() {
        if (!in.is("MATERIALIZED", "VIEW", "LOG", "ON") && in.accept("MATERIALIZED", "VIEW")) {
            return ObjectKind.MATERIALIZED_VIEW;
        }
        return KINDS.containsKey(in.peek().key()) ? KINDS.get(in.next().key()) : null;
    }

    private Target modified(Target target) {
        target.draft().attributes().putAll(modifiers.attributes());
        return target;
    }

    private boolean create(ObjectKind kind) {
        modifiers.flag(Attribute.CONCURRENTLY, kind == ObjectKind.INDEX && in.accept("CONCURRENTLY"));
        modifiers.flag(Attribute.CONDITIONAL, in.accept("IF", "NOT", "EXISTS"));
        if (kind == ObjectKind.INDEX) {
            createIndex();
            return true;
        }
        Target object = modified(reading.target(kind));
        if (kind == ObjectKind.TABLE) {
            object.draft()
                    .flag(
                            Attribute.TEMPORARY,
                            in.in(Dialect.SQLSERVER) && object.draft().name().startsWith("#"));
            new CreateTableParser(reading, object).read();
        } else if (kind == ObjectKind.SEQUENCE) {
            Clauses.acceptAll(in, Place.SEQUENCE, reading.emit(Action.CREATE, object));
        } else {
            view(reading.emit(Action.CREATE, object));
        }
        return true;
    }

    private void createIndex() {
        boolean teradata = in.in(Dialect.TERADATA);
        List<String> path = in.is("ON") || in.is("(") || (teradata && in.is("ALL")) ? List.of("") : in.path();
        Draft index = modified(reading.target(ObjectKind.INDEX, path)).draft();
        if (teradata) {
            Clauses.acceptAll(in, Place.INDEX, index);
            int start = in.place();
            index.set(Attribute.KEY, in.list(in::name));
            Clauses.acceptAll(in, Place.INDEX, index);
            index.set(Attribute.DEFINITION, in.textFrom(start));
            in.expect("ON");
            reading.emit(Action.CREATE, table(), index);
            return;
        }
        if (!in.is("ON")) {
            Clauses.acceptAll(in, Place.INDEX, index);
        }
        in.expect("ON");
        new KeyParser(reading, table()).indexBody(index);
    }

    private Target table() {
        boolean only = in.in(Dialect.POSTGRESQL) && in.accept("ONLY");
        Target table = reading.target(ObjectKind.TABLE);
        table.draft().flag(Attribute.RECURSIVE, in.in(Dialect.POSTGRESQL) && !only);
        in.accept("*");
        return table;
    }

    private void view(Draft view) {
        if (in.is("(")) {
            view.set(Attribute.COLUMN_NAMES, in.list(in::name));
        }
        Clauses.acceptAll(in, Place.VIEW, view);
        if (view.kind() == ObjectKind.MATERIALIZED_VIEW) {
            boolean more = true;
            while (more) {
                more = Clauses.accept(in, Place.TABLE, view) || Clauses.accept(in, Place.VIEW, view);
            }
        }
        in.expect("AS");
        view.set(Attribute.DEFINITION, query(in));
    }

    static String query(Tokens in) {
        if (in.atItemEnd()) {
            throw in.expected("a query");
        }
        return in.rest();
    }

    private boolean alter(ObjectKind kind) {
        boolean conditional = in.accept("IF", "EXISTS");
        Target object = kind == ObjectKind.TABLE ? table() : reading.target(kind);
        modified(object).draft().flag(Attribute.CONDITIONAL, conditional);
        if (kind == ObjectKind.VIEW && (in.in(Dialect.MYSQL) || in.in(Dialect.SQLSERVER))) {
            view(reading.emit(Action.ALTER, object));
        } else if (kind.isRelation()) {
            new AlterTableParser(reading, object).read();
        } else if (in.accept("RENAME", "TO")) {
            reading.rename(object, newName(reading, object));
        } else if (in.accept("SET", "SCHEMA")) {
            reading.rename(object, new Target(in.name(), object.fresh().draft()));
        } else {
            Draft draft = kind == ObjectKind.INDEX && in.accept("ON")
                    ? reading.emit(Action.ALTER, table(), object.draft())
                    : reading.emit(Action.ALTER, object);
            if (!Clauses.acceptAll(in, kind == ObjectKind.INDEX ? Place.ALTER_INDEX : Place.SEQUENCE, draft)) {
                throw in.expected("a change that " + in.dialect().label() + " has");
            }
        }
        return true;
    }

    /** Only MySQL and Teradata move an object when its new name has no schema. */
    static Target newName(Reading reading, Target old) {
        List<String> path = reading.tokens().path();
        Target named = reading.target(old.draft().kind(), path);
        boolean moves = path.size() > 1
                || reading.tokens().in(Dialect.MYSQL)
                || reading.tokens().in(Dialect.TERADATA);
        named.draft().flag(Attribute.CONDITIONAL, old.draft().states(Attribute.CONDITIONAL));
        return moves ? named : new Target(old.schema(), named.draft());
    }

    private boolean drop(ObjectKind kind) {
        modifiers.flag(Attribute.CONCURRENTLY, kind == ObjectKind.INDEX && in.accept("CONCURRENTLY"));
        modifiers.flag(Attribute.CONDITIONAL, in.accept("IF", "EXISTS"));
        List<Draft> dropped = new ArrayList<>();
        do {
            dropped.add(kind == ObjectKind.INDEX ? dropIndex() : reading.emit(Action.DROP, reading.target(kind)));
            Clauses.acceptAll(in, Place.DROP, modifiers);
        } while (in.accept(","));
        dropped.forEach(draft -> draft.attributes().putAll(modifiers.attributes()));
        return true;
    }

    private Draft dropIndex() {
        List<String> path = in.is("(") ? List.of("") : in.path();
        Target index = reading.target(ObjectKind.INDEX, path);
        if (in.in(Dialect.TERADATA) && in.is("(")) {
            index.draft().set(Attribute.KEY, in.list(in::name));
        }
        if (in.accept("ON")) {
            return reading.emit(Action.DROP, table(), index.draft());
        } else if (in.in(Dialect.SQLSERVER) && path.size() > 1) {
            return reading.emit(
                    Action.DROP, reading.target(ObjectKind.TABLE, path.subList(0, path.size() - 1)), index.draft());
        }
        return reading.emit(Action.DROP, index);
    }

    private boolean truncate() {
        in.accept("TABLE");
        List<Draft> emptied = new ArrayList<>();
        do {
            emptied.add(reading.emit(Action.TRUNCATE, table()));
        } while (in.accept(","));
        Clauses.acceptAll(in, Place.DROP, modifiers);
        emptied.forEach(draft -> draft.attributes().putAll(modifiers.attributes()));
        return true;
    }

    private boolean rename() {
        ObjectKind kind = in.in(Dialect.ORACLE) ? ObjectKind.TABLE : kind();
        if (kind == null) {
            return false;
        }
        boolean conditional = in.accept("IF", "EXISTS");
        do {
            Target old = reading.target(kind);
            old.draft().flag(Attribute.CONDITIONAL, conditional);
            if (!in.accept("AS")) {
                in.expect("TO");
            }
            reading.rename(old, newName(reading, old));
        } while (in.accept(","));
        return true;
    }

    private boolean comment() {
        in.accept("ON");
        boolean column = in.accept("COLUMN");
        ObjectKind kind = column ? ObjectKind.COLUMN : kind();
        if (kind == null) {
            return false;
        }
        List<String> path = in.path();
        if (column && path.size() < 2) {
            throw in.expected("a dot and the column's name");
        }
        Draft draft = column
                ? reading.emit(
                        Action.ALTER,
                        reading.target(ObjectKind.TABLE, path.subList(0, path.size() - 1)),
                        new Draft(kind, path.get(path.size() - 1)))
                : reading.emit(Action.ALTER, reading.target(kind, path));
        if (!in.accept("IS")) {
            in.accept("AS");
        }
        if (in.peek().kind() != Token.Kind.STRING && !in.is("NULL")) {
            throw in.expected("the comment as a string");
        }
        StringBuilder text = new StringBuilder();
        while (in.peek().kind() == Token.Kind.STRING) {
            text.append(in.next().value());
        }
        in.accept("NULL");
        draft.set(Attribute.COMMENT, text.isEmpty() ? List.of() : List.of(text.toString()));
        return true;
    }
}
