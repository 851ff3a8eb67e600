package dev.tandem.model;

import java.util.List;

/** Tables that one statement emptied. */
public record Truncation(List<TableShape> tables) implements Change {}
