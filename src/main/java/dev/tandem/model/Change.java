package dev.tandem.model;

/** One step of a source transaction. */
public sealed interface Change permits RowChange, Truncation, SchemaChange {}
