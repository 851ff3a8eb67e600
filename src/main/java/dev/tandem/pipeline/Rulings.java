package dev.tandem.pipeline;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import dev.tandem.model.TandemException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Decides between two nodes' events that contradict each other: the one that is approved overrules the other. */
public final class Rulings {
    private Rulings() {}

    /** {@code open} are all open events, and the result has the decisions on the overruled ones first. */
    public static List<EventRecord> approve(
            List<EventRecord> chosen, List<EventRecord> open, boolean oneDialect, UnaryOperator<EventRecord> approval) {
        Set<EventRecord> decided = new LinkedHashSet<>();
        List<EventRecord> approved = new ArrayList<>();
        for (EventRecord record : chosen) {
            List<EventRecord> rivals =
                    open.stream().filter(other -> areRivals(record, other)).toList();
            rivals.stream().filter(chosen::contains).findFirst().ifPresent(rival -> {
                throw TandemException.refused(
                        "BAD_REQUEST",
                        "events " + record.id() + " and " + rival.id()
                                + " contradict each other; approve only the one that is to hold on both nodes");
            });
            rivals.forEach(rival -> decided.add(rival.as(EventOutcome.SKIPPED, "the approval of " + record.id())));
            approved.add(approval.apply(rivals.stream()
                    .map(EventRecord::event)
                    .filter(rival -> rival.kind() == record.event().kind())
                    .findFirst()
                    .map(rival -> record.with(overruling(record.event(), rival, oneDialect)))
                    .orElse(record)));
        }
        decided.addAll(approved);
        return List.copyOf(decided);
    }

    private static boolean areRivals(EventRecord one, EventRecord other) {
        return Decision.hasRival(one)
                && Decision.hasRival(other)
                && !one.origin().source().equals(other.origin().source())
                && (one.reason().endsWith(other.event().toString())
                        || other.reason().endsWith(one.event().toString()));
    }

    /** The event that leads from what the rival has left behind to what this one was to. */
    private static DdlEvent overruling(DdlEvent event, DdlEvent rival, boolean oneDialect) {
        boolean sameStart = event.before().toString().equals(rival.before().toString());
        if (rival.action() == DdlEvent.Action.RENAME && sameStart) {
            Located moved = new Located(
                    event.before().object().renamed(rival.object().name()),
                    rival.subject().schema(),
                    event.before().holder());
            return event.action() == DdlEvent.Action.DROP
                    ? DdlEvent.drop(moved)
                    : DdlEvent.rename(moved, event.subject());
        }
        boolean sets = event.action() == rival.action()
                && (event.action() == DdlEvent.Action.ALTER || event.type().equals("ADD_COLUMN"));
        if (!sets) {
            return event;
        }
        Map<Attribute, List<String>> values = new EnumMap<>(Attribute.class);
        (event.action() == DdlEvent.Action.ALTER
                        ? event.changes()
                        : List.of(Attribute.TYPE, Attribute.COLLATION, Attribute.DEFAULT, Attribute.NOT_NULL))
                .forEach(attribute -> values.put(
                        attribute, (oneDialect ? rival : event).object().list(attribute)));
        return oneDialect
                ? DdlEvent.alter(event.subject().with(event.object().with(values)), event.subject())
                : DdlEvent.alter(event.subject(), values);
    }
}
