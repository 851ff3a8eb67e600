package dev.tandem.schema.compare;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.parse.KeyText;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The constraints of one table, each under a text that is equal for two that demand the same. Their names do not count. */
final class Constraints {
    private final Side side;
    private final boolean sameProduct;

    /** Between two products, only those count that both can say. */
    Constraints(Side side, boolean sameProduct) {
        this.side = side;
        this.sameProduct = sameProduct;
    }

    static boolean isUnique(SchemaObject key) {
        return key.kind() == ObjectKind.UNIQUE_KEY || (key.kind() == ObjectKind.INDEX && key.has(Attribute.UNIQUE));
    }

    /** With their parts as attributes. */
    List<SchemaObject> among(List<SchemaObject> parts) {
        return parts.stream()
                .filter(part -> part.kind().isConstraint() || isUnique(part))
                .map(key -> side.isScript() ? key : KeyText.structured(key, side.dialect()))
                .filter(key -> sameProduct || isPortable(key))
                .toList();
    }

    private static boolean isPortable(SchemaObject key) {
        return key.kind() != ObjectKind.EXCLUSION
                && key.has(Attribute.KEY)
                && !key.list(Attribute.KEY).contains("")
                && !key.has(Attribute.CONDITION)
                && !(isUnique(key) && key.has(Attribute.DEFERRABLE))
                && !(key.text(Attribute.ON_DELETE) + key.text(Attribute.ON_UPDATE)).contains("DEFAULT");
    }

    String meaning(SchemaObject key) {
        String condition = Spelling.expression(key.text(Attribute.CONDITION), side.dialect());
        if (key.kind() == ObjectKind.CHECK) {
            return "check " + condition;
        } else if (key.kind() == ObjectKind.EXCLUSION || !key.has(Attribute.KEY)) {
            return Spelling.expression(key.text(Attribute.DEFINITION), side.dialect());
        }
        Stream<String> columns = KeyPart.of(key).stream()
                .map(part -> Spelling.expression(part.expression(), side.dialect())
                        + part.column()
                        + (sameProduct && !part.prefix().isEmpty() ? "(" + part.prefix() + ")" : ""))
                .map(part -> part.toLowerCase(Locale.ROOT));
        return (isUnique(key) ? ObjectKind.UNIQUE_KEY : key.kind())
                + (key.kind() == ObjectKind.FOREIGN_KEY
                        ? columns.toList() + reference(key)
                        : columns.sorted().toList() + condition)
                + (sameProduct ? key.text(Attribute.DEFERRABLE) : "");
    }

    static TableName parent(SchemaObject key) {
        return new TableName(
                key.list(Attribute.REFERENCES).get(0),
                key.list(Attribute.REFERENCES).get(1));
    }

    private String reference(SchemaObject key) {
        List<String> referenced = key.has(Attribute.REFERENCED_KEY)
                ? key.list(Attribute.REFERENCED_KEY)
                : side.find(parent(key)).stream()
                        .flatMap(table -> side.catalog().children(table.object().id()).stream())
                        .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY)
                        .flatMap(part -> part.list(Attribute.KEY).stream())
                        .toList();
        return (parent(key).name() + referenced).toLowerCase(Locale.ROOT)
                + Stream.of(Attribute.ON_DELETE, Attribute.ON_UPDATE)
                        .map(action -> key.text(action).replaceFirst("RESTRICT|NO ACTION", ""))
                        .toList();
    }

    /** As it would stand in a table's definition. Only a key over plain columns can be said in another dialect. */
    static String text(SchemaObject key, Dialect dialect, boolean quoted) {
        UnaryOperator<String> name = each -> quoted ? FixSql.quoted(each, dialect) : each;
        Function<Attribute, String> names =
                attribute -> key.list(attribute).stream().map(name).collect(joining(", ", " (", ")"));
        if (key.kind() == ObjectKind.CHECK) {
            return "CHECK (" + key.text(Attribute.CONDITION) + ")";
        } else if (key.kind() == ObjectKind.EXCLUSION
                || key.list(Attribute.KEY).contains("")
                || key.has(Attribute.CONDITION)
                || key.has(Attribute.KEY_PREFIXES)) {
            return (key.kind() == ObjectKind.INDEX ? "UNIQUE " : "") + key.text(Attribute.DEFINITION);
        } else if (key.kind() != ObjectKind.FOREIGN_KEY) {
            return (isUnique(key) ? "UNIQUE" : "PRIMARY KEY")
                    + names.apply(Attribute.KEY)
                    + (key.has(Attribute.DEFERRABLE) ? " " + key.text(Attribute.DEFERRABLE) : "");
        }
        return "FOREIGN KEY" + names.apply(Attribute.KEY) + " REFERENCES "
                + (quoted ? FixSql.quoted(parent(key), dialect) : parent(key).name())
                + (key.has(Attribute.REFERENCED_KEY) ? names.apply(Attribute.REFERENCED_KEY) : "")
                + (key.has(Attribute.ON_DELETE) ? " ON DELETE " + key.text(Attribute.ON_DELETE) : "")
                + (key.has(Attribute.ON_UPDATE) ? " ON UPDATE " + key.text(Attribute.ON_UPDATE) : "")
                + (key.has(Attribute.DEFERRABLE) ? " " + key.text(Attribute.DEFERRABLE) : "");
    }
}
