package dev.tandem.spi;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.TandemException;
import java.sql.SQLException;

/** An error from a node, sorted by what can be done about it. */
public final class DatabaseException extends TandemException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** Another transaction was in the way. */
        CONTENTION,
        /** The node is down, unreachable or out of a resource. */
        UNAVAILABLE,
        /** A value or a row was rejected. */
        DATA,
        /** The statement does not fit the node's schema or the user's rights. */
        STRUCTURE
    }

    private final Kind kind;
    private final String sqlState;
    private final String reason;

    public DatabaseException(Kind kind, String code, String node, String reason, SQLException cause) {
        super(Nature.TEMPORARY, code, node + ": " + reason, cause);
        this.kind = kind;
        this.sqlState = requireNonNullElse(cause.getSQLState(), "");
        this.reason = reason;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the same statement would fail again. */
    public boolean isRejection() {
        return kind == Kind.DATA || kind == Kind.STRUCTURE;
    }

    public String sqlState() {
        return sqlState;
    }

    public String reason() {
        return reason;
    }
}
