package dev.tandem.copy;

import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.Renaming;
import dev.tandem.schema.ViewQuery;
import dev.tandem.spi.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the schemas, types, sequences and routines that a job's new tables and views need, and that its target lacks. */
final class Needs {
    private final Choice choice;
    private final Catalog source;
    private final Consumer<String> notes;
    private final Map<TableName, List<Located>> byName;
    private final Set<Located> needed = new LinkedHashSet<>();
    private final Set<String> schemas = new LinkedHashSet<>();
    private final Set<String> schemasOfUnknown = new HashSet<>();

    Needs(Choice choice, Catalog source, Consumer<String> notes) {
        this.choice = choice;
        this.source = source;
        this.notes = notes;
        this.byName = Choice.tops(source).stream().collect(Collectors.groupingBy(Located::topName));
    }

    private boolean sameDialect() {
        return choice.own.dialect() == choice.target.dialect();
    }

    void addSchema(String schema) {
        schemas.add(schema);
    }

    /** What an object and its parts name. */
    void addFor(Located object) {
        if (!sameDialect()) {
            return;
        }
        Set<TableName> named = namedBy(object, source, choice.own.dialect());
        Set<TableName> parents = Choice.referenced(object, source, choice.own.dialect());
        named.stream()
                .filter(name -> !byName.containsKey(name) && !parents.contains(name))
                .forEach(name -> schemasOfUnknown.add(name.schema()));
        named.stream()
                .flatMap(name -> byName.getOrDefault(name, List.of()).stream())
                .filter(other -> !other.kind().isRelation()
                        && !other.object()
                                .text(Attribute.OWNER_TABLE)
                                .equals(object.object().id()))
                .forEach(this::add);
    }

    static Set<TableName> namedBy(Located object, Catalog source, Dialect dialect) {
        Set<TableName> named = new HashSet<>();
        Renaming listening = new Renaming(dialect, UnaryOperator.identity(), name -> {
            named.add(name);
            return name;
        });
        Stream.concat(
                        Stream.of(object),
                        source.children(object.object().id()).stream().map(object::part))
                .forEach(each -> listening.texts(
                        each.object()
                                .with(Attribute.IDENTITY_SEQUENCE, List.of())
                                .attributes(),
                        each.kind(),
                        each.schema()));
        if (dialect == Dialect.MYSQL && object.kind() != ObjectKind.TABLE) {
            ViewQuery.words(object, source, Dialect.MYSQL)
                    .forEach(word -> named.add(new TableName(object.schema(), word)));
        }
        return named;
    }

    private void add(Located object) {
        if (needed.add(object)) {
            addSchema(object.schema());
            addFor(object);
        }
    }

    /** A table's own sequences come with it. */
    private void addWholeSchemas() {
        for (Located own : Choice.tops(choice.own.catalog())) {
            if (!own.kind().isRelation()
                    && !own.object().has(Attribute.OWNER_TABLE)
                    && choice.job.tables().takesWhole(own.schema())) {
                if (sameDialect()) {
                    source.locate(own.object().id())
                            .filter(object -> choice.takes(object.topName()))
                            .ifPresent(this::add);
                } else if (own.kind().isRoutine() || own.kind() == ObjectKind.SEQUENCE) {
                    notes.accept(own.kind().name().toLowerCase(Locale.ROOT) + " " + own
                            + " has no translation, and is not copied");
                }
            }
        }
    }

    List<DdlEvent> events() {
        addWholeSchemas();
        Set<List<Object>> present = identities(choice.target.catalog());
        List<Located> objects = new ArrayList<>(needed);
        for (SchemaObject extension : choice.own.catalog().children(null)) {
            String schema = extension.kind() == ObjectKind.EXTENSION
                    ? Tokens.of(extension.text(Attribute.SCHEMA), Dialect.POSTGRESQL)
                            .name()
                    : "";
            Located located = new Located(extension.with(Attribute.COMMENT, List.of()), "", null);
            if (sameDialect()
                    && !schema.isEmpty()
                    && !present.contains(identity(located))
                    && (schemasOfUnknown.contains(schema) || choice.job.tables().takesWhole(schema))) {
                objects.add(located);
                schemas.addAll(schema.startsWith("pg_") ? Set.of() : Set.of(schema));
            }
        }
        for (String schema : schemas) {
            objects.add(new Located(
                    source.children(null).stream()
                            .filter(known -> sameDialect()
                                    && known.kind() == ObjectKind.SCHEMA
                                    && known.name().equals(schema))
                            .findFirst()
                            .orElse(SchemaObject.named(ObjectKind.SCHEMA, schema)),
                    "",
                    null));
        }
        List<Located> missing = objects.stream()
                .filter(object -> !present.contains(identity(object)))
                .flatMap(object -> Stream.concat(
                        Stream.of(object),
                        object.kind() == ObjectKind.DOMAIN
                                ? source.children(object.object().id()).stream().map(object::part)
                                : Stream.empty()))
                .toList();
        return missing.stream()
                .map(object -> DdlEvent.create(
                        object,
                        object.kind() == ObjectKind.SCHEMA
                                ? List.of()
                                : source.children(object.object().id()).stream()
                                        .filter(part -> part.kind().isMember())
                                        .toList()))
                .sorted(Comparator.comparing(DdlEvent::kind))
                .toList();
    }

    /** Without those on objects that another share has made since they were planned. */
    static List<DdlEvent> stillMissing(List<DdlEvent> events, Site target) {
        Set<TableName> names =
                events.stream().map(event -> event.subject().topName()).collect(Collectors.toSet());
        Set<List<Object>> present = identities(new Catalog("", target.catalog(names::contains)));
        return events.stream()
                .filter(event -> !present.contains(identity(
                        new Located(event.subject().top(), event.subject().schema(), null))))
                .toList();
    }

    private static Set<List<Object>> identities(Catalog target) {
        return Stream.concat(
                        target.children(null).stream().map(top -> new Located(top, "", null)),
                        Choice.tops(target).stream())
                .map(Needs::identity)
                .collect(Collectors.toSet());
    }

    private static List<Object> identity(Located object) {
        return List.of(object.kind(), object.topName(), object.object().list(Attribute.ARGUMENTS));
    }
}
