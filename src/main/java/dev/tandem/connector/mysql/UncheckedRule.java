package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.RowWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A foreign key, which our sessions have turned off. */
final class UncheckedRule implements RowWriter.Rule {
    /** Gives the conditions that some columns have one of some values. */
    interface Among {
        Stream<String> of(List<Optional<Codec>> columns, List<Row> values);
    }

    private final Link link;
    private final TargetTable table;
    private final Definition holder;
    private final SchemaObject key;
    private final Among among;

    private UncheckedRule(Link link, TargetTable table, Definition holder, SchemaObject key, Among among) {
        this.link = link;
        this.table = table;
        this.holder = holder;
        this.key = key;
        this.among = among;
    }

    /** The table, and those that refer to it. */
    static Set<String> neighbours(Link link, String table) {
        Set<String> names = new LinkedHashSet<>(List.of(table));
        names.addAll(link.texts(
                "SELECT table_name FROM information_schema.referential_constraints WHERE constraint_schema = database() AND referenced_table_name = ?",
                table));
        return names;
    }

    static List<RowWriter.Rule> of(MySqlSession session, TargetTable table, Among among) {
        List<RowWriter.Rule> rules = new ArrayList<>();
        for (String name :
                neighbours(session.channel().link(), table.definition().name())) {
            session.catalog()
                    .find(name)
                    .ifPresent(holder -> holder.ofKind(ObjectKind.FOREIGN_KEY).stream()
                            .map(key -> new UncheckedRule(session.link(), table, holder, key, among))
                            .filter(rule -> rule.isChild() || rule.isParent())
                            .forEach(rules::add));
        }
        return rules;
    }

    private boolean isChild() {
        return holder.name().equals(table.definition().name());
    }

    private boolean isParent() {
        return key.list(Attribute.REFERENCES)
                .equals(List.of(Server.SCHEMA, table.definition().name()));
    }

    @Override
    public String name() {
        return key.name();
    }

    @Override
    public List<TableName> partners() {
        List<String> parent = key.list(Attribute.REFERENCES);
        return List.of(isChild() ? new TableName(parent.get(0), parent.get(1)) : holder.tableName());
    }

    @Override
    public boolean isBrokenBy(List<Row> written, List<Row> deletedKeys) {
        return (isChild() && hasOrphans(written, table.shape().columnNames(), key.list(Attribute.KEY)))
                || (isParent()
                        && hasOrphans(deletedKeys, table.shape().keyNames(), key.list(Attribute.REFERENCED_KEY)));
    }

    /** Among the children that have the values which these rows have in the named cells. */
    private boolean hasOrphans(List<Row> rows, List<String> cells, List<String> named) {
        if (rows.isEmpty() || !cells.containsAll(named)) {
            return !rows.isEmpty() && isBroken();
        }
        int[] places = named.stream().mapToInt(cells::indexOf).toArray();
        return among.of(
                        key.list(Attribute.KEY).stream()
                                .map(name ->
                                        holder.part(ObjectKind.COLUMN, name).map(Codec::new))
                                .toList(),
                        rows.stream().map(row -> row.project(places)).distinct().toList())
                .anyMatch(this::hasOrphans);
    }

    @Override
    public boolean isBroken() {
        return hasOrphans("true");
    }

    private boolean hasOrphans(String condition) {
        List<String> own = key.list(Attribute.KEY).stream()
                .map(name -> "c." + Quote.name(name))
                .toList();
        String matched = IntStream.range(0, own.size())
                .mapToObj(i ->
                        "p." + Quote.name(key.list(Attribute.REFERENCED_KEY).get(i)) + " = " + own.get(i))
                .collect(joining(" AND "));
        return !link.texts("SELECT 1 FROM " + Quote.name(holder.name()) + " c WHERE " + condition
                        + own.stream()
                                .map(column -> " AND " + column + " IS NOT NULL")
                                .collect(joining()) + " AND NOT EXISTS (SELECT 1 FROM " + DefinitionSql.parent(key)
                        + " p WHERE " + matched + ") LIMIT 1")
                .isEmpty();
    }
}
