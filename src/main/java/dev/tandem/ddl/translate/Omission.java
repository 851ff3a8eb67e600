package dev.tandem.ddl.translate;

/**
 * Something of a statement that its translation lacks.
 *
 * @param harmless whether it only says how the other engine stores things or runs the statement
 */
public record Omission(String text, boolean harmless) {}
