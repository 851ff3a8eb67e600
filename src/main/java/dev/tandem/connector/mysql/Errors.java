package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DatabaseException.Kind;
import java.sql.SQLException;
import java.util.Set;

/** Sorts the driver's errors by their numbers, and words them without row values. */
final class Errors {
    static final int NO_DATABASE = 1049;
    static final int NO_TABLE = 1146;
    static final int NO_COLUMN = 1054;
    static final int TABLE_CHANGED = 1412;
    static final Set<Integer> FOREIGN_KEY_IN_THE_WAY = Set.of(1025, 1832, 1833, 3780);

    private static final Set<Integer> CONTENTION = Set.of(1205, 1213, 3572);
    private static final Set<Integer> UNAVAILABLE = Set.of(
            1021, 1030, 1037, 1038, 1040, 1041, 1047, 1053, 1114, 1180, 1197, 1203, 1226, 1290, 1317, 1598, 1792, 1836,
            1927, 3100, 3101, 4031);
    private static final Set<Integer> DATA =
            Set.of(1138, 1265, 1364, 1366, 1416, 1526, 1644, 3140, 3157, 3643, 3751, 3819, 3903, 3907, 4025);

    private Errors() {}

    static int number(DatabaseException error) {
        return error.getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
    }

    static DatabaseException ofStatement(String node, SQLException error) {
        String state = requireNonNullElse(error.getSQLState(), "08000");
        int number = error.getErrorCode();
        Kind kind = CONTENTION.contains(number)
                ? Kind.CONTENTION
                : UNAVAILABLE.contains(number) || number <= 0 || state.startsWith("08")
                        ? Kind.UNAVAILABLE
                        : DATA.contains(number) || state.startsWith("22") || state.startsWith("23")
                                ? Kind.DATA
                                : Kind.STRUCTURE;
        String text = text(error)
                .replaceAll("(?s)(entry|value:?) '.*'( for (key|column)|$)", "$1 '...'$2")
                .replaceAll("(?s)(partition for value|; check the manual).*", "$1");
        return new DatabaseException(kind, "DATABASE_ERROR", node, text + " (error " + number + ")", error);
    }

    /** For what the server would accept and change, or cannot be sent at all. */
    static DatabaseException unfit(String node, String reason) {
        return new DatabaseException(Kind.DATA, "DATABASE_ERROR", node, reason, new SQLException(reason, "22000"));
    }

    static DatabaseException ofLogin(String node, String address, SQLException error) {
        String settings = "nodes." + node;
        return switch (error.getErrorCode()) {
            case 1044, 1045, 1130, 1698, 3118 ->
                login(
                        "LOGIN_FAILED",
                        node,
                        text(error) + "; check " + settings + ".user, its rights and " + settings + ".password",
                        error);
            case NO_DATABASE ->
                login("NO_DATABASE", node, text(error) + "; create it, or correct " + settings + ".url", error);
            default ->
                login(
                        "UNREACHABLE",
                        node,
                        "cannot connect to " + address + " (" + text(error) + "); check the host and port in "
                                + settings + ".url, and that the server is up",
                        error);
        };
    }

    private static DatabaseException login(String code, String node, String text, SQLException error) {
        return new DatabaseException(Kind.UNAVAILABLE, code, node, text, error);
    }

    private static String text(SQLException error) {
        return String.valueOf(error.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", "");
    }
}
