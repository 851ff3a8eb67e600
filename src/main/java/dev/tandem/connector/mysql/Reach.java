package dev.tandem.connector.mysql;

import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of the job's tables a write can change on the side: through foreign keys, views, triggers and routines. It holds until the next DDL. */
final class Reach {
    /** A foreign key. Of a table in another database only the name is known. */
    private record Referrer(TableName child, List<String> referredColumns, boolean acts) {}

    private final MySqlNode node;
    private final Server server;
    private final Map<String, Definition> tables;
    private final Map<TableName, List<Referrer>> referrers = new HashMap<>();

    Reach(MySqlNode node, Map<String, Definition> tables) {
        this.node = node;
        this.server = node.server();
        this.tables = tables;
        for (Definition table : tables.values()) {
            for (SchemaObject key : table.ofKind(ObjectKind.FOREIGN_KEY)) {
                add(
                        new TableName(
                                key.list(Attribute.REFERENCES).get(0),
                                key.list(Attribute.REFERENCES).get(1)),
                        new Referrer(
                                table.tableName(),
                                key.list(Attribute.REFERENCED_KEY),
                                acts(key.text(Attribute.ON_DELETE) + key.text(Attribute.ON_UPDATE))));
            }
        }
    }

    private static boolean acts(String actions) {
        return actions.contains("CASCADE") || actions.contains("SET NULL");
    }

    private void add(TableName parent, Referrer referrer) {
        boolean isNew = !referrers.containsKey(parent);
        referrers.computeIfAbsent(parent, name -> new ArrayList<>()).add(referrer);
        if (isNew && parent.schema().startsWith(Qualifier.ELSEWHERE)) {
            node.control()
                    .jdbc()
                    .query(
                            """
                    SELECT k.referenced_table_schema, k.referenced_table_name, k.referenced_column_name, concat(r.delete_rule, r.update_rule)
                    FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r USING (constraint_schema, constraint_name)
                    WHERE k.table_schema = ? AND k.table_name = ? AND k.referenced_table_name IS NOT NULL""",
                            (row, number) -> Map.entry(
                                    new TableName(Qualifier.schemaOf(row.getString(1), server), row.getString(2)),
                                    new Referrer(parent, List.of(row.getString(3)), acts(row.getString(4)))),
                            parent.schema().substring(Qualifier.ELSEWHERE.length()),
                            parent.name())
                    .forEach(found -> add(found.getKey(), found.getValue()));
        }
    }

    private Stream<Referrer> referrers(TableName parent) {
        return referrers.getOrDefault(parent, List.of()).stream();
    }

    private Stream<Definition> ours(Stream<TableName> names) {
        return names.filter(name -> name.schema().equals(Server.SCHEMA))
                .flatMap(name -> Stream.ofNullable(tables.get(name.name())));
    }

    private static Set<String> ids(Stream<Definition> tables) {
        return tables.filter(table -> table.isSelected() && table.table().holdsRows())
                .map(Definition::id)
                .collect(Collectors.toSet());
    }

    Set<String> all() {
        return ids(tables.values().stream());
    }

    Stream<Definition> children(TableName parent) {
        return ours(referrers(parent).map(Referrer::child));
    }

    /** The columns that foreign keys with actions refer to. */
    Set<String> referredColumns(TableName parent) {
        return referrers(parent)
                .filter(Referrer::acts)
                .flatMap(found -> found.referredColumns().stream())
                .collect(Collectors.toSet());
    }

    /** The ids of the job's tables that a change to this one can reach by foreign keys. */
    Set<String> descendants(TableName parent) {
        Set<TableName> reached = new HashSet<>();
        Deque<TableName> open = new ArrayDeque<>(List.of(parent));
        while (!open.isEmpty()) {
            referrers(open.poll())
                    .filter(Referrer::acts)
                    .map(Referrer::child)
                    .filter(reached::add)
                    .forEach(open::add);
        }
        return ids(ours(reached.stream()));
    }

    /** The ids of the job's tables that a statement may have written to. With a stored routine in play, that is all of them. */
    Set<String> writtenBy(Query query) {
        List<Trigger> triggers = Trigger.everywhere(node.control());
        Set<TableName> routines = Set.copyOf(node.control()
                .jdbc()
                .query(
                        "SELECT routine_schema, lower(routine_name) FROM information_schema.routines WHERE routine_schema <> 'sys'",
                        (row, number) ->
                                new TableName(Qualifier.schemaOf(row.getString(1), server), row.getString(2))));
        Set<TableName> reached = new HashSet<>();
        Deque<TableName> open =
                new ArrayDeque<>(mentioned(query.sql(), Qualifier.schemaOf(query.database(), server), routines, true));
        for (TableName name = open.poll(); name != null; name = open.poll()) {
            TableName table = name;
            if (isRoutine(table, routines)) {
                return all();
            } else if (reached.add(table)) {
                ours(Stream.of(table))
                        .forEach(view -> open.addAll(
                                mentioned(view.table().text(Attribute.DEFINITION), Server.SCHEMA, routines, false)));
                triggers.stream()
                        .filter(trigger -> table.equals(
                                new TableName(Qualifier.schemaOf(trigger.database(), server), trigger.table())))
                        .forEach(trigger -> open.addAll(mentioned(trigger.body(), table.schema(), routines, false)));
            }
        }
        return Stream.concat(
                        ids(ours(reached.stream())).stream(),
                        reached.stream().flatMap(table -> descendants(table).stream()))
                .collect(Collectors.toSet());
    }

    private static boolean isRoutine(TableName name, Set<TableName> routines) {
        return routines.contains(new TableName(name.schema(), name.name().toLowerCase(Locale.ROOT)));
    }

    /** Every name that could be a table's or a routine's. Of the tables in an INSERT, only the first is written to. */
    private List<TableName> mentioned(String sql, String schema, Set<TableName> routines, boolean isOneStatement) {
        List<TableName> names = new ArrayList<>();
        try {
            Tokens in = Tokens.of(sql, Dialect.MYSQL);
            boolean inserts = isOneStatement && (in.is("INSERT") || in.is("REPLACE"));
            boolean onlyRead = false;
            while (!in.atEnd()) {
                Token token = in.next();
                onlyRead |= inserts && (token.is("(") || token.is("SELECT") || token.is("VALUES") || token.is("SET"));
                TableName name = token.isName() && in.peek(1).isName() && in.accept(".")
                        ? new TableName(Qualifier.schemaOf(token.value(), server), server.folded(in.name()))
                        : new TableName(schema, server.folded(token.value()));
                if (token.isName() && (!onlyRead || isRoutine(name, routines))) {
                    names.add(name);
                }
            }
        } catch (SyntaxException e) {
            tables.values().forEach(table -> names.add(table.tableName()));
        }
        return names;
    }
}
