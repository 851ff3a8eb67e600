package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.translate.MySqlMeaning;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyPart;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text that defines a column, a key or a view. */
final class DefinitionSql {
    /** Says everything as it is given. */
    static final DefinitionSql LITERAL = new DefinitionSql(collation -> collation, false, false);

    private static final Map<String, String> MARIADB_TYPES =
            Map.of("uuid", "char(36)", "inet4", "varchar(15)", "inet6", "varchar(45)");
    private static final Pattern NOW = Pattern.compile("(?i)(current_timestamp|now|localtime\\w*)(\\(\\d?\\))?");
    private static final Pattern JSON_PATH =
            Pattern.compile("(`[^`]+`|\\w+) ?(->>?) ?((?:_\\w+)?['\"][^'\"]*(?:\"[^']*)?['\"])");

    private final UnaryOperator<String> collations;
    private final boolean forMySql;
    private final boolean forMariaDb;

    /** Says what the other product has given in this server's words. */
    DefinitionSql(Server server) {
        this(server::nearest, !server.isMariaDb(), server.isMariaDb());
    }

    private DefinitionSql(UnaryOperator<String> collations, boolean forMySql, boolean forMariaDb) {
        this.forMariaDb = forMariaDb;
        this.collations = collations;
        this.forMySql = forMySql;
    }

    boolean takes(String option) {
        return !(forMySql && option.matches("(?i)`?(PAGE_|TRANSACTIONAL|ENCRYPTED|ENCRYPTION_KEY|WITH SYSTEM).*"))
                && !(forMariaDb
                        && option.matches(
                                "(?i)(ENCRYPTION ?=? ?'N'|COMPRESSION\\b|AUTOEXTEND|SECONDARY_|ENGINE_ATTRIBUTE).*"));
    }

    /** MySQL renames no column that an expression names, and wants each check's name once in a database. */
    boolean isForMySql() {
        return forMySql;
    }

    static boolean hasComputedDefault(SchemaObject column) {
        String value = column.text(Attribute.DEFAULT).replaceFirst("(?s)^\\((.*)\\)$", "$1");
        return !value.isEmpty()
                && !MySqlMeaning.isLiteral(value)
                && !NOW.matcher(value).matches();
    }

    /** MariaDB has no operators for JSON. */
    private String generated(SchemaObject column) {
        String expression = column.text(Attribute.GENERATED_AS);
        return expression.isEmpty()
                ? ""
                : " GENERATED ALWAYS AS ("
                        + (!forMariaDb
                                ? expression
                                : JSON_PATH
                                        .matcher(expression)
                                        .replaceAll(path -> path.group(2).equals("->")
                                                ? "json_extract($1, $3)"
                                                : "json_unquote(json_extract($1, $3))"))
                        + ") " + column.text(Attribute.GENERATED);
    }

    String type(SchemaObject column) {
        String type = column.text(Attribute.TYPE);
        return forMySql ? MARIADB_TYPES.getOrDefault(type, type) : type;
    }

    /** Unlike MariaDB, MySQL wants parentheses around an expression, and around any default of a long type. */
    private String defaultOf(SchemaObject column) {
        String value = column.text(Attribute.DEFAULT);
        boolean bare = !forMySql
                || value.startsWith("(")
                || (!hasComputedDefault(column) && !type(column).matches("\\w*(text|blob)|json"));
        return value.isEmpty() ? "" : " DEFAULT " + (bare ? value : "(" + value + ")");
    }

    private static String clause(SchemaObject object, Attribute attribute, String before, String after) {
        return object.has(attribute) ? before + object.text(attribute) + after : "";
    }

    private static String remarks(SchemaObject object) {
        return (object.has(Attribute.COMMENT) ? " COMMENT " + Quote.text(object.text(Attribute.COMMENT)) : "")
                + Stream.concat(object.list(Attribute.PHYSICAL).stream(), object.list(Attribute.CLAUSES).stream())
                        .map(clause -> " " + clause)
                        .collect(joining());
    }

    String collation(SchemaObject object) {
        String collation = collations.apply(object.text(Attribute.COLLATION));
        return collation.isEmpty()
                ? ""
                : "CHARACTER SET " + Quote.name(Server.characterSetOf(collation)) + " COLLATE " + Quote.name(collation);
    }

    String column(SchemaObject column, SchemaObject table) {
        boolean ownCollation = Completion.isText(column)
                && column.has(Attribute.COLLATION)
                && (column.has(Attribute.CHARACTER_SET)
                        || !collations
                                .apply(column.text(Attribute.COLLATION))
                                .equals(collations.apply(table.text(Attribute.COLLATION))));
        boolean generated = column.has(Attribute.GENERATED_AS);
        return Quote.name(column.name()) + " "
                + (forMariaDb && column.has(Attribute.SPELLING)
                        ? type(column).replaceFirst("^\\w*int(?!\\()", "$0(" + column.text(Attribute.SPELLING) + ")")
                        : type(column))
                + (ownCollation ? " " + collation(column) : "")
                + generated(column)
                + (column.has(Attribute.NOT_NULL) && !(generated && forMariaDb)
                        ? " NOT NULL"
                        : column.text(Attribute.TYPE).startsWith("timestamp") && !generated ? " NULL" : "")
                + defaultOf(column)
                + clause(column, Attribute.ON_UPDATE, " ON UPDATE ", "")
                + (column.has(Attribute.IDENTITY) ? " AUTO_INCREMENT" : "")
                + remarks(column);
    }

    static String key(SchemaObject key) {
        String name = key.name().isEmpty() ? "" : Quote.name(key.name()) + " ";
        return switch (key.kind()) {
                    case PRIMARY_KEY -> essence(key);
                    case UNIQUE_KEY -> "UNIQUE KEY " + name + parts(key);
                    case INDEX -> clause(key, Attribute.METHOD, "", " ") + "KEY " + name + parts(key);
                    case FOREIGN_KEY -> "CONSTRAINT " + name + foreignKey(key, action -> true);
                    default -> "CONSTRAINT " + name + essence(key);
                }
                + remarks(key);
    }

    /** What makes two keys the same, whatever they are called. */
    static String essence(SchemaObject key) {
        return switch (key.kind()) {
            case PRIMARY_KEY -> "PRIMARY KEY " + parts(key);
            case UNIQUE_KEY -> "UNIQUE " + parts(key);
            case INDEX -> clause(key, Attribute.METHOD, "", " ") + parts(key);
            case FOREIGN_KEY -> foreignKey(key, action -> !action.equals("RESTRICT") && !action.equals("NO ACTION"));
            default -> "CHECK (" + key.text(Attribute.CONDITION) + ")";
        };
    }

    private static String parts(SchemaObject key) {
        return KeyPart.of(key).stream()
                .map(part -> (part.column().isEmpty() ? part.expression() : Quote.name(part.column()))
                        + (part.prefix().isEmpty() ? "" : "(" + part.prefix() + ")")
                        + (part.order().isEmpty() ? "" : " " + part.order()))
                .collect(joining(", ", "(", ")"));
    }

    /** The table that a foreign key refers to. */
    static String parent(SchemaObject key) {
        List<String> parent = key.list(Attribute.REFERENCES);
        return (parent.get(0).startsWith(Qualifier.ELSEWHERE)
                        ? Quote.name(parent.get(0).substring(Qualifier.ELSEWHERE.length())) + "."
                        : "")
                + Quote.name(parent.get(1));
    }

    private static String foreignKey(SchemaObject key, Predicate<String> shown) {
        return "FOREIGN KEY " + parts(key) + " REFERENCES " + parent(key) + " "
                + Quote.names(key.list(Attribute.REFERENCED_KEY))
                + (shown.test(key.text(Attribute.ON_DELETE)) ? clause(key, Attribute.ON_DELETE, " ON DELETE ", "") : "")
                + (shown.test(key.text(Attribute.ON_UPDATE))
                        ? clause(key, Attribute.ON_UPDATE, " ON UPDATE ", "")
                        : "");
    }

    /** It runs with its caller's rights, since its definer here would be the job's user. The server logs a view's query as written, and nothing else. */
    static String view(SchemaObject view, String comment) {
        return "CREATE OR REPLACE SQL SECURITY INVOKER VIEW " + Quote.name(view.name())
                + (view.has(Attribute.COLUMN_NAMES) ? " " + Quote.names(view.list(Attribute.COLUMN_NAMES)) : "")
                + " AS "
                + view.text(Attribute.DEFINITION).replaceFirst("(?i)\\b(SELECT|WITH|VALUES|TABLE)\\b", "$0" + comment);
    }
}
