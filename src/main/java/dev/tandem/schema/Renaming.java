package dev.tandem.schema;

import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Gives schemas and what is in them other names, also where definitions mention them. The body of a routine is a string, and stays.
 *
 * @param names is asked about everything that has a schema
 */
public record Renaming(Dialect dialect, UnaryOperator<String> schemas, UnaryOperator<TableName> names) {
    private static final Set<Attribute> TEXTS = EnumSet.of(
            Attribute.DEFINITION,
            Attribute.TYPE,
            Attribute.COLLATION,
            Attribute.DEFAULT,
            Attribute.GENERATED_AS,
            Attribute.USING,
            Attribute.WITH_CHECK,
            Attribute.PARENTS,
            Attribute.ATTACHED_TO,
            Attribute.OWNED_BY,
            Attribute.IDENTITY_SEQUENCE,
            Attribute.ARGUMENTS);
    private static final Set<String> RESERVED = Words.of("""
            ALL ANALYSE ANALYZE AND ANY ARRAY AS ASC AUTHORIZATION BINARY BOTH CASE CAST CHECK COLLATE COLLATION COLUMN CONSTRAINT CREATE
            CROSS DEFAULT DESC DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FREEZE FROM FULL GRANT GROUP HAVING IN INNER INTO IS JOIN
            LEADING LEFT LIKE LIMIT NATURAL NOT NULL OFFSET ON ONLY OR ORDER OUTER PLACING PRIMARY REFERENCES RETURNING RIGHT SELECT SIMILAR
            SOME TABLE THEN TO TRAILING TRUE UNION UNIQUE USER USING VERBOSE WHEN WHERE WINDOW WITH""");

    /** A whole catalog. A table that moves to a schema which the catalog lacks gets a new one. */
    public List<SchemaObject> of(Collection<SchemaObject> objects) {
        Catalog catalog = new Catalog("", objects);
        Map<String, SchemaObject> byName = new LinkedHashMap<>();
        objects.stream()
                .filter(object -> object.kind() == ObjectKind.SCHEMA)
                .forEach(schema ->
                        byName.putIfAbsent(schemas.apply(schema.name()), schema.renamed(schemas.apply(schema.name()))));
        List<SchemaObject> renamed = new ArrayList<>();
        for (SchemaObject object : objects) {
            Optional<Located> place = catalog.locate(object.id())
                    .filter(found -> found.kind() != ObjectKind.SCHEMA)
                    .map(this::of);
            place.ifPresent(found -> renamed.add(
                    found.holder() != null || found.schema().isEmpty()
                            ? found.object()
                            : new SchemaObject(
                                    object.id(),
                                    object.kind(),
                                    byName.computeIfAbsent(
                                                    found.schema(),
                                                    name -> new SchemaObject(
                                                            "schema " + name, ObjectKind.SCHEMA, null, name, Map.of()))
                                            .id(),
                                    found.object().name(),
                                    found.object().attributes())));
        }
        renamed.addAll(0, byName.values());
        return renamed;
    }

    public DdlEvent of(DdlEvent event) {
        return new DdlEvent(
                event.action(),
                of(event.subject()),
                of(event.before()),
                event.members().stream()
                        .map(member -> of(event.subject().part(member)).object())
                        .toList());
    }

    public Located of(Located located) {
        SchemaObject top = located.top();
        TableName name = top.kind() == ObjectKind.SCHEMA
                ? new TableName("", schemas.apply(top.name()))
                : located.schema().isEmpty() ? located.topName() : nameOf(located.topName(), top.kind());
        SchemaObject object =
                located.object().with(texts(located.object().attributes(), located.kind(), located.schema()));
        return located.holder() == null
                ? new Located(object.renamed(name.name()), name.schema(), null)
                : new Located(
                        object,
                        name.schema(),
                        top.with(texts(top.attributes(), top.kind(), located.schema()))
                                .renamed(name.name()));
    }

    /** A routine may be called like a table. */
    public TableName nameOf(TableName name, ObjectKind kind) {
        TableName other = names.apply(name);
        return kind.isRoutine() && !other.name().equals(name.name())
                ? new TableName(schemas.apply(name.schema()), name.name())
                : other;
    }

    /** The attributes of an object of this kind and in this schema. */
    public Map<Attribute, List<String>> texts(Map<Attribute, List<String>> attributes, ObjectKind kind, String schema) {
        Map<Attribute, List<String>> renamed = new EnumMap<>(Attribute.class);
        boolean isView = kind.isRelation() && kind != ObjectKind.TABLE;
        attributes.forEach((attribute, values) -> {
            if (attribute == Attribute.REFERENCES && values.size() == 2) {
                TableName parent = names.apply(new TableName(values.get(0), values.get(1)));
                renamed.put(attribute, List.of(parent.schema(), parent.name()));
            } else if (attribute == Attribute.SCHEMA && kind != ObjectKind.COLUMN) {
                renamed.put(
                        attribute,
                        values.stream()
                                .map(text -> quoted(
                                        schemas.apply(Tokens.of(text, dialect).name())))
                                .toList());
            } else if (isView && attribute == Attribute.DEFINITION) {
                renamed.put(
                        attribute,
                        values.stream()
                                .map(text -> text(text, new ViewQuery(text, schema, dialect).reads()))
                                .toList());
            } else if (dialect == Dialect.POSTGRESQL && TEXTS.contains(attribute)) {
                renamed.put(
                        attribute,
                        values.stream()
                                .map(text -> text.contains(".") && !names.equals(UnaryOperator.identity())
                                        ? text(text, List.of())
                                        : text)
                                .toList());
            } else {
                renamed.put(attribute, values);
            }
        });
        return renamed;
    }

    private String text(String text, List<ViewQuery.Read> reads) {
        StringBuilder renamed = new StringBuilder();
        int copied = 0;
        Token previous = null;
        for (Tokens in = Tokens.of(text, dialect); !in.atEnd(); ) {
            Token first = in.next();
            Token second = first.isName() && in.is(".") && in.peek(1).isName() ? in.peek(1) : null;
            Optional<String> replacement = Optional.empty();
            int end = first.end();
            Optional<ViewQuery.Read> read = reads.stream()
                    .filter(each -> each.offset() == first.offset())
                    .findFirst();
            if (first.kind() == Token.Kind.STRING && in.is("::", "REGCLASS")) {
                replacement = Optional.of("'" + text(first.value(), List.of()).replace("'", "''") + "'");
            } else if (read.isPresent() && dialect == Dialect.MYSQL) {
                replacement = Optional.of(quoted(names.apply(read.get().table()).name()))
                        .filter(name -> second == null);
            } else if (second != null && !(previous != null && previous.is("."))) {
                boolean isCall =
                        in.peek(2).is("(") && !(previous != null && (previous.is("REFERENCES") || previous.is("INTO")));
                boolean isColumn = read.isEmpty() && !isCall && !(previous != null && previous.is("::"));
                Optional<ViewQuery.Read> qualified = reads.stream()
                        .filter(each -> isColumn && each.alias().equals(first.value()))
                        .findFirst();
                TableName name = new TableName(first.value(), second.value());
                TableName other = nameOf(name, isCall ? ObjectKind.FUNCTION : ObjectKind.TABLE);
                end = qualified.isPresent() ? end : second.end();
                replacement = qualified.isPresent()
                        ? qualified
                                .map(ViewQuery.Read::table)
                                .filter(table -> table.name().equals(first.value()))
                                .map(table -> quoted(names.apply(table).name()))
                        : Optional.of(quoted(other.schema()) + "." + quoted(other.name()))
                                .filter(given -> dialect == Dialect.POSTGRESQL && !other.equals(name));
            }
            if (replacement.isPresent() && first.offset() >= copied) {
                renamed.append(text, copied, first.offset()).append(replacement.get());
                copied = end;
            }
            previous = first;
        }
        return renamed.append(text, copied, text.length()).toString();
    }

    /** As the server would print it, so that two texts can be compared. */
    private String quoted(String name) {
        return dialect == Dialect.POSTGRESQL
                        && name.matches("[a-z_][a-z\\d_]*")
                        && !RESERVED.contains(name.toUpperCase(Locale.ROOT))
                ? name
                : Names.quoted(name, dialect);
    }
}
