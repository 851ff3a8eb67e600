package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.TableName;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Node;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;

/** Debezium's MySQL and MariaDB connectors. */
record ShippedBinlog(boolean mariaDb) implements Shipped {
    /** The connector passes over compressed events, and needs each event's position in the file. */
    private static final Map<String, String> REQUIRED =
            Map.of("log_bin_compress", "OFF", "binlog_legacy_event_pos", "ON");

    private static final Map<String, String> MYSQL_TLS = Map.of(
            "disable", "disabled", "trust", "required", "verify-ca", "verify_ca", "verify-full", "verify_identity");

    @Override
    public String className() {
        return mariaDb
                ? "io.debezium.connector.mariadb.MariaDbConnector"
                : "io.debezium.connector.mysql.MySqlConnector";
    }

    @Override
    public List<Finding> check(Node node) {
        List<Finding> findings = new ArrayList<>();
        node.state().query("SHOW GLOBAL VARIABLES", row -> {
            String name = row.getString(1);
            String wanted = REQUIRED.get(name);
            if (wanted != null && !wanted.equalsIgnoreCase(row.getString(2))) {
                String sql = "SET GLOBAL " + name + " = " + wanted;
                findings.add(new Finding(
                        node.name(),
                        "BINLOG",
                        name + " is " + row.getString(2) + ", with which Debezium would miss changes",
                        "run " + sql + ", and keep that in the server's configuration",
                        List.of(sql)));
            }
        });
        node.state()
                .queryForList("""
                SELECT table_name FROM information_schema.tables WHERE table_schema = database() AND table_type IN ('SYSTEM VERSIONED', 'SEQUENCE')
                UNION SELECT table_name FROM information_schema.statistics JOIN information_schema.tables USING (table_schema, table_name)
                WHERE table_schema = database() AND index_type = 'HASH' AND engine <> 'MEMORY'""", String.class)
                .forEach(table -> findings.add(new Finding(
                        node.name(),
                        "BINLOG",
                        "table " + table
                                + " has hidden columns that Debezium cannot read: it is system-versioned or a sequence, or has a long unique key",
                        "remove capture: debezium from nodes." + node.name(),
                        List.of())));
        return findings;
    }

    @Override
    public Map<String, String> properties(Feed.Access access) {
        Map<String, String> properties = new HashMap<>(Map.of(
                // Two readers with one id would throw each other out.
                "database.server.id",
                Long.toString((1L << 31) + new SecureRandom().nextInt(Integer.MAX_VALUE)),
                "database.ssl.mode",
                mariaDb ? access.tls() : requireNonNull(MYSQL_TLS.get(access.tls())),
                "database.allowPublicKeyRetrieval",
                "true",
                // No value is read through this connection, and the driver does not know every server's name for its
                // zone.
                mariaDb ? "database.timezone" : "database.connectionTimeZone",
                mariaDb ? "disable" : "UTC",
                "table.include.list",
                "tandem\\.marker,tandem\\.heartbeat," + Engines.literal(access.database()) + "\\..*",
                "converters",
                "cells",
                "cells.type",
                BinlogCells.class.getName(),
                // Only this mode keeps zero dates.
                "time.precision.mode",
                "structured",
                // Its text is passed on all the same, and a table that it has changed no longer agrees with the job's
                // catalog.
                "schema.history.internal.skip.unparseable.ddl",
                "true",
                // It looks for a file, where the server goes by GTIDs and refuses by itself.
                "internal.log.position.check.enable",
                "false"));
        // The tag of the job's own DROP TABLE is a table that is not captured.
        properties.put("schema.history.internal.store.only.captured.tables.ddl", "false");
        properties.put("schema.history.internal.store.only.captured.databases.ddl", "false");
        return properties;
    }

    @Override
    public Map<String, Object> offsetAt(String place) {
        return Map.of("file", "", "pos", 4, "gtids", place);
    }

    @Override
    public String placeOf(Map<String, ?> offset) {
        return String.valueOf(offset.get("gtids"));
    }

    @Override
    public String transactionOf(Struct source) {
        return source.getString("gtid");
    }

    @Override
    public String transactionOf(String id) {
        return id;
    }

    @Override
    public TableName tableOf(Struct source) {
        return new TableName(source.getString("db"), source.getString("table"));
    }
}
