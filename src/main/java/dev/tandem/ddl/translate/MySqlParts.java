package dev.tandem.ddl.translate;

import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Puts the parts of a live MySQL table or view into PostgreSQL's words. Unlike a script's, their names stay as they are. */
public final class MySqlParts {
    private final EventTranslation.Context context;
    private final List<SchemaObject> columns;
    private final List<Omission> omissions;

    /** {@code columns} are all that an expression may name, and {@code tables} all that a query may. */
    public MySqlParts(List<SchemaObject> columns, Collection<String> tables, List<Omission> omissions) {
        Map<String, String> spellings = new HashMap<>();
        columns.forEach(column -> spellings.put(column.name().toLowerCase(Locale.ROOT), column.name()));
        SchemaModel nothing = new SchemaModel(Dialect.POSTGRESQL);
        this.context = new EventTranslation.Context(
                Dialect.MYSQL,
                new Naming(
                        Dialect.MYSQL,
                        nothing,
                        name -> tables.contains(name)
                                ? name
                                : spellings.getOrDefault(name.toLowerCase(Locale.ROOT), name)),
                Functions.of(Dialect.MYSQL),
                nothing,
                Set.of());
        this.columns = columns;
        this.omissions = omissions;
    }

    /** A name that fits PostgreSQL's 63 bytes. */
    public static String fitted(String name) {
        return Naming.fitted(name);
    }

    /** The event that adds a column or its stated attributes, with the events that have to come before and after it. */
    public List<DdlEvent> column(Located column, boolean toExistingRows) {
        ColumnTranslation translation =
                new ColumnTranslation(context, column, new Expressions(context, column, columns), omissions);
        SchemaObject object = column.object();
        SchemaObject translated = SchemaObject.named(ObjectKind.COLUMN, object.name())
                .with(toExistingRows ? translation.added(object) : translation.of(object, object::has));
        return translation.around(DdlEvent.create(column.with(translated), List.of()));
    }

    public SchemaObject key(Located key) {
        return SchemaObject.named(key.kind(), key.object().name())
                .with(new KeyTranslation(context, new Expressions(context, key, columns), omissions).of(key.object()));
    }

    public String query(Located view) {
        return new Expressions(context, view, columns)
                .term(view.object().text(Attribute.DEFINITION), false)
                .text();
    }
}
