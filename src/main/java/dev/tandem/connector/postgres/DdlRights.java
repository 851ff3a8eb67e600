package dev.tandem.connector.postgres;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.spi.DatabaseException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs an event's statements so that the object's owner on the source gets no more done here than that role could do itself. */
final class DdlRights {
    /** Definitions are printed under our search path, so every type that is not built in has its schema. */
    private static final Pattern CAST_TO_USER_TYPE =
            Pattern.compile("::(?=(%1$s\\.%1$s))".formatted("(?:(?:\"[^\"]++\")++|[a-z_][a-z0-9_$]*+)"));

    private final PostgresSession session;
    private final DdlEvent event;

    DdlRights(PostgresSession session, DdlEvent event) {
        this.session = session;
        this.event = event;
    }

    private boolean isTrusted(String owner) {
        return owner.isEmpty() || holds("SELECT tandem.is_trusted(?::name)", owner);
    }

    private boolean holds(String query, Object... arguments) {
        return session.as(null).one(Boolean.class, query, arguments);
    }

    /**
     * Whether the owner on the source has the rights of the owner here. If not, making an object of the same name there
     * would be a way to change this one. The owner may have changed in the same statement.
     */
    boolean mayChange(String liveOwner) {
        return liveOwner.isEmpty()
                || Stream.of(event.before(), event.subject())
                        .map(object -> object.top().text(Attribute.OWNER))
                        .anyMatch(owner -> owner.equals(liveOwner) || mayActFor(owner, liveOwner));
    }

    private boolean mayActFor(String owner, String liveOwner) {
        return owner.isEmpty()
                || holds(
                        "SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = ?::name AND (tandem.is_trusted(rolname) OR pg_has_role(rolname, ?::name, 'USAGE')))",
                        owner,
                        liveOwner);
    }

    private DatabaseException foreign(String liveOwner) {
        return refusal(
                "it belongs to %s on %s, whose rights %s lacks; give it the same owner on both nodes, or set role-map"
                        .formatted(
                                liveOwner, session.node(), event.before().top().text(Attribute.OWNER)));
    }

    private DatabaseException refusal(String reason) {
        return new DatabaseException(
                DatabaseException.Kind.STRUCTURE,
                "DATABASE_ERROR",
                session.node(),
                reason,
                new SQLException(reason, Errors.NO_PRIVILEGE));
    }

    /**
     * A concurrent build cannot run inside the guard. The server builds as the table's owner, but it reads the statement's
     * constants as the caller, which runs the checks of any domain inside their types.
     */
    boolean mayRunConcurrently(String liveOwner) {
        return mayChange(liveOwner)
                && (isTrusted(liveOwner)
                        || CAST_TO_USER_TYPE
                                .matcher(event.object().text(Attribute.DEFINITION))
                                .results()
                                .allMatch(cast -> holds(
                                        "SELECT EXISTS (SELECT FROM pg_type WHERE format_type(oid, NULL) = ? AND typtype IN ('b', 'e'))",
                                        cast.group(1))));
    }

    /** Runs a statement on an object that this role owns here, or is to own. The empty role is the job's user. */
    void run(String owner, String sql) {
        if (!mayChange(owner)) {
            throw foreign(owner);
        }
        try {
            session.attempt(() -> execute(owner, sql));
        } catch (DatabaseException e) {
            throw e.sqlState().equals(Errors.NO_PRIVILEGE) && !owner.isEmpty()
                    ? refusal(e.reason() + " as role " + owner)
                    : e;
        }
    }

    private void execute(String owner, String sql) {
        if (isTrusted(owner)) {
            session.as(owner.isEmpty() ? null : owner).execute(sql);
        } else {
            new Actor(session, owner).execute(sql);
        }
    }

    /** Only the job's user is sure to have the rights of both the old owner and the new one. */
    void changeOwner(String liveOwner, String sql) {
        if (!mayActFor(event.before().top().text(Attribute.OWNER), liveOwner)) {
            throw foreign(liveOwner);
        }
        session.attempt(() -> session.as(null).execute(sql));
    }
}
