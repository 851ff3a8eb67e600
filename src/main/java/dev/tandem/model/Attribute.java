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
    CHARACTER_SET(Role.SCRIPTED),
    /** What an update puts into a column, or does to the rows that refer to a key. */
    ON_UPDATE(Role.SCRIPTED),
    DEFAULT_NAME(Role.SCRIPTED),
    /** The column that this one is put after; the empty name puts it first. */
    AFTER(Role.SCRIPTED),
    FORMAT(Role.SCRIPTED),
    UPPERCASE(Role.SCRIPTED),
    CASE_SPECIFIC(Role.SCRIPTED),
    MAP(Role.SCRIPTED),
    COLOCATE(Role.SCRIPTED),
    PRIMARY_INDEX(Role.SCRIPTED),
    TIME_INDEX(Role.SCRIPTED),
    /** Clauses that only say how the engine stores the object, as they were written. */
    PHYSICAL(Role.SCRIPTED),
    /** Other clauses without an attribute of their own, as they were written. */
    CLAUSES(Role.SCRIPTED),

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
    KEY_EXPRESSIONS(Role.FACT),
    KEY_PREFIXES(Role.FACT),
    KEY_ORDERS(Role.FACT),
    INCLUDED(Role.FACT),
    METHOD(Role.FACT),
    /** What a check demands, or which rows an index covers. */
    CONDITION(Role.FACT),
    /** The schema and the name of the table that a foreign key refers to. */
    REFERENCES(Role.FACT),
    REFERENCED_KEY(Role.FACT),
    ON_DELETE(Role.FACT),
    /** The schema and the name of the table whose columns a new one takes. */
    LIKE(Role.FACT),
    /** The names that a view gives to its query's columns. */
    COLUMN_NAMES(Role.FACT),
    TEMPORARY(Role.FACT),
    /** What only MariaDB remembers: an integer's display width, or the column in whose definition a check stood. */
    SPELLING(Role.FACT),
    /** The expression that gives a retyped column its values. */
    CONVERSION(Role.STATED),
    /** IF EXISTS, IF NOT EXISTS, or an IF around the statement. */
    CONDITIONAL(Role.STATED),
    REPLACES(Role.STATED),
    CASCADE(Role.STATED),
    CONCURRENTLY(Role.STATED),
    /** The statement reaches the table's partitions and children too. */
    RECURSIVE(Role.STATED),
    /** Clauses that only say how the statement is to run. */
    HINTS(Role.STATED),
    /** The last value that a counter has given. */
    COUNTER(Role.FACT),
    /** The job keeps this column, or what rests on it, to its own node. */
    EXCLUDED(Role.FACT),
    /** The jobs that select the relation. */
    JOBS(Role.FACT),
    /** The jobs that select the table, but whose log cannot carry its rows. */
    UNPUBLISHED(Role.FACT);

    public enum Role {
        /** Can be changed on its own. */
        SETTING,
        /** A setting that only DDL text gives. */
        SCRIPTED,
        /** Belongs to a statement, and not to the object that it leaves behind. */
        STATED,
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
