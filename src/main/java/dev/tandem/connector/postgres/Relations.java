package dev.tandem.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables of a pgoutput stream, as of the message being read. Nothing here comes from today's catalog. */
final class Relations {
    private record Key(List<String> columns, boolean keyless) {}

    /** Under FULL identity the server flags every column, so the real key comes from our DDL records. */
    record Relation(TableShape shape, boolean fullIdentity, boolean isTandems) {}

    private final Map<Integer, Relation> byOid = new HashMap<>();
    private final Map<String, Key> keys = new HashMap<>();

    Relations(Collection<SchemaObject> catalog) {
        catalog.stream()
                .filter(SchemaObject::holdsRows)
                .forEach(table ->
                        keys.put(table.id(), new Key(table.list(Attribute.KEY), table.has(Attribute.KEYLESS))));
    }

    Relation get(int oid) {
        return requireNonNull(byOid.get(oid));
    }

    void read(ByteBuffer message) {
        int oid = message.getInt();
        TableName name = new TableName(string(message), string(message));
        boolean fullIdentity = message.get() == 'f';
        List<TableShape.Column> columns = new ArrayList<>();
        List<String> flagged = new ArrayList<>();
        for (int remaining = message.getShort(); remaining > 0; remaining--) {
            boolean inIdentity = (message.get() & 1) != 0;
            TableShape.Column column =
                    new TableShape.Column(string(message), TypeOids.read(message.getInt(), message.getInt()));
            columns.add(column);
            if (inIdentity) {
                flagged.add(column.name());
            }
        }
        String id = CatalogIds.ofTable(oid);
        put(
                oid,
                fullIdentity || flagged.isEmpty()
                        ? withKnownKey(id, name, columns)
                        : new TableShape(id, name, columns, flagged, false),
                fullIdentity);
    }

    void learnKey(ObjectUpdate update) {
        List<String> columns = update.attributes().get(Attribute.KEY);
        if (columns == null) {
            return;
        }
        keys.put(
                update.id(),
                new Key(
                        columns,
                        !update.attributes()
                                .getOrDefault(Attribute.KEYLESS, List.of())
                                .isEmpty()));
        int oid = (int) CatalogIds.oid(update.id());
        Relation known = byOid.get(oid);
        if (known != null && known.fullIdentity()) {
            put(
                    oid,
                    withKnownKey(
                            update.id(), known.shape().name(), known.shape().columns()),
                    true);
        }
    }

    private TableShape withKnownKey(String id, TableName name, List<TableShape.Column> columns) {
        List<String> names = columns.stream().map(TableShape.Column::name).toList();
        Key key = keys.get(id);
        return key != null && names.containsAll(key.columns())
                ? new TableShape(id, name, columns, key.columns(), key.keyless())
                : new TableShape(id, name, columns, names, true);
    }

    /** The server repeats a table's description after every vacuum; the same shape stays the same object. */
    private void put(int oid, TableShape shape, boolean fullIdentity) {
        Relation known = byOid.get(oid);
        TableShape kept = known != null && known.shape().sameAs(shape) ? known.shape() : shape;
        byOid.put(oid, new Relation(kept, fullIdentity, shape.name().schema().equals("tandem")));
    }

    static String string(ByteBuffer message) {
        int start = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return new String(message.array(), message.arrayOffset() + start, length, UTF_8);
    }
}
