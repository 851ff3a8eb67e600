package dev.tandem.replicate.resync;

import dev.tandem.model.EventRecord;
import dev.tandem.model.TableName;
import dev.tandem.state.TableState;
import java.util.Collection;
import java.util.List;

/** The other direction of a two-way job, as far as a copy must know it. */
public interface Opposite {
    Opposite NONE = new Opposite() {
        @Override
        public long settled() {
            return Long.MAX_VALUE;
        }

        @Override
        public TableState stateOf(TableName table) {
            return TableState.LIVE;
        }

        @Override
        public Collection<EventRecord> openEvents() {
            return List.of();
        }
    };

    /** A position of its source's log up to which nothing is left to apply. */
    long settled();

    TableState stateOf(TableName table);

    Collection<EventRecord> openEvents();
}
