package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a DDL event stands on the node that it is meant for. */
public enum EventOutcome {
    /** Policy and exits, or a person, have let it through. */
    CLEARED,
    APPLIED,
    ALREADY_THERE,
    /** The job does not forward DDL. */
    RECORDED,
    /** It is applied once a copy has brought the rows. */
    DEFERRED,
    IGNORED,
    SKIPPED,
    NOT_TRANSLATED,
    HELD,
    /** It is cleared, and stands behind one that is held. */
    WAITING,
    FAILED,
    /** The job has stopped in front of it. */
    STOPPED;

    /** Whether later events on its table must wait. */
    public boolean blocks() {
        return this == HELD || this == WAITING;
    }

    /** Whether it has neither taken effect nor been given up. */
    public boolean isOpen() {
        return blocks() || this == FAILED || this == STOPPED;
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
