package dev.tandem.spi;

import dev.tandem.model.Dialect;

/**
 * What the engines differ in, as far as the code above the connectors must know.
 *
 * @param transactionalDdl whether DDL commits with the rows around it
 * @param logsCascades whether the log holds the rows that a foreign key's action changed
 * @param waitsSafely whether a short wait for a row lock never makes the application a deadlock's victim
 * @param sharedLock the clause by which a query keeps its rows from changing
 */
public record Traits(
        Dialect dialect, boolean transactionalDdl, boolean logsCascades, boolean waitsSafely, String sharedLock) {}
