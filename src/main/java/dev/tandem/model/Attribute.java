package dev.tandem.model;

import java.util.Locale;

/** What can be said about a schema object. Changes are made in this order. */
public enum Attribute {
    OWNER(Role.SETTING),
    SCHEMA(Role.SETTING),
    VERSION(Role.SETTING),
    DEFINITION(Role.SETTING),
    TYPE(Role.SETTING),
    COLLATION(Role.SETTING),
    GENERATED_AS(Role.SETTING),
    DEFAULT(Role.SETTING),
    NOT_NULL(Role.SETTING),
    NOT_NULL_NAME(Role.SETTING),
    IDENTITY(Role.SETTING),
    STORAGE(Role.SETTING),
    COMPRESSION(Role.SETTING),
    STATISTICS(Role.SETTING),
    OPTIONS(Role.SETTING),
    START(Role.SETTING),
    INCREMENT(Role.SETTING),
    MINIMUM(Role.SETTING),
    MAXIMUM(Role.SETTING),
    CACHE(Role.SETTING),
    CYCLE(Role.SETTING),
    UNLOGGED(Role.SETTING),
    ROW_SECURITY(Role.SETTING),
    FORCE_ROW_SECURITY(Role.SETTING),
    DEFERRABLE(Role.SETTING),
    NOT_VALID(Role.SETTING),
    FIRING(Role.SETTING),
    ROLES(Role.SETTING),
    USING(Role.SETTING),
    WITH_CHECK(Role.SETTING),
    POPULATED(Role.SETTING),
    REFRESHED(Role.SETTING),
    GRANTS(Role.SETTING),
    COMMENT(Role.SETTING),

    PARENTS(Role.LINK),
    ATTACHED_TO(Role.LINK),
    OWNED_BY(Role.LINK),
    CLUSTERED_ON(Role.LINK),
    REPLICA_IDENTITY(Role.LINK),

    ARGUMENTS(Role.FACT),
    POSITION(Role.FACT),
    FOLLOWS(Role.FACT),
    PRECEDES(Role.FACT),
    GENERATED(Role.FACT),
    IDENTITY_SEQUENCE(Role.FACT),
    /** The value that rows older than the column were given. */
    FILL(Role.FACT),
    /** The object came with another one: a parent table, an identity column or an extension. */
    INHERITED(Role.FACT),
    UNIQUE(Role.FACT),
    BACKING_INDEX(Role.FACT),
    PARTITION_BY(Role.FACT),
    PARTITION_BOUND(Role.FACT),
    OWNER_TABLE(Role.FACT),
    KEY(Role.FACT),
    KEYLESS(Role.FACT),
    /** The jobs that select the relation. */
    JOBS(Role.FACT),
    /** The jobs that select the table, but whose log cannot carry its rows. */
    UNPUBLISHED(Role.FACT);

    public enum Role {
        /** Can be changed on its own. */
        SETTING,
        /** Names another object, so it is changed once all of a statement's objects exist. */
        LINK,
        /** Is fixed at creation, or follows from something else. A change to it is no event. */
        FACT
    }

    private final Role role;

    Attribute(Role role) {
        this.role = role;
    }

    public Role role() {
        return role;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
