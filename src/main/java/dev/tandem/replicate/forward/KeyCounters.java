package dev.tandem.replicate.forward;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.replicate.apply.Route;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.TargetSession;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a new counter's keys apart from the other node's, before the target's application can have asked it for one. */
public record KeyCounters(Route route) {
    void follow(DdlWriter.Outcome outcome, TargetSession session) {
        DdlEvent event = outcome.event();
        if (!route.job().bidirectional() || event.action() == DdlEvent.Action.DROP) {
            return;
        }
        if (event.kind() == ObjectKind.SEQUENCE
                && event.action() == DdlEvent.Action.CREATE
                && !route.keys().interleaves(route.job())) {
            split(
                    event.subject().topName(),
                    Long.parseLong(event.object().text(Attribute.START)),
                    route.forward() && !outcome.changed() && outcome.failure() == null,
                    session.sequences());
        } else if (route.keys().interleaves(route.job())
                && outcome.failure() == null
                && Stream.concat(Stream.of(event.object()), event.members().stream())
                        .anyMatch(KeyCounters::counts)) {
            interleave(List.of(event.subject().topName()), session.sequences());
        }
    }

    private static boolean counts(SchemaObject column) {
        return column.has(Attribute.IDENTITY) || column.text(Attribute.DEFAULT).startsWith("nextval(");
    }

    /** The node that made a sequence keeps its numbering, unless a third one has. With {@code both}, the two made it, and the source does. */
    public void split(TableName sequence, long base, boolean both, Sequences onTarget) {
        boolean taken = onTarget.assign(sequence, true, base, both);
        route.source().sequences().assign(sequence, taken, base, both);
    }

    /** The keys that the source has given before it kept to its stride may still be on their way. */
    private void interleave(List<TableName> tables, Sequences onTarget) {
        Sequences onSource = route.source().sequences();
        try {
            onSource.keepAhead(
                    tables, route.keys().strideOf(route.job(), route.source().name()));
        } catch (DatabaseException e) {
            // Rows must not wait for a transaction that uses the counter. The upkeep tries again.
            if (e.kind() != DatabaseException.Kind.CONTENTION) {
                throw e;
            }
        }
        onTarget.advanceTables(onSource.ofTables(tables));
        onTarget.keepAhead(
                tables, route.keys().strideOf(route.job(), route.target().name()));
    }
}
