package dev.tandem.config;

/** What a copy does with the rows that its target table has. */
public enum ExistingRows {
    APPEND,
    MERGE,
    REPLACE
}
