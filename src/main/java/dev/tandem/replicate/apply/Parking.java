package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.parse.KeyText;
import dev.tandem.model.Attribute;
import dev.tandem.model.Conflict;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import dev.tandem.state.ConflictStore;
import dev.tandem.state.CopyMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Sets aside rows that the target cannot take, each with what stood in its way. */
final class Parking {
    private static final int MOST_RIVALS = 10;

    private final Ledger ledger;
    private final TableShape table;
    private final RowWriter writer;
    private final ToLongFunction<RowChange> commitTime;

    Parking(Ledger ledger, TableShape table, RowWriter writer, ToLongFunction<RowChange> commitTime) {
        this.ledger = ledger;
        this.table = table;
        this.writer = writer;
        this.commitTime = commitTime;
    }

    /** With {@code byRule}, the rows that they refer to may be what is missing. */
    void park(List<RowChange> changes, String reason, boolean byRule) {
        boolean copying = ledger.state(table.id()).copyMode() != CopyMode.NONE;
        if (changes.isEmpty()
                || ledger.leaveToRelease(table.id())
                || (copying && ledger.leaveToCopy(table.id(), "a row was rejected during the copy"))) {
            return;
        }
        List<SchemaObject> keys = ledger.catalog().children(table.id()).stream()
                .filter(part -> part.kind() == ObjectKind.UNIQUE_KEY
                        || part.has(Attribute.UNIQUE)
                        || (byRule && part.kind() == ObjectKind.FOREIGN_KEY))
                .toList();
        ledger.store()
                .conflicts()
                .add(changes.stream()
                        .map(change -> entry(change, "parked: " + reason, keys))
                        .toList());
        ledger.parked(table, reason);
    }

    private ConflictStore.Entry entry(RowChange change, String reason, List<SchemaObject> keys) {
        List<Conflict.Rival> rivals = new ArrayList<>();
        if (change.moves()) {
            rivals.add(
                    new Conflict.Rival(Conflict.Place.of(table, table.keyOf(requireNonNull(change.before()))), null));
        }
        if (change.after() != null && !table.isKeyless()) {
            keys.forEach(key -> rivals.addAll(
                    key.kind() == ObjectKind.FOREIGN_KEY ? parent(key, change.row()) : namesakes(key, change.row())));
        }
        Row kept = table.isKeyless()
                ? null
                : find(table.keyNames(), table.keyOf(change.row())).stream()
                        .findFirst()
                        .orElse(null);
        return new ConflictStore.Entry(
                Conflict.State.PARKED,
                change,
                ledger.route().source().name(),
                commitTime.applyAsLong(change),
                reason,
                kept,
                rivals.stream().distinct().toList());
    }

    private Optional<Row> values(List<String> columns, Row row) {
        return Optional.of(columns)
                .filter(names -> !names.isEmpty() && table.columnNames().containsAll(names))
                .map(names -> row.project(table.placesOf(names)))
                .filter(values -> !values.texts().contains(null));
    }

    /** Who has the value of an expression cannot be asked, so all such clashes of a table are decided together. */
    private List<Conflict.Rival> namesakes(SchemaObject key, Row row) {
        List<String> columns = key.list(Attribute.KEY);
        if (!table.columnNames().containsAll(columns)
                || key.has(Attribute.KEY_EXPRESSIONS)
                || key.has(Attribute.KEY_PREFIXES)) {
            return List.of(new Conflict.Rival(new Conflict.Place(table.name(), Map.of()), null));
        }
        return values(columns, row).stream()
                .flatMap(values -> find(columns, values).stream())
                .filter(found -> !table.keyOf(found).equals(table.keyOf(row)))
                .map(found -> new Conflict.Rival(
                        Conflict.Place.of(table, table.keyOf(found)), Conflict.byName(table.columnNames(), found)))
                .toList();
    }

    private List<Conflict.Rival> parent(SchemaObject given, Row row) {
        SchemaObject key =
                KeyText.structured(given, ledger.route().source().traits().dialect());
        List<String> parent = key.list(Attribute.REFERENCES);
        return values(key.list(Attribute.KEY), row).stream()
                .map(values -> new Conflict.Rival(
                        new Conflict.Place(
                                new TableName(parent.get(0), parent.get(1)),
                                Conflict.byName(key.list(Attribute.REFERENCED_KEY), values)),
                        null))
                .toList();
    }

    /** A value that the target cannot hold finds nothing. */
    private List<Row> find(List<String> columns, Row values) {
        List<Row> found = new ArrayList<>();
        try {
            if (Collections.disjoint(columns, writer.missingColumns())) {
                ledger.session().attempt(() -> found.addAll(writer.find(columns, List.of(values), MOST_RIVALS)));
            }
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
        }
        return found;
    }
}
