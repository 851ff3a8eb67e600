package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DatabaseException.Kind;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.util.PSQLException;

/** Sorts the driver's errors by SQLSTATE, and words them without row values. */
final class Errors {
    static final String NO_PRIVILEGE = "42501";
    static final String BAD_PARAMETER = "22023";
    static final String TOO_LARGE = "54000";

    private static final Set<String> CONTENTION = Set.of("55P03", "40P01", "40001");
    private static final Set<String> UNAVAILABLE = Set.of("25006", "25P03", "25P04", "55006");
    private static final Set<String> UNAVAILABLE_CLASSES = Set.of("08", "28", "3D", "53", "57", "58", "XX");
    private static final Set<String> DATA_CLASSES = Set.of("22", "23", "44", "54", "P0");

    private Errors() {}

    static DatabaseException ofStatement(String node, SQLException error) {
        SQLException cause = requireNonNullElse(error.getNextException(), error);
        String state = requireNonNullElse(cause.getSQLState(), "08000");
        String family = state.substring(0, 2);
        String text = primaryText(cause);
        if (family.equals("22") && !state.equals(BAD_PARAMETER)) {
            text = text.replaceAll("(?s)\".*\"", "\"...\"");
        }
        Kind kind = CONTENTION.contains(state)
                ? Kind.CONTENTION
                : UNAVAILABLE.contains(state) || UNAVAILABLE_CLASSES.contains(family)
                        ? Kind.UNAVAILABLE
                        : DATA_CLASSES.contains(family) ? Kind.DATA : Kind.STRUCTURE;
        return new DatabaseException(kind, "DATABASE_ERROR", node, text + " (SQLSTATE " + state + ")", cause);
    }

    static DatabaseException ofLogin(String node, String address, SQLException error) {
        String settings = "nodes." + node;
        String text = primaryText(error);
        return switch (requireNonNullElse(error.getSQLState(), "")) {
            case "28P01", "08004" ->
                login(
                        "LOGIN_FAILED",
                        node,
                        text + "; check " + settings + ".user and " + settings + ".password",
                        error);
            case "28000", NO_PRIVILEGE ->
                login(
                        "LOGIN_FAILED",
                        node,
                        text + "; check " + settings + ".user, its rights and the server's pg_hba.conf",
                        error);
            case "3D000" -> login("NO_DATABASE", node, text + "; create it, or correct " + settings + ".url", error);
            case "08001" ->
                login(
                        "UNREACHABLE",
                        node,
                        "cannot reach " + address + " (" + socketProblem(error) + "); check the host and port in "
                                + settings + ".url, and that the server is up",
                        error);
            default ->
                login(
                        "UNREACHABLE",
                        node,
                        "cannot connect to " + address + ": " + text + "; check the server and " + settings + ".url",
                        error);
        };
    }

    private static DatabaseException login(String code, String node, String text, SQLException error) {
        return new DatabaseException(Kind.UNAVAILABLE, code, node, text, error);
    }

    private static String socketProblem(SQLException error) {
        Throwable cause = requireNonNullElse(error.getCause(), error);
        return cause instanceof UnknownHostException ? "unknown host" : String.valueOf(cause.getMessage());
    }

    private static String primaryText(SQLException error) {
        return String.valueOf(
                error instanceof PSQLException server && server.getServerErrorMessage() != null
                        ? server.getServerErrorMessage().getMessage()
                        : error.getMessage());
    }
}
