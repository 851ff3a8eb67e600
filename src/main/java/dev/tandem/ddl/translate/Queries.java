package dev.tandem.ddl.translate;

import dev.tandem.model.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What has to change, or cannot be said, in the clauses of one level of a query. */
final class Queries {
    private static final Pattern AGGREGATE = Pattern.compile("\\b(count|sum|avg|min|max)\\(");

    private Queries() {}

    static List<Term> adapt(List<Term> query, Dialect dialect) {
        if (dialect == Dialect.MYSQL) {
            requireFullGrouping(query);
        } else if (dialect == Dialect.ORACLE
                && has(query, "INTERSECT")
                && (has(query, "UNION") || has(query, "EXCEPT"))) {
            throw new Untranslatable("INTERSECT beside another set operator, which binds differently,");
        }
        return dialect == Dialect.SQLSERVER && has(query, "SELECT") ? withAliasesBehind(query) : query;
    }

    private static boolean has(List<Term> query, String keyword) {
        return query.contains(Term.syntax(keyword));
    }

    /** MySQL can select a column that follows from the grouped ones across a join, which PostgreSQL refuses. */
    private static void requireFullGrouping(List<Term> query) {
        int grouping = query.indexOf(Term.syntax("GROUP"));
        Set<Term> grouped = grouping < 0
                ? Set.of()
                : query.stream()
                        .skip(grouping)
                        .takeWhile(term -> !term.is("ORDER"))
                        .collect(Collectors.toSet());
        for (int i = 1; i < grouping && !query.get(i).is("FROM"); i++) {
            Term item = query.get(i);
            if (item.isValue()
                    && !query.get(i - 1).is("AS")
                    && !query.get(i - 1).isValue()
                    && item.text().contains("\"")
                    && !grouped.contains(item)
                    && !AGGREGATE.matcher(item.text()).find()) {
                throw new Untranslatable("a column that is neither grouped nor aggregated");
            }
        }
    }

    /** In SQL Server's select list, "a = b" names a column and compares nothing. */
    private static List<Term> withAliasesBehind(List<Term> query) {
        List<Term> result = new ArrayList<>(query);
        boolean selecting = false;
        for (int i = 0; i < result.size(); i++) {
            selecting = result.get(i).is("SELECT")
                    || (selecting && !result.get(i).is("FROM") && !result.get(i).is("WHERE"));
            if (selecting && result.get(i).is("=") && i + 1 < result.size()) {
                Term alias = result.get(i - 1);
                if (!alias.text().startsWith("\"")
                        || (i + 2 < result.size()
                                && !result.get(i + 2).is(",")
                                && !result.get(i + 2).is("FROM"))) {
                    throw new Untranslatable("this column of the form alias = expression");
                }
                result.set(i - 1, result.get(i + 1));
                result.set(i, Term.syntax("AS"));
                result.set(i + 1, alias);
            }
        }
        return result;
    }
}
