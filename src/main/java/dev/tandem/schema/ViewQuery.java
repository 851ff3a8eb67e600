package dev.tandem.schema;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.ddl.translate.PostgresExpression;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a view's query reads, as far as the text that PostgreSQL or MySQL prints for it says. */
public final class ViewQuery {
    private static final Set<String> JOINS = Words.of("JOIN STRAIGHT_JOIN");
    private static final Set<String> AFTER_FROM =
            Words.of("WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET UNION EXCEPT INTERSECT");

    /** A table or view that is read; {@code offset} is where its name starts. */
    public record Read(TableName table, String alias, int offset) {}

    /** A column of a table. */
    public record Origin(Located table, String column) {}

    /** What stands between two parentheses. */
    private static final class Level {
        boolean isQuery;
        boolean inFrom;
    }

    private final String text;
    private final String schema;
    private final Dialect dialect;

    /** {@code schema} is where names without one are. */
    public ViewQuery(String text, String schema, Dialect dialect) {
        this.text = text;
        this.schema = schema;
        this.dialect = dialect;
    }

    public static ViewQuery of(Located view, Dialect dialect) {
        return new ViewQuery(view.object().text(Attribute.DEFINITION), view.schema(), dialect);
    }

    public List<Read> reads() {
        List<Read> reads = new ArrayList<>();
        Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));
        boolean tableComes = false;
        for (Tokens in = Tokens.of(text, dialect); !in.atEnd(); ) {
            Level level = levels.element();
            if (in.accept("(")) {
                levels.push(new Level());
                levels.element().inFrom = tableComes;
            } else if (in.accept("SELECT") || in.accept("WITH") || in.acceptAny(AFTER_FROM)) {
                level.isQuery = true;
                level.inFrom = false;
                tableComes = false;
            } else if (tableComes && in.peek().isName() && !in.is("ONLY") && !in.is("LATERAL")) {
                tableComes = false;
                read(in).ifPresent(reads::add);
            } else if (!in.accept("IS", "DISTINCT", "FROM") && !in.accept("NOT", "DISTINCT", "FROM")) {
                Token token = in.next();
                level.inFrom |= token.is("FROM") && level.isQuery;
                tableComes |= level.inFrom && (token.is("FROM") || token.is(",") || JOINS.contains(token.key()));
                if (token.is(")") && levels.size() > 1) {
                    levels.pop();
                }
            }
        }
        return reads;
    }

    private Optional<Read> read(Tokens in) {
        int offset = in.peek().offset();
        List<String> path = in.path();
        String name = path.get(path.size() - 1);
        // Both servers print an alias so that it cannot be taken for a keyword.
        Token next = in.peek();
        boolean aliased = next.kind() == Token.Kind.QUOTED_NAME
                || (dialect == Dialect.POSTGRESQL
                        && next.kind() == Token.Kind.WORD
                        && next.text().equals(next.text().toLowerCase(Locale.ROOT)));
        return in.is("(")
                ? Optional.empty()
                : Optional.of(new Read(
                        new TableName(path.size() > 1 ? path.get(0) : schema, name),
                        aliased ? next.value() : name,
                        offset));
    }

    /** The tables beneath a view, through any other views. */
    public static List<Located> tablesUnder(Located view, Catalog catalog, Dialect dialect) {
        return of(view, dialect).reads().stream()
                .flatMap(read -> catalog.find(read.table()).stream())
                .filter(read -> !read.equals(view))
                .flatMap(read ->
                        read.kind() == ObjectKind.VIEW ? tablesUnder(read, catalog, dialect).stream() : Stream.of(read))
                .distinct()
                .toList();
    }

    /** Every name and keyword in a definition and in those of the views beneath it, keywords in lower case. */
    public static Stream<String> words(Located view, Catalog catalog, Dialect dialect) {
        List<String> words = new ArrayList<>();
        for (Tokens in = Tokens.of(view.object().text(Attribute.DEFINITION), dialect); !in.atEnd(); ) {
            Token token = in.next();
            words.addAll(
                    token.kind() == Token.Kind.WORD
                            ? List.of(token.value(), token.value().toLowerCase(Locale.ROOT))
                            : token.isName() ? List.of(token.value()) : List.of());
        }
        return Stream.concat(
                words.stream(),
                of(view, dialect).reads().stream()
                        .flatMap(read -> catalog.find(read.table()).stream())
                        .filter(read -> read.kind() != ObjectKind.TABLE && !read.equals(view))
                        .flatMap(read -> words(read, catalog, dialect)));
    }

    /** By the name of a view's column, the table's column that it shows unchanged, for those that do. */
    public static Map<String, Origin> origins(Located view, Catalog catalog, Dialect dialect) {
        ViewQuery query = of(view, dialect);
        List<SchemaObject> columns = catalog.columns(view);
        List<String> items = query.items(Tokens.of(query.text, dialect));
        Map<String, Origin> origins = new LinkedHashMap<>();
        for (int place = 0; items.size() == columns.size() && place < items.size(); place++) {
            Tokens item = Tokens.of(items.get(place), dialect);
            List<String> path = item.peek().isName() ? item.path() : List.of();
            String shown = columns.get(place).name();
            query.reads().stream()
                    .filter(read -> !path.isEmpty() && (item.atEnd() || item.is("AS")))
                    .filter(read -> path.size() == 1 || read.alias().equals(path.get(path.size() - 2)))
                    .flatMap(read -> catalog.find(read.table()).stream())
                    .filter(read -> !read.equals(view))
                    .flatMap(read -> read.kind() == ObjectKind.VIEW
                            ? Stream.ofNullable(origins(read, catalog, dialect).get(path.get(path.size() - 1)))
                            : Stream.of(new Origin(read, path.get(path.size() - 1))))
                    .findFirst()
                    .ifPresent(origin -> origins.put(shown, origin));
        }
        return origins;
    }

    /** The select list, up to its FROM. */
    private List<String> items(Tokens in) {
        List<String> items = new ArrayList<>();
        for (boolean more = in.accept("SELECT"); more; more = in.accept(",")) {
            in.accept("DISTINCT");
            int start = in.place();
            while (!in.atItemEnd() && !in.is("FROM")) {
                in.skip();
            }
            items.add(in.textFrom(start));
        }
        return items;
    }

    /** Only takes a PostgreSQL query that selects from one table, perhaps under a condition. */
    public String inMySql() {
        List<Read> reads = reads();
        Tokens in = Tokens.of(text, dialect);
        boolean distinct = in.is("SELECT", "DISTINCT");
        List<String> items = items(in);
        boolean simple =
                !distinct && reads.size() == 1 && in.accept("FROM") && in.path().size() == 2;
        if (simple
                && in.peek().isName()
                && in.peek().value().equals(reads.get(0).alias())) {
            in.next();
        }
        String condition = in.accept("WHERE") ? in.rest() : "";
        if (!simple || !in.atEnd()) {
            throw new Untranslatable("a view that does more than select from one table");
        }
        UnaryOperator<String> translated = expression ->
                PostgresExpression.inMySql(unqualified(expression, reads.get(0).alias()));
        return items.stream().map(translated).collect(joining(", ", "SELECT ", " FROM "))
                + Names.quoted(reads.get(0).table().name(), Dialect.MYSQL)
                + (condition.isEmpty() ? "" : " WHERE " + translated.apply(condition));
    }

    /** Also without the name that it gives to its column. */
    private String unqualified(String expression, String alias) {
        StringJoiner words = new StringJoiner(" ");
        for (Tokens in = Tokens.of(expression, dialect); !in.atEnd() && !in.is("AS"); ) {
            Token token = in.next();
            if (!(token.isName() && token.value().equals(alias) && in.accept("."))) {
                words.add(token.text());
            }
        }
        return words.toString();
    }
}
