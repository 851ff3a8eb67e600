package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.TableName;
import dev.tandem.spi.Sequences;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** AUTO_INCREMENT counters. Each moves past the keys that its table is given, and the server's settings keep the nodes apart. */
record MySqlCounters(MySqlSession session) implements Sequences {
    @Override
    public Map<TableName, Long> ofTables(List<TableName> tables) {
        Map<TableName, Long> values = new HashMap<>();
        session.channel()
                .link()
                .jdbc()
                .query(
                        "SELECT table_name, auto_increment - 1 FROM information_schema.tables WHERE table_schema = database() AND auto_increment <= "
                                + Long.MAX_VALUE,
                        row -> {
                            values.put(new TableName(Server.SCHEMA, row.getString(1)), row.getLong(2));
                        });
        values.keySet().retainAll(Set.copyOf(tables));
        return values;
    }

    @Override
    public void advanceTables(Map<TableName, Long> values) {
        ofTables(List.copyOf(values.keySet())).forEach((table, own) -> {
            long wanted = requireNonNull(values.get(table));
            if (wanted > own) {
                session.channel().run("ALTER TABLE " + Quote.name(table.name()) + " AUTO_INCREMENT = " + (wanted + 1));
            }
        });
    }
}
