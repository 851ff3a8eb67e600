package dev.tandem.ddl.parse;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.List;

/** Reads the definition of a key or an index, as a catalog prints it. */
public final class KeyText {
    private KeyText() {}

    /** The key with its parts as attributes. One that cannot be read has its definition under CLAUSES. */
    public static SchemaObject structured(SchemaObject key, Dialect dialect) {
        if (dialect != Dialect.POSTGRESQL) {
            return key;
        }
        String start = key.kind() == ObjectKind.INDEX ? "CREATE INDEX i ON t " : "ALTER TABLE t ADD ";
        List<DdlEvent> events = DdlParser.parse(
                        start + key.text(Attribute.DEFINITION), dialect, DefaultRule.WHOLE_EXPRESSION)
                .iterator()
                .next()
                .events();
        return events.isEmpty()
                ? key.with(Attribute.CLAUSES, key.list(Attribute.DEFINITION))
                : key.with(events.get(0).object().attributes())
                        .with(Attribute.DEFINITION, key.list(Attribute.DEFINITION));
    }
}
