package dev.tandem.replicate.forward;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.pipeline.Decision;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.replicate.conflict.Rivals;
import dev.tandem.replicate.log.DdlTrail;
import dev.tandem.state.CopyMode;
import dev.tandem.state.DdlStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Sets a statement's events against the DDL that the target has run meanwhile. */
final class Encounter {
    private final List<EventRecord> records = new ArrayList<>();
    private final Set<String> twins = new HashSet<>();

    Encounter(Ledger ledger, SchemaFollower.Rivalry rivalry, List<EventRecord> statement) {
        for (EventRecord given : statement) {
            Rivals.Meeting meeting = rivalry.meet().apply(given.event());
            EventRecord record = given.with(meeting.event());
            DdlStep rival = meeting.contradiction();
            if (meeting.twin()) {
                twins.add(record.id());
            } else if (rival != null && record.outcome() == EventOutcome.CLEARED) {
                record = record.as(
                        EventOutcome.HELD,
                        Decision.RIVAL + ledger.route().target().name() + ", " + rival.text());
            }
            DdlEvent event = record.event();
            boolean fillsItsOwn = event.object().has(Attribute.DEFAULT)
                    && (meeting.twin() ? !DdlTrail.isLiteral(event.object().text(Attribute.DEFAULT)) : rival != null);
            if (event.type().equals("ADD_COLUMN") && event.subject().top().holdsRows() && fillsItsOwn) {
                ledger.requestCopy(
                        event.subject().top().id(),
                        CopyMode.REFRESH,
                        "each node worked out its own values for " + event);
            }
            records.add(record);
        }
    }

    /** Under the target's names, and held where they contradict. */
    List<EventRecord> records() {
        return records;
    }

    /** The ids of those that the target has run too. */
    Set<String> twins() {
        return twins;
    }
}
