package dev.tandem.model;

/** The kinds of schema object, in an order in which each mostly depends on earlier ones only. */
public enum ObjectKind {
    SCHEMA,
    EXTENSION,
    ENUM,
    ENUM_VALUE,
    DOMAIN,
    RANGE,
    COMPOSITE,
    FUNCTION,
    PROCEDURE,
    AGGREGATE,
    SEQUENCE,
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    COLUMN,
    PRIMARY_KEY,
    UNIQUE_KEY,
    EXCLUSION,
    CHECK,
    INDEX,
    FOREIGN_KEY,
    /** A constraint that a script names without saying what it is. */
    CONSTRAINT,
    STATISTICS,
    TRIGGER,
    RULE,
    POLICY;

    public boolean isRelation() {
        return this == TABLE || this == VIEW || this == MATERIALIZED_VIEW;
    }

    public boolean isRoutine() {
        return this == FUNCTION || this == PROCEDURE || this == AGGREGATE;
    }

    public boolean isConstraint() {
        return this == PRIMARY_KEY
                || this == UNIQUE_KEY
                || this == EXCLUSION
                || this == CHECK
                || this == FOREIGN_KEY
                || this == CONSTRAINT;
    }

    /** Whether such an object is created in the same breath as the table or type that holds it. */
    public boolean isMember() {
        return this == COLUMN || this == ENUM_VALUE;
    }
}
