package dev.tandem.support;

import java.util.List;
import java.util.Locale;

/** A database product that the tests run. */
public enum Engine {
    POSTGRESQL,
    MYSQL,
    MARIADB;

    /** PG, MYSQL, MARIADB, or MY for either of the last two. */
    public static List<Engine> named(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "PG" -> List.of(POSTGRESQL);
            case "MY" -> List.of(MYSQL, MARIADB);
            default -> List.of(valueOf(name.toUpperCase(Locale.ROOT)));
        };
    }

    /** Whether the property {@code engines} asks for every pair, and not just for a sample. */
    public static boolean allPairs() {
        return System.getProperty("engines", "").equals("all");
    }

    /** Whether it asks for every variant and history that needs only PostgreSQL. */
    public static boolean allOfPostgresql() {
        return allPairs() || System.getProperty("engines", "").equals("postgresql");
    }

    /** A fresh database on the shared server of this product. */
    public Store create(boolean east) {
        return this == POSTGRESQL
                ? Database.create(east ? Servers.EAST : Servers.WEST)
                : MySqlDatabase.create(MySqlServer.shared(this, east));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
