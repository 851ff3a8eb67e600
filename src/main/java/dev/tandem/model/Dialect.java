package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/** A flavour of SQL. */
public enum Dialect {
    /** MySQL and MariaDB. */
    MYSQL,
    ORACLE,
    POSTGRESQL,
    SQLSERVER,
    TERADATA,
    /** Only written: no script is read in it. */
    HIVE;

    public static List<Dialect> ofScripts() {
        return List.of(MYSQL, ORACLE, POSTGRESQL, SQLSERVER, TERADATA);
    }

    public static Dialect named(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "")) {
            case "mysql", "mariadb" -> MYSQL;
            case "oracle" -> ORACLE;
            case "postgresql", "postgres" -> POSTGRESQL;
            case "sqlserver", "mssql" -> SQLSERVER;
            case "teradata" -> TERADATA;
            default ->
                throw TandemException.refused(
                        "BAD_REQUEST",
                        name + " is no dialect; use mysql, mariadb, oracle, postgresql, sqlserver or teradata");
        };
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
