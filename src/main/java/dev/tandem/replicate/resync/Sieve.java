package dev.tandem.replicate.resync;

import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Conflict;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.replicate.apply.Route;
import dev.tandem.schema.cross.ValueMap;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.Snapshot;
import dev.tandem.state.ConflictStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Passes on the rows of a chunk that the other engine can hold, and keeps the others for a conflict record. */
final class Sieve implements Snapshot.Lines {
    private static final int ROWS_AT_ONCE = 1000;
    private static final String PARKED = "parked: ";

    private final Snapshot.Lines lines;
    private final TableShape table;
    private final RowWriter writer;
    private final ValueMap values;
    private final String source;
    private final List<ConflictStore.Entry> parked = new ArrayList<>();

    Sieve(Snapshot.Lines lines, TableShape table, RowWriter writer, Route route) {
        this.lines = lines;
        this.table = table;
        this.writer = writer;
        this.values = new ValueMap(route.job().values(), route.crossesEngines(), table);
        this.source = route.source().name();
    }

    @Override
    public byte @Nullable [] next() {
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
            Row given = TextLines.read(line, 0);
            Row row = values.of(given);
            Optional<String> objection = writer.objection(row);
            if (objection.isEmpty()) {
                return row.equals(given) ? line : TextLines.line(row);
            }
            parked.add(new ConflictStore.Entry(
                    Conflict.State.PARKED, RowChange.insert(table, given), source, PARKED + objection.get()));
        }
        return null;
    }

    /** Call once the lines are read. Returns why the first row was kept back, if any was. */
    Optional<String> park(ConflictStore conflicts) {
        for (int start = 0; start < parked.size(); start += ROWS_AT_ONCE) {
            conflicts.add(parked.subList(start, Math.min(parked.size(), start + ROWS_AT_ONCE)));
        }
        return parked.stream()
                .map(entry -> entry.reason().substring(PARKED.length()))
                .findFirst();
    }
}
