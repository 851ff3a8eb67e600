package dev.tandem.schema.cross;

import static dev.tandem.schema.cross.MySqlColumns.FIXED_KEY_BYTES;
import static dev.tandem.schema.cross.MySqlColumns.bytes;
import static dev.tandem.schema.cross.MySqlColumns.unit;
import static dev.tandem.schema.cross.MySqlColumns.withType;

import dev.tandem.ddl.translate.MySqlTypes;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Types;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Fits the columns of a key into the room that MySQL has for one. */
record KeyRoom(Translation translation, UserTypes types) {
    private static final int KEY_BYTES = 3072;

    /**
     * A key has room for 3072 bytes, which its columns without a bound share. A plain index takes their beginnings; for any
     * other they get that bound, and a longer value is refused.
     */
    List<KeyPart> fitted(Located key, boolean whole, List<DdlEvent> steps) {
        List<KeyPart> parts = KeyPart.of(key.object());
        List<SchemaObject> columns = parts.stream()
                .map(part -> translation
                        .liveColumn(key, part.column())
                        .orElseThrow(() -> new Untranslatable("a key on the missing column " + part.column())))
                .toList();
        Predicate<SchemaObject> elastic = column -> bytes(column.text(Attribute.TYPE)) < 0
                || (bytes(column.text(Attribute.TYPE)) > FIXED_KEY_BYTES * 32
                        && (!whole || isUnboundedAtHome(key, column.name())));
        int room = KEY_BYTES
                - columns.stream()
                        .filter(elastic.negate())
                        .mapToInt(column -> bytes(column.text(Attribute.TYPE)))
                        .sum();
        boolean fitsAsItIs = columns.stream().allMatch(column -> bytes(column.text(Attribute.TYPE)) >= 0)
                && columns.stream()
                                .mapToInt(column -> bytes(column.text(Attribute.TYPE)))
                                .sum()
                        <= KEY_BYTES;
        int share = room / (int) Math.max(1, columns.stream().filter(elastic).count());
        List<KeyPart> fitted = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            String type = columns.get(i).text(Attribute.TYPE);
            boolean tooLong = !fitsAsItIs
                    && share > 0
                    && elastic.test(columns.get(i))
                    && (bytes(type) < 0 || bytes(type) > share);
            if (tooLong && whole) {
                String bounded = (unit(type) == 1 ? "varbinary(" : "varchar(") + share / unit(type) + ")";
                translation.omissions.add(new Omission(
                        "column " + columns.get(i).name() + " is " + bounded + ", to fit into a key", true));
                steps.addAll(translation.changing(
                        key,
                        columns.get(i),
                        withType(columns.get(i), bounded).with(Attribute.CONDITIONAL, List.of("true"))));
            }
            fitted.add(new KeyPart(
                    parts.get(i).column(),
                    "",
                    tooLong && !whole ? Integer.toString(share / unit(type)) : "",
                    parts.get(i).order().contains("DESC") ? "DESC" : ""));
        }
        return fitted;
    }

    private boolean isUnboundedAtHome(Located table, String column) {
        return translation.source.children(table.top().id()).stream()
                .anyMatch(part -> part.kind() == ObjectKind.COLUMN
                        && part.name().equals(column)
                        && bytes(MySqlTypes.of(Types.of(types.base(part.text(Attribute.TYPE)), Dialect.POSTGRESQL)))
                                < 0);
    }
}
