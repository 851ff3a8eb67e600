package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.translate.MySqlMeaning;
import dev.tandem.ddl.translate.MySqlParts;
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
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.ViewQuery;
import dev.tandem.schema.cross.Blueprint;
import dev.tandem.schema.cross.Pairing;
import dev.tandem.spi.Loader;
import dev.tandem.spi.MisfitException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the tables and views that a job makes on its target. */
final class Designs {
    private static final List<String> ON = List.of("true");
    private static final Map<Attribute, List<String>> STANDING_ALONE = Map.of(
            Attribute.INHERITED,
            List.of(),
            Attribute.ATTACHED_TO,
            List.of(),
            Attribute.IDENTITY_SEQUENCE,
            List.of(),
            Attribute.FILL,
            List.of());
    private static final List<Attribute> LINKS =
            List.of(Attribute.PARENTS, Attribute.CLUSTERED_ON, Attribute.REPLICA_IDENTITY);

    private final Choice choice;
    private final Catalog source;
    private final Loader loader;
    private final Consumer<String> notes;
    private final Dialect from;
    private final Dialect to;
    private final Map<String, List<Located>> sequences;
    private final Map<TableName, List<Located>> partitions;

    Designs(Choice choice, Catalog source, Loader loader, Consumer<String> notes) {
        this.choice = choice;
        this.source = source;
        this.loader = loader;
        this.notes = notes;
        this.from = choice.own.dialect();
        this.to = choice.target.dialect();
        List<Located> tops = Choice.tops(source);
        this.sequences = tops.stream()
                .filter(top -> top.object().has(Attribute.OWNER_TABLE))
                .collect(Collectors.groupingBy(top -> top.object().text(Attribute.OWNER_TABLE)));
        this.partitions = tops.stream()
                .filter(top -> top.object().has(Attribute.PARTITION_BOUND))
                .collect(Collectors.groupingBy(top -> Choice.parents(top).get(0)));
    }

    private Pairing pairing() {
        return new Pairing(from, to, choice.target.name(), choice.job.values(), true, TableName.USUAL_SCHEMA);
    }

    /** The target may refuse another product's expressions, and the rows bring their values anyway. */
    NewTable table(Choice.Item item) {
        List<Omission> omissions = new ArrayList<>();
        NewTable table = table(item, false, omissions);
        if (!choice.own.product().equals(choice.target.product())
                && !loader.accepts(table.parts().stream()
                        .filter(part -> part.kind() == ObjectKind.COLUMN)
                        .toList())) {
            omissions.clear();
            table = table(item, true, omissions);
        }
        omissions.stream()
                .filter(omission -> !omission.harmless())
                .forEach(omission -> notes.accept(item.renamed() + ": not translated: " + omission.text()));
        return table;
    }

    private NewTable table(Choice.Item item, boolean plain, List<Omission> omissions) {
        boolean ofView = item.own().kind() != ObjectKind.TABLE;
        Located table = item.renamed()
                .with((ofView
                                ? new SchemaObject(
                                        item.own().object().id(),
                                        ObjectKind.TABLE,
                                        item.renamed().object().parent(),
                                        item.renamed().object().name(),
                                        Map.of())
                                : item.renamed().object())
                        .with(Map.of(Attribute.RECURSIVE, ON, Attribute.PARTITION_BOUND, List.of())));
        List<SchemaObject> parts = ofView
                ? ofView(item)
                : partsOf(item.renamed(), item.own().object().name());
        if (to == Dialect.HIVE) {
            return new NewTable(
                    table.with(
                            SchemaObject.named(ObjectKind.TABLE, table.object().name())),
                    inHive(table, parts),
                    List.of(),
                    List.of(),
                    List.of());
        } else if (from == to) {
            return alike(
                    item,
                    table,
                    parts.stream()
                            .map(part -> adapted(table, part, plain, omissions))
                            .toList());
        }
        // The translation names keys by looking at all others, and finds types by their names.
        List<SchemaObject> context = new ArrayList<>(context());
        context.add(table.object());
        context.addAll(parts);
        Blueprint blueprint;
        try {
            blueprint = Blueprint.of(table, new Catalog("", context), pairing(), plain);
        } catch (Untranslatable e) {
            throw new MisfitException(item.own() + ": " + e.reason() + "; rename it, or exclude it");
        }
        omissions.addAll(blueprint.omissions());
        Located translated = table.with(blueprint.family().get(0).with(Attribute.RECURSIVE, ON));
        List<SchemaObject> own = blueprint.family().stream()
                .skip(1)
                .map(part -> unique(part, table, parts))
                .toList();
        Map<Boolean, List<DdlEvent>> others = blueprint.others().stream()
                .collect(Collectors.partitioningBy(event -> event.action() == DdlEvent.Action.CREATE));
        return new NewTable(
                translated,
                own,
                requireNonNull(others.get(true)),
                requireNonNull(others.get(false)),
                laterParts(translated, own));
    }

    private @Nullable List<SchemaObject> context;
    private @Nullable Map<String, Long> nameCounts;

    private List<SchemaObject> context() {
        if (context == null) {
            context = source.all().stream()
                    .filter(object -> EnumSet.of(
                                    ObjectKind.SCHEMA, ObjectKind.ENUM, ObjectKind.ENUM_VALUE, ObjectKind.DOMAIN)
                            .contains(object.kind()))
                    .toList();
        }
        return context;
    }

    /** A name that belongs to its table in one engine belongs to the whole schema in the other. */
    private SchemaObject unique(SchemaObject part, Located table, List<SchemaObject> given) {
        if (nameCounts == null) {
            nameCounts = source.all().stream()
                    .filter(object -> object.kind() != ObjectKind.COLUMN)
                    .collect(Collectors.groupingBy(SchemaObject::name, Collectors.counting()));
        }
        boolean schemaWide = to == Dialect.MYSQL
                ? part.kind() == ObjectKind.FOREIGN_KEY || part.kind() == ObjectKind.CHECK
                : part.kind() == ObjectKind.INDEX || part.kind() == ObjectKind.UNIQUE_KEY;
        long others = nameCounts.getOrDefault(part.name(), 0L)
                - given.stream()
                        .filter(own ->
                                own.kind() != ObjectKind.COLUMN && own.name().equals(part.name()))
                        .count();
        return schemaWide && others > 0
                ? part.renamed(MySqlParts.fitted(table.object().name() + "_" + part.name()))
                : part;
    }

    private List<SchemaObject> partsOf(Located table, String oldName) {
        return source.children(table.object().id()).stream()
                .map(part -> part.kind().isConstraint()
                                || part.kind() == ObjectKind.INDEX
                                || part.kind() == ObjectKind.STATISTICS
                        ? from == Dialect.MYSQL
                                        && part.kind() != ObjectKind.FOREIGN_KEY
                                        && part.kind() != ObjectKind.CHECK
                                ? part
                                : part.renamed(Choice.following(
                                        part.name(), oldName, table.object().name()))
                        : part)
                .map(part -> part.with(STANDING_ALONE))
                .toList();
    }

    /** A view's table takes any rows, also equal ones. Its one index is Teradata's primary index, which need not be unique. */
    private List<SchemaObject> ofView(Choice.Item item) {
        List<SchemaObject> columns = source.columns(item.renamed()).stream()
                .map(column -> new SchemaObject(
                                column.id(), ObjectKind.COLUMN, column.parent(), column.name(), Map.of())
                        .with(Stream.of(Attribute.POSITION, Attribute.TYPE, Attribute.COLLATION)
                                .collect(Collectors.toMap(attribute -> attribute, column::list))))
                .toList();
        Map<String, ViewQuery.Origin> origins = ViewQuery.origins(item.own(), choice.own.catalog(), from);
        List<String> key = ViewQuery.tablesUnder(item.own(), choice.own.catalog(), from).stream()
                .map(table -> choice.own.catalog().children(table.object().id()).stream()
                        .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY)
                        .flatMap(primary -> primary.list(Attribute.KEY).stream())
                        .flatMap(name -> columns.stream()
                                .map(SchemaObject::name)
                                .filter(shown -> new ViewQuery.Origin(table, name).equals(origins.get(shown)))
                                .limit(1))
                        .toList())
                .filter(shown -> !shown.isEmpty())
                .findFirst()
                .orElse(columns.stream().map(SchemaObject::name).limit(1).toList());
        List<KeyPart> parts = key.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
                .map(column -> new KeyPart(
                        column.name(),
                        "",
                        from == Dialect.MYSQL
                                        && column.text(Attribute.TYPE)
                                                .matches("\\w*(text|blob)|var\\w+\\((\\d{4,}|[3-9]\\d\\d)\\)")
                                ? "255"
                                : "",
                        ""))
                .toList();
        SchemaObject index = new SchemaObject(
                        item.own().object().id() + " index",
                        ObjectKind.INDEX,
                        item.own().object().id(),
                        MySqlParts.fitted(item.renamed().object().name() + "_primary_index"),
                        Map.of())
                .with(KeyPart.attributes(parts))
                .with(Attribute.DEFINITION, List.of(Names.list(key, from)));
        return Stream.concat(columns.stream(), Stream.of(index)).toList();
    }

    private List<SchemaObject> inHive(Located table, List<SchemaObject> parts) {
        return parts.stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .map(column -> SchemaObject.named(ObjectKind.COLUMN, column.name())
                        .with(
                                Attribute.TYPE,
                                List.of(chosenType(table, column)
                                        .or(() -> Types.in(to, Types.of(column.text(Attribute.TYPE), from)))
                                        .orElseThrow())))
                .toList();
    }

    private Optional<String> chosenType(Located table, SchemaObject column) {
        return choice.job.values().typeOn(choice.target.name(), table.object().name(), column.name());
    }

    private SchemaObject adapted(Located table, SchemaObject part, boolean plain, List<Omission> omissions) {
        if (part.kind() != ObjectKind.COLUMN) {
            return part;
        }
        SchemaObject column = chosenType(table, part)
                .map(type -> part.with(Attribute.TYPE, List.of(type)))
                .orElse(part);
        Attribute expression = column.has(Attribute.GENERATED_AS) ? Attribute.GENERATED_AS : Attribute.DEFAULT;
        if (plain && column.has(expression) && !MySqlMeaning.isLiteral(column.text(expression))) {
            omissions.add(new Omission("column " + column.name() + ": " + column.text(expression), false));
            return column.with(expression, List.of());
        }
        // An identity column's sequence comes with it.
        return sequenceOf(table, source.get(part.id()))
                .filter(sequence -> part.has(Attribute.IDENTITY))
                .map(sequence -> column.with(EnumSet.range(Attribute.START, Attribute.CACHE).stream()
                        .collect(Collectors.toMap(attribute -> attribute, sequence.object()::list))))
                .orElse(column);
    }

    private Optional<Located> sequenceOf(Located table, @Nullable SchemaObject column) {
        String name = column == null ? "" : column.text(Attribute.IDENTITY_SEQUENCE);
        return sequences.getOrDefault(table.object().id(), List.of()).stream()
                .filter(sequence -> !name.isEmpty()
                        && Tokens.of(name, Dialect.POSTGRESQL)
                                .path()
                                .equals(List.of(
                                        sequence.schema(), sequence.object().name())))
                .findFirst();
    }

    /** The source's column with the last value that its counter has given, which may lie beyond its rows. */
    SchemaObject withCounter(Located table, SchemaObject column) {
        Optional<String> last = from == Dialect.MYSQL
                ? table.object().list(Attribute.START).stream()
                        .map(next ->
                                new BigInteger(next).subtract(BigInteger.ONE).toString())
                        .findFirst()
                : sequenceOf(table, column)
                        .flatMap(sequence -> sequence.object().list(Attribute.COUNTER).stream()
                                .findFirst());
        return column.has(Attribute.IDENTITY)
                ? column.with(Attribute.COUNTER, last.stream().toList())
                : column;
    }

    private NewTable alike(Choice.Item item, Located table, List<SchemaObject> given) {
        Map<Boolean, List<SchemaObject>> possible = given.stream()
                .collect(Collectors.partitioningBy(part -> from != Dialect.MYSQL || part.kind() != ObjectKind.TRIGGER));
        requireNonNull(possible.get(false))
                .forEach(trigger -> notes.accept(
                        "trigger " + table.part(trigger) + " is not copied, since it would run with the job's rights"));
        List<SchemaObject> parts = requireNonNull(possible.get(true));
        List<Located> own = sequences.getOrDefault(table.object().id(), List.of()).stream()
                .filter(sequence -> !sequence.object().has(Attribute.INHERITED)
                        && parts.stream()
                                .anyMatch(part -> part.text(Attribute.DEFAULT)
                                        .contains(sequence.object().name())))
                .toList();
        List<DdlEvent> after = new ArrayList<>();
        List<DdlEvent> later = new ArrayList<>(laterParts(table, parts));
        own.forEach(sequence -> after.add(setting(sequence, List.of(Attribute.OWNED_BY))));
        addPartitions(table, after, later);
        boolean keepsNames = item.own().object().name().equals(table.object().name());
        List<Attribute> links = LINKS.stream()
                .filter(link ->
                        table.object().has(link) && !table.object().text(link).equals("DEFAULT"))
                .filter(link -> link == Attribute.PARENTS
                        ? !item.own().object().has(Attribute.PARTITION_BOUND)
                                && Choice.parents(table).stream()
                                        .allMatch(parent -> source.find(parent).isPresent())
                        : keepsNames)
                .toList();
        later.addAll(links.isEmpty() ? List.of() : List.of(setting(table, links)));
        return new NewTable(
                table,
                parts,
                own.stream()
                        .map(sequence -> DdlEvent.create(sequence, List.of()))
                        .toList(),
                after,
                later);
    }

    private static DdlEvent setting(Located object, List<Attribute> attributes) {
        return DdlEvent.alter(
                object.with(object.object()
                        .with(attributes.stream()
                                .collect(Collectors.toMap(attribute -> attribute, attribute -> List.of())))),
                object);
    }

    /** A partition has its parent's columns, keys and indexes by itself. */
    private void addPartitions(Located parent, List<DdlEvent> after, List<DdlEvent> later) {
        for (Located partition : partitions.getOrDefault(parent.topName(), List.of())) {
            Located table = partition.with(partition.object().with(Attribute.RECURSIVE, ON));
            after.add(DdlEvent.create(table, List.of()));
            source.children(table.object().id()).stream()
                    .filter(part -> part.kind() != ObjectKind.COLUMN
                            && !part.has(Attribute.INHERITED)
                            && !part.has(Attribute.ATTACHED_TO))
                    .forEach(part -> later.add(DdlEvent.create(table.part(part), List.of())));
            addPartitions(table, after, later);
        }
    }

    private static List<DdlEvent> laterParts(Located table, List<SchemaObject> parts) {
        return parts.stream()
                .filter(part -> part.kind() != ObjectKind.COLUMN && part.kind() != ObjectKind.PRIMARY_KEY)
                .map(part -> DdlEvent.create(table.part(part), List.of()))
                .toList();
    }

    /** Throws {@link Untranslatable}. */
    Located view(Choice.Item item) {
        Located view = item.renamed();
        if (to == Dialect.HIVE
                || !view.object().has(Attribute.DEFINITION)
                || (from != to && view.kind() != ObjectKind.VIEW)) {
            throw new Untranslatable("its definition");
        }
        return from == to ? view : view.with(Blueprint.view(view, choice.renamed.catalog(), pairing()));
    }
}
