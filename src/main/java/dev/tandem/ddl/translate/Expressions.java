package dev.tandem.ddl.translate;

import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.translate.Term.Sort;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Translates the expressions of one event, knowing the types of the columns that they may name. */
final class Expressions implements ExpressionTranslator.Scope {
    private final EventTranslation.Context context;
    private final Naming naming;
    private final Located subject;
    private final Map<String, SchemaObject> newColumns = new HashMap<>();
    private final Map<String, Sort> sorts = new HashMap<>();
    private List<Located> tables;

    Expressions(EventTranslation.Context context, Located subject, List<SchemaObject> members) {
        this.context = context;
        this.naming = context.naming();
        this.subject = subject;
        this.tables = List.of(new Located(subject.top(), subject.schema(), null));
        members.forEach(column -> newColumns.put(naming.of(column.name()), column));
    }

    Term term(String expression, boolean immutable) {
        return new ExpressionTranslator(Tokens.of(expression, context.from()), context.functions(), this, immutable)
                .translate();
    }

    String query(String query) {
        Set<Located> named = new LinkedHashSet<>();
        for (Tokens in = Tokens.of(query, context.from()); !in.atEnd(); in.next()) {
            String name = naming.of(in.peek().value());
            if (in.peek().isName()
                    && context.leftOut().contains(name)
                    && !name.equals(subject.top().name())) {
                throw new Untranslatable(name);
            }
            Stream.of("", subject.schema())
                    .flatMap(schema ->
                            context
                                    .target()
                                    .find(new Located(SchemaObject.named(ObjectKind.TABLE, name), schema, null))
                                    .stream())
                    .forEach(table -> named.add(table.with(SchemaObject.named(ObjectKind.TABLE, name))));
        }
        tables = List.copyOf(named);
        return term(query, false).text();
    }

    @Override
    public String name(List<String> path) {
        return naming.path(path);
    }

    /** Where tables disagree, text wins: it only ever puts a number in quotes, which suits a number too. */
    @Override
    public Sort sortOf(String column) {
        return sorts.computeIfAbsent(naming.of(column), name -> {
            SchemaObject fresh = newColumns.get(name);
            Stream<LogicalType> types = fresh != null
                    ? read(fresh, context.from())
                    : tables.stream()
                            .flatMap(table ->
                                    context
                                            .target()
                                            .find(table.part(SchemaObject.named(ObjectKind.COLUMN, name)))
                                            .stream())
                            .flatMap(found -> read(found.object(), Dialect.POSTGRESQL));
            return types.map(type -> Sort.of(type.family()))
                    .min(Comparator.naturalOrder())
                    .orElse(Sort.UNKNOWN);
        });
    }

    static Stream<LogicalType> read(SchemaObject column, Dialect dialect) {
        return column.has(Attribute.TYPE) ? Types.read(column.text(Attribute.TYPE), dialect).stream() : Stream.empty();
    }
}
