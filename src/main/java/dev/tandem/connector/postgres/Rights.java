package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.Grant;
import dev.tandem.model.Located;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gives copied objects their owners and grants, as far as the target has the roles and the job's user may act for them. */
final class Rights {
    private final String node;
    private final Consumer<String> notes;
    private final String user;
    private final boolean superuser;

    /** Every role, and whether the job's user has its rights. */
    private final Map<String, Boolean> roles = new HashMap<>();

    final int serverVersion;
    final boolean maySuspendRules;

    Rights(Link link, String node, Consumer<String> notes) {
        this.node = node;
        this.notes = notes;
        this.user = link.one(String.class, "SELECT current_user::text");
        this.superuser = link.one(Boolean.class, "SELECT current_setting('is_superuser') = 'on'");
        this.serverVersion = link.one(Integer.class, "SELECT current_setting('server_version_num')::int / 10000");
        this.maySuspendRules = superuser
                || (serverVersion >= 15
                        && link.one(
                                Boolean.class, "SELECT has_parameter_privilege('session_replication_role', 'SET')"));
        link.jdbc().query("SELECT rolname, pg_has_role(oid, 'USAGE') FROM pg_roles", row -> {
            roles.put(row.getString(1), row.getBoolean(2));
        });
    }

    /** An object that stays with the job's user is granted to nobody, because a view or a routine would then run with that user's rights. */
    List<String> of(Link link, Located subject) {
        String owner = subject.top().text(Attribute.OWNER);
        boolean keepsOwner = owner.isEmpty()
                || owner.equals(user)
                || (roles.getOrDefault(owner, false) && mayOwn(link, owner, subject.schema()));
        if (!keepsOwner) {
            notes.accept(
                    "what role %s owns belongs to %s on %s, without its grants; create that role and grant it to %2$s, or set role-map"
                            .formatted(owner, user, node));
        }
        boolean runsAsOwner = subject.top().text(Attribute.DEFINITION).contains("SECURITY DEFINER");
        List<String> grants = subject.object().list(Attribute.GRANTS).stream()
                .filter(entry -> keepsOwner || (!runsAsOwner && usual(subject).contains(entry)))
                .filter(this::hasRole)
                .toList();
        AlterSql changes = new AlterSql(
                subject.with(subject.object().with(Attribute.GRANTS, grants)),
                subject.object().with(Attribute.GRANTS, usual(subject)),
                serverVersion);
        boolean handsOver = keepsOwner && subject.object().has(Attribute.OWNER) && !owner.equals(user);
        return Stream.concat(
                        (handsOver ? changes.steps(Attribute.OWNER) : List.<AlterSql.Step>of()).stream(),
                        owner.isEmpty() ? Stream.empty() : changes.steps(Attribute.GRANTS).stream())
                .map(step -> step.ways().get(0))
                .toList();
    }

    private boolean mayOwn(Link link, String owner, String schema) {
        return superuser
                || schema.isEmpty()
                || link.one(Boolean.class, "SELECT has_schema_privilege(?::name, ?, 'CREATE')", owner, schema);
    }

    /** What a new object grants to everybody. */
    private static List<String> usual(Located subject) {
        return switch (subject.kind()) {
            case FUNCTION, PROCEDURE, AGGREGATE -> List.of("EXECUTE ");
            case ENUM, DOMAIN, RANGE, COMPOSITE -> List.of("USAGE ");
            default -> List.of();
        };
    }

    private boolean hasRole(String entry) {
        String role = Grant.parse(entry).role();
        boolean known = role.isEmpty() || roles.containsKey(role);
        if (!known) {
            notes.accept("the grants to role " + role + " are left out, since " + node + " has no such role");
        }
        return known;
    }
}
