package dev.tandem.ddl.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Gives a script's objects their names in PostgreSQL: in lower case, short enough, and with indexes apart within a schema. */
final class Naming {
    private static final int MOST_BYTES = 63;

    private final Dialect from;
    private final SchemaModel target;
    private String database = "";

    private final UnaryOperator<String> spelling;

    Naming(Dialect from, SchemaModel target) {
        this(from, target, name -> name.toLowerCase(Locale.ROOT));
    }

    Naming(Dialect from, SchemaModel target, UnaryOperator<String> spelling) {
        this.spelling = spelling;
        this.from = from;
        this.target = target;
    }

    /** The database that a MySQL script says it uses is the one that it runs in. */
    void use(String name) {
        database = name;
    }

    String of(String name) {
        return fitted(spelling.apply(name));
    }

    static String fitted(String folded) {
        if (folded.getBytes(UTF_8).length <= MOST_BYTES) {
            return folded;
        }
        String digest = "_" + HexFormat.of().toHexDigits(folded.hashCode());
        int length = Math.min(folded.length(), MOST_BYTES);
        while ((folded.substring(0, length) + digest).getBytes(UTF_8).length > MOST_BYTES
                || Character.isHighSurrogate(folded.charAt(length - 1))) {
            length--;
        }
        return folded.substring(0, length) + digest;
    }

    List<String> of(List<String> names) {
        return names.stream().map(this::of).toList();
    }

    String schema(String name) {
        return name.equalsIgnoreCase(from == Dialect.SQLSERVER ? "dbo" : database) ? "" : of(name);
    }

    String path(List<String> parts) {
        return parts.stream()
                .skip(parts.size() > 1 && schema(parts.get(0)).isEmpty() ? 1 : 0)
                .map(part -> Names.quoted(of(part), Dialect.POSTGRESQL))
                .collect(joining("."));
    }

    /** The same object under its new names, without attributes. {@code isNew} is whether it is about to get the name. */
    Located of(Located object, boolean isNew) {
        SchemaObject holder = object.holder() == null
                ? null
                : SchemaObject.named(object.top().kind(), of(object.top().name()))
                        .with(Attribute.RECURSIVE, List.of("true"));
        boolean fixedName = from == Dialect.MYSQL && object.kind() == ObjectKind.PRIMARY_KEY;
        Located plain = new Located(
                SchemaObject.named(
                        object.kind(), fixedName ? "" : of(object.object().name())),
                schema(object.schema()),
                holder);
        boolean indexed = object.kind() == ObjectKind.INDEX
                || object.kind() == ObjectKind.UNIQUE_KEY
                || object.kind() == ObjectKind.PRIMARY_KEY
                || (!isNew && object.kind() == ObjectKind.CONSTRAINT);
        if (holder == null || !indexed || plain.object().name().isEmpty()) {
            return plain;
        }
        Located prefixed = plain.with(
                plain.object().renamed(of(holder.name() + "_" + object.object().name())));
        boolean own = target.find(plain)
                .filter(found -> !isNew || found.kind() == object.kind())
                .isPresent();
        return !own
                        && (isNew
                                ? target.isTaken(plain.schema(), plain.object().name())
                                : target.find(prefixed).isPresent())
                ? prefixed
                : plain;
    }
}
