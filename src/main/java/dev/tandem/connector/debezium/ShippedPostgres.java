package dev.tandem.connector.debezium;

import dev.tandem.config.NodeSettings;
import dev.tandem.model.TableName;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Debezium's PostgreSQL connector, on the job's own slot and publication. */
record ShippedPostgres(NodeSettings node) implements Shipped {
    @Override
    public String className() {
        return "io.debezium.connector.postgresql.PostgresConnector";
    }

    @Override
    public List<Finding> check(Node own) {
        return List.of();
    }

    @Override
    public Map<String, String> properties(Feed.Access access) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "database.dbname",
                access.database(),
                "database.connection.factory.class",
                PostgresConnections.class.getName(),
                "database." + PostgresConnections.URL,
                node.url(),
                "database." + PostgresConnections.SESSION,
                access.session(),
                "converters",
                "cells",
                "cells.type",
                PostgresCells.class.getName(),
                "include.unknown.datatypes",
                "true",
                "message.prefix.include.list",
                "tandem .*"));
        properties.putAll(Map.of(
                "plugin.name", "pgoutput",
                "slot.name", access.slot(),
                "slot.max.retries", "10",
                "slot.retry.delay.ms", "200",
                "publication.name", access.slot(),
                "publication.autocreate.mode", "disabled",
                "lsn.flush.mode", "connector",
                "status.update.interval.ms", "1000"));
        return properties;
    }

    /** Without {@code lsn_proc} the connector starts at once, where it would otherwise search the log and could skip a part. */
    @Override
    public Map<String, Object> offsetAt(String place) {
        return Map.of("lsn", Long.valueOf(place), "lsn_commit", Long.valueOf(place));
    }

    @Override
    public String placeOf(Map<String, ?> offset) {
        return String.valueOf(offset.get("lsn_commit"));
    }

    @Override
    public @Nullable String transactionOf(Struct source) {
        Long id = source.getInt64("txId");
        return id == null ? null : id.toString();
    }

    @Override
    public String transactionOf(String id) {
        return id.substring(0, id.indexOf(':'));
    }

    @Override
    public TableName tableOf(Struct source) {
        return new TableName(source.getString("schema"), source.getString("table"));
    }
}
