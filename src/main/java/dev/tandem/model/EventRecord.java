package dev.tandem.model;

import java.time.Instant;
import java.util.List;

/**
 * A DDL event on its way to a node.
 *
 * @param id the same each time that the event is read
 * @param sql what is run in its place, if anything
 */
public record EventRecord(
        String id, Origin origin, DdlEvent event, List<String> sql, EventOutcome outcome, String reason) {

    /**
     * The statement that an event came from.
     *
     * @param source a node, or the name of a script
     * @param position the statement's place in its node's log; 0 for a script, and for an event that Tandem derived
     */
    public record Origin(Instant time, String source, String target, String author, long position, boolean scripted) {}

    public static EventRecord cleared(String id, Origin origin, DdlEvent event) {
        return new EventRecord(id, origin, event, List.of(), EventOutcome.CLEARED, "");
    }

    public EventRecord as(EventOutcome next, String why) {
        return new EventRecord(id, origin, event, sql, next, why);
    }

    public EventRecord with(List<String> statements) {
        return new EventRecord(id, origin, event, statements, outcome, reason);
    }

    public EventRecord with(DdlEvent other) {
        return new EventRecord(id, origin, other, sql, outcome, reason);
    }

    /** An id's beginning, up to a dot, stands for all events of a transaction or a script. */
    public boolean isNamedBy(String given) {
        return id.equals(given) || id.startsWith(given + ".");
    }
}
