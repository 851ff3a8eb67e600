package dev.tandem.ddl.translate;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Translates a new constraint or index. */
final class KeyTranslation {
    private final EventTranslation.Context context;
    private final Naming naming;
    private final Expressions expressions;
    private final List<Omission> omissions;

    KeyTranslation(EventTranslation.Context context, Expressions expressions, List<Omission> omissions) {
        this.context = context;
        this.naming = context.naming();
        this.expressions = expressions;
        this.omissions = omissions;
    }

    Map<Attribute, List<String>> of(SchemaObject key) {
        if (key.has(Attribute.METHOD)) {
            throw new Untranslatable("an index of the kind " + key.text(Attribute.METHOD));
        } else if (key.text(Attribute.CLAUSES)
                .matches("(?i).*(DISABLE|NOT ENFORCED|WITH NO CHECK OPTION|WITH CHECK OPTION).*")) {
            throw new Untranslatable("a constraint that is not enforced");
        }
        Map<Attribute, List<String>> attributes = new EnumMap<>(Attribute.class);
        List<KeyPart> parts =
                KeyPart.of(key).stream().map(part -> part(key, part)).toList();
        attributes.putAll(KeyPart.attributes(parts));
        String columns = parts.stream()
                        .map(part -> part.column().isEmpty()
                                ? part.expression()
                                : Names.quoted(part.column(), Dialect.POSTGRESQL)
                                        + (part.order().isEmpty() ? "" : " " + part.order()))
                        .collect(joining(", ", "(", ")"))
                + (key.has(Attribute.INCLUDED) ? " INCLUDE " + names(key, Attribute.INCLUDED) : "");
        String condition = key.has(Attribute.CONDITION)
                ? expressions
                        .term(key.text(Attribute.CONDITION), key.kind() == ObjectKind.INDEX)
                        .text()
                : "";
        String deferrable = key.has(Attribute.DEFERRABLE) ? " " + key.text(Attribute.DEFERRABLE) : "";
        attributes.put(Attribute.CONDITION, condition.isEmpty() ? List.of() : List.of(condition));
        attributes.put(
                Attribute.DEFINITION,
                List.of(
                        switch (key.kind()) {
                            case PRIMARY_KEY -> "PRIMARY KEY " + columns + deferrable;
                            case UNIQUE_KEY -> "UNIQUE " + columns + deferrable;
                            case FOREIGN_KEY -> "FOREIGN KEY " + columns + references(key) + deferrable;
                            case CHECK -> "CHECK (" + condition + ")";
                            default -> columns + (condition.isEmpty() ? "" : " WHERE " + condition);
                        }));
        return attributes;
    }

    private KeyPart part(SchemaObject key, KeyPart part) {
        if (!part.prefix().isEmpty()) {
            boolean unique = key.kind() != ObjectKind.INDEX || key.has(Attribute.UNIQUE);
            omissions.add(new Omission("the prefix length of " + part.column() + "(" + part.prefix() + ")", !unique));
        }
        if (!part.column().isEmpty()) {
            return new KeyPart(naming.of(part.column()), "", "", key.kind() == ObjectKind.INDEX ? part.order() : "");
        } else if (key.kind() != ObjectKind.INDEX) {
            throw new Untranslatable("a key on an expression");
        }
        return new KeyPart(
                "",
                "(" + expressions.term(part.expression(), true).text() + ")"
                        + (part.order().isEmpty() ? "" : " " + part.order()),
                "",
                "");
    }

    private String names(SchemaObject key, Attribute attribute) {
        return Names.list(naming.of(key.list(attribute)), Dialect.POSTGRESQL);
    }

    private String references(SchemaObject key) {
        TableName parent = new TableName(
                naming.schema(key.list(Attribute.REFERENCES).get(0)),
                naming.of(key.list(Attribute.REFERENCES).get(1)));
        if (context.leftOut().contains(parent.name())) {
            throw new Untranslatable(parent.name());
        }
        return " REFERENCES " + Names.quoted(parent, Dialect.POSTGRESQL)
                + (key.has(Attribute.REFERENCED_KEY) ? " " + names(key, Attribute.REFERENCED_KEY) : "")
                + (key.has(Attribute.ON_DELETE) ? " ON DELETE " + key.text(Attribute.ON_DELETE) : "")
                + (key.has(Attribute.ON_UPDATE) ? " ON UPDATE " + key.text(Attribute.ON_UPDATE) : "");
    }
}
